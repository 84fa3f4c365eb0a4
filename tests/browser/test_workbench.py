"""The editor's screen."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from django.contrib.sessions.models import Session
from playwright.sync_api import expect

from tests.browser.screen import approve_with_enter, open_review, press, sign_in_as_editor, type_header
from tests.support import decision, exported, row
from verbetacao.accounts.models import Role
from verbetacao.corpus.verbetes.models import Verbete
from verbetacao.jobs.models import Job
from verbetacao.learning.models import ModelVersion
from verbetacao.review.models import Approval


def test_a_review_by_keyboard_alone(new_window, trained):
    page = open_review(new_window())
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
    approve_with_enter(page)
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


def test_when_two_editors_collide_the_second_sees_the_change_and_keeps_their_work(new_window, trained):
    first = open_review(new_window(name="primeira"))
    second = open_review(new_window(name="segunda"))
    expect(second.locator("#alerts")).to_contain_text("primeira também está")
    type_header(first, "Penhora.")
    type_header(second, "Hipoteca.")
    approve_with_enter(first)
    second.locator("#approve").click()
    expect(second.get_by_role("dialog")).to_contain_text("Verbetação: Penhora.")
    assert exported()["demo-200"]["verbetes"] == ["Penhora"]
    second.get_by_role("button", name="Continuar com a minha").click()
    expect(second.locator("#header")).to_have_text("Hipoteca.")
    approve_with_enter(second)
    assert exported()["demo-200"]["verbetes"] == ["Hipoteca"]


def deliver_but_lose_the_answer(route):
    route.fetch()
    route.abort()


def test_a_draft_survives_a_dropped_connection_a_reload_and_an_expired_sign_in(new_window, trained):
    page = open_review(new_window())
    address = page.url
    type_header(page, "Penhora.")
    page.context.set_offline(True)
    page.locator("#approve").click()
    expect(page.locator("#alerts")).to_contain_text("não respondeu")
    assert page.url == address
    assert "demo-200" not in exported()
    page.context.set_offline(False)
    page.reload()
    expect(page.locator("#header")).to_have_text("Penhora.")

    Session.objects.all().delete()
    press(page, "Enter")
    page.locator("#alerts").get_by_role("link", name="Entrar").click()
    sign_in_as_editor(page)
    expect(page.locator("#header")).to_have_text("Penhora.")

    page.route("**/approve/", deliver_but_lose_the_answer)
    press(page, "Enter")
    expect(page.locator("#alerts")).to_contain_text("não respondeu")
    page.unroute("**/approve/")
    approve_with_enter(page)
    assert Approval.objects.count() == 1
    assert exported()["demo-200"]["verbetes"] == ["Penhora"]


def test_a_pasted_ementa_is_copied_or_saved_and_markup_stays_text(new_window, trained):
    page = new_window(permissions=["clipboard-read", "clipboard-write"])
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


def serious_faults(page):
    violations = Axe().run(page).response["violations"]
    return [
        (page.url, violation["id"], violation["nodes"][0]["html"])
        for violation in violations
        if violation["impact"] in ("serious", "critical")
    ]


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_axe_finds_nothing_serious(new_window, trained, load, scheme):
    load(row(1, sigilo="sim"), row(1, ementa="Outro texto."))
    page = open_review(new_window(Role.ADMIN, color_scheme=scheme, bypass_csp=True))
    # With one suggestion switched, and the matches for "pe" on offer.
    press(page, "1", "a", "p", "e")
    expect(page.get_by_role("option").first).to_be_attached()
    faults = serious_faults(page)

    decision_address = decision("demo-001").get_absolute_url()
    addresses = [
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
        decision_address,
        f"{decision_address}edit/",
        f"{decision_address}history/",
        Verbete.objects.first().get_absolute_url(),
        Job.objects.last().get_absolute_url(),
        ModelVersion.objects.get().get_absolute_url(),
    ]
    for address in addresses:
        assert page.goto(address).ok
        faults += serious_faults(page)
    assert faults == []


def test_the_browsers_back_button_opens_the_decision_before(new_window, trained):
    page = open_review(new_window())
    first = page.locator("#title").inner_text()
    approve_with_enter(page)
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


def test_a_draft_that_a_reload_brought_back_can_be_undone(new_window, trained):
    page = open_review(new_window())
    proposed = page.locator("#header").text_content()
    type_header(page, "Penhora.")
    page.reload()
    expect(page.locator("#header")).to_have_text("Penhora.")
    press(page, "z")
    expect(page.locator("#header")).to_have_text(proposed)
