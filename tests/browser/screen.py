"""What a test does on the editor's screen."""

from playwright.sync_api import expect

from tests.support import PASSWORD, decision

# An Enter that comes sooner after the last, or after a dialog has closed, counts as the same press.
LONGER_THAN_A_DOUBLE_PRESS_MS = 650


def open_review(page):
    """Open demo-200, which awaits review, and wait for its suggestions."""
    page.goto(f"/review/{decision('demo-200').uuid}/")
    expect(page.locator("#numbered .choice").first).to_be_visible()
    return page


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def type_header(page, text):
    press(page, "t")
    page.locator("#typed").fill(text)
    press(page, "Enter")
    expect(page.locator("#header")).to_have_text(text)


def sign_in_as_editor(page):
    page.get_by_label("Usuário").fill("editor")
    page.get_by_label("Senha").fill(PASSWORD)
    press(page, "Enter")


def approve_with_enter(page):
    page.wait_for_timeout(LONGER_THAN_A_DOUBLE_PRESS_MS)
    press(page, "Enter")
    expect(page.locator("#status")).to_contain_text("Aprovado")
