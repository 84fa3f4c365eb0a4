"""What is stored equals what was on the screen."""

import pytest
from django.contrib.sessions.models import Session
from playwright.sync_api import expect

from tests.browser.screen import approve_with_enter, open_review, press, sign_in_as_editor, type_header
from tests.support import decision, edit_tree, exported, row, write_rows
from verbetacao.accounts.models import Role
from verbetacao.corpus.models import Acordao
from verbetacao.hierarchy import placement, versions
from verbetacao.jobs.models import Job


@pytest.fixture
def hierarchy(trained):
    versions.publish(placement.serving().id)
    return placement.published()


def categories_on_screen(page):
    """The categories beside the header, which the ticks in the list must agree with."""
    expect(page.locator("#published-categories")).to_be_in_viewport(ratio=1)
    shown = sorted(page.locator("#published-categories .chip").all_inner_texts())
    assert sorted(page.locator("#categories [aria-checked=true] .label").all_text_contents()) == shown
    return shown


def add_verbete(page, text):
    press(page, "a")
    page.keyboard.type(text)
    page.get_by_role("option", name="Criar o verbete").click()


def add_category(page):
    """Add the first category on offer, which follows the list's prompt, and return its name."""
    name = page.locator("#add-category option").nth(1).inner_text()
    page.locator("#add-category").select_option(label=name)
    return name


def test_the_export_has_the_categories_on_screen_without_reranking_and_through_a_reload(new_window, hierarchy):
    page = new_window(viewport={"width": 1100, "height": 600})
    page.route("**/rerank/", lambda route: route.abort())
    open_review(page)
    type_header(page, "Emolumentos.")
    before = categories_on_screen(page)
    add_verbete(page, "Hipoteca e usucapião do loteamento")
    assert set(categories_on_screen(page)) > set(before)
    added = add_category(page)
    shown = categories_on_screen(page)
    page.reload()
    expect(page.locator("#alerts")).to_contain_text("recuperadas")
    assert added in shown
    assert categories_on_screen(page) == shown
    approve_with_enter(page)
    assert exported()["demo-200"]["categories"] == shown
    assert decision("demo-200").revisions.first().details["categories"] == {added: True}


def test_a_guess_is_no_verdict_and_a_hierarchy_published_meanwhile_is_shown_first(new_window, hierarchy):
    page = open_review(new_window())
    type_header(page, "Emolumentos.")
    assert len(categories_on_screen(page)) == 1
    assert page.locator("#categories .choice").count() > 1
    (own_id,) = hierarchy.of_label("Emolumentos")
    other_id = next(category_id for category_id in hierarchy.tree.categories if category_id != own_id)
    merged = edit_tree(hierarchy.id, lambda tree: tree.merge(own_id, other_id))
    versions.publish(merged.pk)
    page.locator("#approve").click()
    expect(page.locator("#alerts")).to_contain_text("As categorias mudaram")
    assert "demo-200" not in exported()
    shown = categories_on_screen(page)
    approve_with_enter(page)
    assert exported()["demo-200"]["categories"] == shown == [hierarchy.tree.categories[other_id].name]
    assert decision("demo-200").category_verdicts == {}


def test_after_a_clash_enter_settles_nothing_and_mine_has_none_of_the_colleagues_verdicts(new_window, hierarchy):
    first = open_review(new_window(name="primeira"))
    second = open_review(new_window(name="segunda"))
    type_header(first, "Penhora.")
    theirs = add_category(first)
    approve_with_enter(first)
    type_header(second, "Hipoteca.")
    shown = categories_on_screen(second)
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
    assert categories_on_screen(second) == shown
    approve_with_enter(second)
    assert exported()["demo-200"]["categories"] == shown
    assert decision("demo-200").category_verdicts == {}


def test_a_second_enter_in_the_add_box_or_a_dialog_approves_nothing(new_window, trained):
    page = open_review(new_window())
    requested_urls = []
    page.on("request", lambda request: requested_urls.append(request.url))
    press(page, "a")
    page.keyboard.type("usufruto")
    expect(page.get_by_role("option", name="Usufruto").first).to_be_visible()
    press(page, "Enter", "Enter", "Enter")
    expect(page.locator("#header")).to_contain_text("Usufruto")
    page.wait_for_timeout(700)
    type_header(page, "Penhora.")
    press(page, "Enter")
    page.wait_for_timeout(200)
    assert [url for url in requested_urls if "approve" in url] == []


def test_a_paste_outlives_an_expired_sign_in_keeps_its_details_and_is_saved_once(new_window, trained):
    page = new_window()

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
    sign_in_as_editor(page)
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
    assert (saved.tribunal, saved.processo, str(saved.data)) == ("TJSP", "123", "2020-02-03")
    assert saved.published


def test_a_court_typed_just_before_importing_is_taken(new_window, tmp_path):
    page = new_window(Role.ADMIN)
    page.goto("/admin/import/")
    file = write_rows(tmp_path / "a.jsonl", [{"ementa": "Uma", "sigilo": 1}])
    page.locator("input[type=file]").first.set_input_files(file)
    page.get_by_role("button", name="Enviar e ver a prévia").click()
    page.locator("#id_secret").select_option(label="Nenhuma")
    expect(page.get_by_text("Nenhuma coluna é lida")).to_be_visible()
    page.locator("#id_default_tribunal").fill("TJMS")
    page.get_by_role("button", name="Importar", exact=True).click()
    page.wait_for_url("**/admin/jobs/**")
    options = Job.objects.get().arguments["options"]
    assert options["tribunal"] == "TJMS"
    assert options["columns"] == {"secret": ""}


def test_a_qualifier_is_published_in_the_letter_case_that_it_had_on_screen(new_window, load):
    load(row("case", "Penhora – Bem Impenhorável – Vaga autônoma"), row("other", "Hipoteca"))
    page = new_window()
    page.goto(f"/review/{decision('case').uuid}/")
    expect(page.locator("#header")).to_have_text("Penhora – Bem Impenhorável – Vaga autônoma.")
    press(page, "t")
    page.locator("#typed").fill("Hipoteca – vaga autônoma – Penhora")
    press(page, "Enter")
    expect(page.locator("#header")).to_have_text("Hipoteca – Vaga autônoma – penhora.")
    approve_with_enter(page)
    assert exported()["case"]["verbetacao"] == "Hipoteca – Vaga autônoma – penhora."
