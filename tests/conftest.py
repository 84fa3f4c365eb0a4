import os
import shutil

import pytest
from django.test import Client
from django.utils import translation
from hypothesis import HealthCheck, settings

from tests.support import DEMO, PASSWORD, import_file, import_rows, train
from verbetacao.accounts.models import Role, User
from verbetacao.accounts.tokens import create_token
from verbetacao.core.db import caching
from verbetacao.hierarchy import placement
from verbetacao.local import servers

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def django_db_modify_db_settings():
    with servers.in_use():
        servers.start(redis=True)
        yield


@pytest.fixture(autouse=True)
def _fresh_process_state():
    caching.forget_all()
    placement.of_version.cache_clear()
    with translation.override("en"):
        yield


@pytest.fixture
def person(db):
    def make(role, name=None):
        user = User(username=name or role.name.lower(), role=role)
        user.set_password(PASSWORD)
        user.save()
        return user

    return make


@pytest.fixture
def client_of(person):
    def make(role, name=None):
        client = Client(headers={"host": "localhost"})
        client.user = person(role, name)
        client.force_login(client.user)
        client.cookies["django_language"] = "en"
        return client

    return make


@pytest.fixture
def editor(client_of):
    return client_of(Role.EDITOR)


@pytest.fixture
def admin(client_of):
    return client_of(Role.ADMIN)


@pytest.fixture
def api(db):
    return Client(headers={"authorization": f"Bearer {create_token('tests', 'write')}"})


@pytest.fixture
def load(db, tmp_path):
    """Import these rows, and return the job's result."""
    return lambda *rows, **options: import_rows(tmp_path, rows, **options)


@pytest.fixture
def demo(db):
    import_file(DEMO)


@pytest.fixture
def trained(demo):
    train()


@pytest.fixture(scope="session")
def browser_type_launch_args():
    names = (os.environ.get("CHROMIUM", ""), "chromium", "chromium-browser", "google-chrome")
    program = next(filter(None, map(shutil.which, names)), None)
    if not program:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(
            "No Chromium on PATH; install it, or name one in CHROMIUM."
        )
    return {"executable_path": program, "args": ["--disable-background-networking", "--disable-component-update"]}


@pytest.fixture(scope="session")
def browser(browser_type_launch_args, playwright):
    launched = playwright.chromium.launch(**browser_type_launch_args)
    yield launched
    launched.close()
