import pytest
from axe_playwright_python.sync_playwright import Axe
from django.contrib.sessions.models import Session
from playwright.sync_api import expect

from tests.browser.screen import approved, opened, press, type_header
from tests.support import PASSWORD, decision, exported, row
from verbetacao.accounts.models import Role
from verbetacao.corpus.models import Verbete
from verbetacao.jobs.models import Job
from verbetacao.learning.models import ModelVersion
from verbetacao.review.models import Approval


def test_a_review_by_keyboard_alone(window, trained):
    page = opened(window())
    header = page.locator("#header")
    labels = page.locator("#numbered .label")
    proposed = header.inner_text()
    numbered = labels.all_inner_texts()
    press(page, "ArrowDown")
    expect(page.locator("#ementa mark").first).to_be_visible()
    expect(page.locator("#similar article").first).to_contain_text(numbered[0], ignore_case=True)

    with page.expect_response("**/rerank/"):
        press(page, "1")
    expect(header).not_to_have_text(proposed)
    press(page, "8", "z", "z")
    expect(header).to_have_text(proposed)
    assert labels.all_inner_texts()[: len(numbered)] == numbered

    type_header(page, "Penhora – hipoteca.")
    type_header(page, "Penhora. Hipoteca.")
    press(page, "a")
    page.keyboard.type("usufrutto")
    press(page, "Enter")
    expect(header).to_have_text("Penhora. Hipoteca. Usufruto.")
    press(page, "q", "ArrowLeft", "Shift+ArrowLeft")
    expect(header).to_have_text("Hipoteca – usufruto. Penhora.")
    approved(page)
    assert exported()["demo-200"]["verbetacao"] == "Hipoteca – usufruto. Penhora."

    second = page.url
    press(page, "p")
    expect(page).not_to_have_url(second)
    press(page, "v")
    expect(page).to_have_url(second)
    press(page, "v")
    expect(header).to_have_text("Hipoteca – usufruto. Penhora.")
    press(page, "?")
    expect(page.get_by_role("dialog", name="Teclas")).to_be_visible()


def test_when_two_editors_collide_the_second_sees_the_change_and_keeps_their_work(window, trained):
    first = opened(window(name="primeira"))
    second = opened(window(name="segunda"))
    expect(second.locator("#alerts")).to_contain_text("primeira também está")
    type_header(first, "Penhora.")
    type_header(second, "Hipoteca.")
    approved(first)
    second.locator("#approve").click()
    expect(second.get_by_role("dialog")).to_contain_text("Verbetação: Penhora.")
    assert exported()["demo-200"]["verbetes"] == ["Penhora"]
    second.get_by_role("button", name="Continuar com a minha").click()
    expect(second.locator("#header")).to_have_text("Hipoteca.")
    approved(second)
    assert exported()["demo-200"]["verbetes"] == ["Hipoteca"]


def test_a_draft_survives_a_dropped_connection_a_reload_and_an_expired_sign_in(window, trained):
    page = opened(window())
    address = page.url
    type_header(page, "Penhora.")
    page.context.set_offline(True)
    page.locator("#approve").click()
    expect(page.locator("#alerts")).to_contain_text("não respondeu")
    assert page.url == address and "demo-200" not in exported()
    page.context.set_offline(False)
    page.reload()
    expect(page.locator("#header")).to_have_text("Penhora.")

    Session.objects.all().delete()
    press(page, "Enter")
    page.locator("#alerts").get_by_role("link", name="Entrar").click()
    page.get_by_label("Usuário").fill("editor")
    page.get_by_label("Senha").fill(PASSWORD)
    press(page, "Enter")
    expect(page.locator("#header")).to_have_text("Penhora.")

    # Now the server gets the approval, and it is the answer that is lost.
    page.route("**/approve/", lambda route: (route.fetch(), route.abort()))
    press(page, "Enter")
    expect(page.locator("#alerts")).to_contain_text("não respondeu")
    page.unroute("**/approve/")
    approved(page)
    assert Approval.objects.count() == 1 and exported()["demo-200"]["verbetes"] == ["Penhora"]


def test_a_pasted_ementa_is_copied_or_saved_and_markup_stays_text(window, trained):
    page = window(permissions=["clipboard-read", "clipboard-write"])
    page.goto("/")
    page.get_by_label("Cole uma ementa").fill("Cancelamento de hipoteca <xmp onclick=x> pela quitação.")
    page.get_by_role("button", name="Propor").click()
    expect(page.locator("#ementa")).to_contain_text("<xmp onclick=x>")
    press(page, "c")
    expect(page.locator("#status")).to_contain_text("Copiado")
    assert page.evaluate("navigator.clipboard.readText()") == page.locator("#header").inner_text()
    press(page, "Enter")
    page.wait_for_url("**/acordaos/**")
    assert "Hipoteca" in exported()[""]["verbetes"]


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_axe_finds_nothing_serious(window, trained, load, scheme):
    load(row(1, sigilo="sim"), row(1, ementa="Outro texto."))
    page = opened(window(Role.ADMIN, color_scheme=scheme, bypass_csp=True))
    acordao = decision("demo-001").get_absolute_url()

    def faults():
        found = Axe().run(page).response["violations"]
        return [
            (page.url, each["id"], each["nodes"][0]["html"])
            for each in found
            if each["impact"] in ("serious", "critical")
        ]

    press(page, "1", "a", "p", "e")
    expect(page.get_by_role("option").first).to_be_attached()
    found = faults()
    others = [
        acordao,
        f"{acordao}edit/",
        f"{acordao}history/",
        Verbete.objects.first().get_absolute_url(),
        Job.objects.last().get_absolute_url(),
        ModelVersion.objects.get().get_absolute_url(),
    ]
    for address in [
        "/",
        "/acordaos/?q=penhora",
        "/dashboard/",
        "/categories/tree/",
        "/categories/tree/1/",
        "/admin/models/",
        "/admin/import/",
        "/admin/users/",
        "/admin/held/",
        "/admin/seals/",
        *others,
    ]:
        assert page.goto(address).ok
        found += faults()
    assert found == []


def test_the_browsers_back_button_opens_the_decision_before(window, trained):
    page = opened(window())
    first = page.locator("#title").inner_text()
    approved(page)
    second = page.locator("#title").inner_text()
    page.go_back()
    expect(page.locator("#title")).to_have_text(first)
    expect(page.locator("#approved")).to_be_visible()
    page.go_forward()
    expect(page.locator("#title")).to_have_text(second)
    press(page, "t")
    page.go_back()
    press(page, "Escape")
    expect(page.locator("#title")).to_have_text(first)
