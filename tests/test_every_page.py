"""Walks every address, so that a new view cannot be left open, unescaped or slow."""

import re

import pytest
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.urls import get_resolver

from tests.support import approve, call, decision, edit_tree, next_card, place, row, submission, train
from verbetacao.accounts.models import Role
from verbetacao.corpus.secrecy.models import Seal
from verbetacao.hierarchy import placement, versions
from verbetacao.jobs.models import Job
from verbetacao.learning.models import ModelVersion
from verbetacao.vocabulary import editing

MARKUP = "<xmp onx=1>"
# Whatever is not named here is for admins alone.
ANYONE = r"health|api/docs/|api/v1/schema/|sign-in/|language/|setup/.*|password/.+/.+/"
READERS = r"|sign-out/|password/|acordaos/([^/]+/|export.*)?|vocabulary/verbetes.ttl|api/.*"
EDITORS = r"review/.*|dashboard/|acordaos/.*|revisions/.*|vocabulary/(verbetes/(\d+/)?|statistics/)"


def addresses():
    acordao = decision("1")
    values = {
        "uuid": acordao.uuid,
        "key": acordao.uuid,
        "kind": "csv",
        "action": "undo",
        "seal_id": Seal.objects.first().pk,
        "verbete_id": acordao.verbete_ids[0],
        "job_id": Job.objects.last().pk,
        "version_id": ModelVersion.objects.last().pk,
        "category_id": next(iter(placement.working().tree.categories)),
    }
    routes = [str(each.pattern) for included in get_resolver().url_patterns for each in included.url_patterns]
    return [
        re.sub(r"<(?:\w+:)?(\w+)>", lambda found: str(values.get(found[1], 1)), route)
        for route in routes
        if "^" not in route
    ]


@pytest.fixture
def site(demo, load, editor):
    """Markup in everything that people write."""
    fields = dict.fromkeys(("tribunal", "orgao", "relator", "processo", MARKUP), MARKUP)
    load(row(1, f"Penhora {MARKUP}", ementa=f"Penhora {MARKUP}", url="javascript:alert(1)", **fields))
    load(row(2001, f"Guarda {MARKUP}", ementa=f"Guarda {MARKUP}", tribunal=MARKUP, **{f"sigilo {MARKUP}": "sim"}))
    load(row(2001, ementa=f"Outro texto {MARKUP}", relator=MARKUP))
    train()
    editor.user.name = MARKUP
    editor.user.save()
    approve(editor, decision("1"), f"Outro {MARKUP}")
    editing.describe(decision("1").verbete_ids[0], [MARKUP], MARKUP, editor.user)
    versions.publish(
        edit_tree(placement.working().id, lambda tree: tree.rename(next(iter(tree.categories)), MARKUP), editor.user).pk
    )


@pytest.mark.parametrize("role", [None, *Role])
def test_every_address_admits_exactly_its_roles(site, client_of, role):
    client = client_of(role, "walker") if role else Client()
    for address in addresses():
        least = next(
            (least for least, pattern in enumerate((ANYONE, READERS, EDITORS)) if re.fullmatch(pattern, address)),
            Role.ADMIN,
        )
        for method in ("get", "post") if (role or 0) < least else ("get",):
            response = getattr(client, method)(f"/{address}")
            refused = response.status_code in (401, 403) or response.get("Location", "").startswith("/sign-in/?next=")
            assert refused == ((role or 0) < least), (method, address, response.status_code)
            list(getattr(response, "streaming_content", ()))


def test_what_people_wrote_stays_text_under_a_strict_policy(site, admin):
    escaped = 0
    for address in [*addresses(), "acordaos/?q=penhora", "vocabulary/verbetes/?q=outro", "admin/held/?kind=duplicates"]:
        response = admin.get(f"/{address}")
        list(getattr(response, "streaming_content", ()))
        if response.get("Content-Type", "").startswith("text/html") and address != "api/docs/":
            assert MARKUP not in response.text and 'href="javascript:' not in response.text, address
            assert (
                "default-src 'self'" in response["Content-Security-Policy"]
                and "unsafe" not in response["Content-Security-Policy"]
            )
            escaped += "&lt;xmp" in response.text
    assert escaped >= 10


def test_pages_make_a_fixed_number_of_queries(site, admin, load):
    def counts():
        found = {}
        for address in addresses():
            for _ in range(2):
                with CaptureQueriesContext(connection) as queries:
                    list(getattr(admin.get(f"/{address}"), "streaming_content", ()))
            found[address] = len(queries)
        return found

    before = counts()
    load(*(row(number, f"Termo {number}. Penhora") for number in range(2, 40)))
    for number in range(2, 8):
        approve(admin, decision(number), "Penhora", f"Novo {number}")
        editing.rename(decision(number).verbete_ids[1], f"Nome {number}", admin.user)
    assert {address: count for address, count in counts().items() if count > before[address]} == {}
    assert max(before.values()) <= 20


def test_approving_and_getting_the_next_takes_a_fixed_number_of_queries(trained, editor, django_assert_max_num_queries):
    for _ in range(3):
        card = next_card(editor)["card"]
        with django_assert_max_num_queries(45):
            assert call(editor, "approve", uuid=card["uuid"], submission=submission(card), place=place()).json()["card"]
