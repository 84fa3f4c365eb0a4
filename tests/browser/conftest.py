import pytest
from django.conf import settings
from playwright.sync_api import expect

from verbetacao.accounts.models import Role


@pytest.fixture
def window(browser, live_server, transactional_db, client_of):
    """Opens a signed-in page in a browser of its own. Any script error fails the test."""
    contexts = []
    errors = []

    def open_as(role=Role.EDITOR, name=None, **options):
        context = browser.new_context(base_url=live_server.url, **options)
        cookie = client_of(role, name).cookies[settings.SESSION_COOKIE_NAME]
        context.add_cookies([{"name": cookie.key, "value": cookie.value, "url": live_server.url}])
        contexts.append(context)
        page = context.new_page()
        page.on("pageerror", lambda error: errors.append(error))
        return page

    expect.set_options(timeout=20_000)
    yield open_as
    for context in contexts:
        context.close()
    assert not errors
