"""What a test does on the editor's screen."""

from playwright.sync_api import expect

from tests.support import decision


def opened(page):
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


def approved(page):
    # An Enter within a moment of the last, or of a dialog's closing, counts as the same press.
    page.wait_for_timeout(650)
    press(page, "Enter")
    expect(page.locator("#status")).to_contain_text("Aprovado")
