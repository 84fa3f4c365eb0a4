import pytest
from django.conf import settings
from playwright.sync_api import expect

from verbetacao.accounts.models import Role


@pytest.fixture
def new_window(browser, live_server, transactional_db, client_of):
    """A function that opens a signed-in page in a browser of its own. Any script error fails the test."""
    contexts = []
    script_errors = []

    def open_as(role=Role.EDITOR, name=None, **options):
        context = browser.new_context(base_url=live_server.url, **options)
        signed_in_client = client_of(role, name)
        cookie = signed_in_client.cookies[settings.SESSION_COOKIE_NAME]
        context.add_cookies([{"name": cookie.key, "value": cookie.value, "url": live_server.url}])
        contexts.append(context)
        page = context.new_page()
        page.on("pageerror", lambda error: script_errors.append(error))
        return page

    expect.set_options(timeout=20_000)
    yield open_as
    for context in contexts:
        context.close()
    assert not script_errors
