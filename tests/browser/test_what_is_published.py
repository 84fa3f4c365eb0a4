"""What is stored equals what was on the screen."""

import pytest
from django.contrib.sessions.models import Session
from playwright.sync_api import expect

from tests.browser.screen import approved, opened, press, type_header
from tests.support import PASSWORD, decision, edit_tree, exported, write_rows
from verbetacao.accounts.models import Role
from verbetacao.corpus.models import Acordao
from verbetacao.hierarchy import placement, versions
from verbetacao.jobs.models import Job


@pytest.fixture
def hierarchy(trained):
    versions.publish(placement.serving().id)
    return placement.published()


def on_screen(page):
    """The categories beside the header, which the ticks in the list must agree with."""
    expect(page.locator("#published-categories")).to_be_in_viewport(ratio=1)
    shown = sorted(page.locator("#published-categories .chip").all_inner_texts())
    assert sorted(page.locator("#categories [aria-checked=true] .label").all_text_contents()) == shown
    return shown


def add_verbete(page, text):
    press(page, "a")
    page.keyboard.type(text)
    page.get_by_role("option", name="Criar o verbete").click()


def add_category(page, place=1):
    name = page.locator("#add-category option").nth(place).inner_text()
    page.locator("#add-category").select_option(label=name)
    return name


def test_the_export_has_the_categories_on_screen_without_reranking_and_through_a_reload(window, hierarchy):
    page = window(viewport={"width": 1100, "height": 600})
    page.route("**/rerank/", lambda route: route.abort())
    opened(page)
    type_header(page, "Emolumentos.")
    before = on_screen(page)
    add_verbete(page, "Hipoteca e usucapião do loteamento")
    assert set(on_screen(page)) > set(before)
    added = add_category(page)
    shown = on_screen(page)
    page.reload()
    expect(page.locator("#alerts")).to_contain_text("recuperadas")
    assert added in shown and on_screen(page) == shown
    approved(page)
    assert exported()["demo-200"]["categories"] == shown
    assert decision("demo-200").revisions.first().details["categories"] == {added: True}


def test_a_guess_is_no_verdict_and_a_hierarchy_published_meanwhile_is_shown_first(window, hierarchy):
    page = opened(window())
    type_header(page, "Emolumentos.")
    assert page.locator("#categories .choice").count() > len(on_screen(page)) == 1
    (led,) = hierarchy.of_label("Emolumentos")
    other = next(each for each in hierarchy.tree.categories if each != led)
    versions.publish(edit_tree(hierarchy.id, lambda tree: tree.merge(led, other)).pk)
    page.locator("#approve").click()
    expect(page.locator("#alerts")).to_contain_text("As categorias mudaram")
    assert "demo-200" not in exported()
    shown = on_screen(page)
    approved(page)
    assert exported()["demo-200"]["categories"] == shown == hierarchy.names([other])
    assert decision("demo-200").category_verdicts == {}


def test_after_a_clash_enter_settles_nothing_and_mine_has_none_of_the_colleagues_verdicts(window, hierarchy):
    first = opened(window(name="primeira"))
    second = opened(window(name="segunda"))
    type_header(first, "Penhora.")
    theirs = add_category(first)
    approved(first)
    type_header(second, "Hipoteca.")
    shown = on_screen(second)
    second.locator("#approve").click()
    expect(second.get_by_role("dialog")).to_contain_text(theirs)
    for _ in range(3):
        second.wait_for_timeout(350)
        press(second, "Enter")
    expect(second.get_by_role("dialog")).to_be_visible()
    press(second, "Escape")
    second.locator("#approve").click()
    assert exported()["demo-200"]["verbetes"] == ["Penhora"]
    second.get_by_role("button", name="Continuar com a minha").click()
    assert on_screen(second) == shown
    approved(second)
    assert exported()["demo-200"]["categories"] == shown and decision("demo-200").category_verdicts == {}


def test_a_second_enter_in_the_add_box_or_a_dialog_approves_nothing(window, trained):
    page = opened(window())
    approvals = []
    page.on("request", lambda request: "approve" in request.url and approvals.append(request))
    press(page, "a")
    page.keyboard.type("usufruto")
    expect(page.get_by_role("option", name="Usufruto").first).to_be_visible()
    press(page, "Enter", "Enter", "Enter")
    expect(page.locator("#header")).to_contain_text("Usufruto")
    page.wait_for_timeout(700)
    type_header(page, "Penhora.")
    press(page, "Enter")
    page.wait_for_timeout(200)
    assert approvals == []


def test_a_paste_outlives_an_expired_sign_in_keeps_its_details_and_is_saved_once(window, trained):
    page = window()

    def paste(text):
        page.get_by_label("Cole uma ementa").fill(text)
        page.get_by_label("Tribunal").fill("TJSP")
        page.get_by_role("button", name="Propor").click()

    page.goto("/")
    paste("Penhora do imóvel do fiador.")
    expect(page.locator("#ementa")).to_contain_text("fiador")
    page.goto("/")
    Session.objects.all().delete()
    paste("Cancelamento de hipoteca pela quitação.")
    page.get_by_label("Usuário").fill("editor")
    page.get_by_label("Senha").fill(PASSWORD)
    press(page, "Enter")
    expect(page.locator("#ementa")).to_have_text("Cancelamento de hipoteca pela quitação.")
    page.get_by_label("Número do processo").fill("123")
    page.locator("#paste-data").fill("2020-02-03")
    page.reload()
    expect(page.locator("#numbered .choice").first).to_be_visible()
    address = page.url
    press(page, "Enter")
    page.wait_for_url("**/acordaos/**")
    page.goto(address)
    page.wait_for_url("**/acordaos/**")
    saved = Acordao.objects.get(source_id="")
    assert (saved.tribunal, saved.processo, str(saved.data), saved.published) == ("TJSP", "123", "2020-02-03", True)


def test_a_court_typed_just_before_importing_is_taken(window, tmp_path):
    page = window(Role.ADMIN)
    page.goto("/admin/import/")
    page.locator("input[type=file]").first.set_input_files(
        write_rows(tmp_path / "a.jsonl", [{"ementa": "Uma", "sigilo": 1}])
    )
    page.get_by_role("button", name="Enviar e ver a prévia").click()
    page.locator("#id_secret").select_option(label="Nenhuma")
    expect(page.get_by_text("Nenhuma coluna é lida")).to_be_visible()
    page.locator("#id_default_tribunal").fill("TJMS")
    page.get_by_role("button", name="Importar", exact=True).click()
    page.wait_for_url("**/admin/jobs/**")
    options = Job.objects.get().arguments["options"]
    assert (options["tribunal"], options["columns"]) == ("TJMS", {"secret": ""})
