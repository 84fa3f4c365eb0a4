"""A backup of a site at the released commit, 04d45a7, opens whole in today's code."""

import json
from pathlib import Path

import pytest

from tests.processes import Site, write_rows

RELEASE = Path(__file__).parent / "release"
BACKUP = RELEASE / "backup.tar.gz"
EXPECTED = json.loads((RELEASE / "expected.json").read_text())
STATE = f"""
import json
from django.test import Client
from verbetacao.accounts.models import User
from verbetacao.corpus.models import Revision
from verbetacao.corpus.secrecy.models import Hold, Seal
from verbetacao.hierarchy import placement
from verbetacao.learning.models import ModelVersion

def get(path, token={EXPECTED["token"]!r}):
    return Client(headers={{"host": "localhost", "authorization": f"Bearer {{token}}"}}).get(f"/api/v1/{{path}}")

history = Revision.objects.order_by("pk").values_list("acordao", "action", "user", "before", "after", "details")
print(json.dumps({{
    "history": list(history),
    "statuses": [get("acordaos/").status_code, get("acordaos/", {EXPECTED["revoked_token"]!r}).status_code],
    "people": list(User.objects.values_list("username", "role", "is_active")),
    "draft": [name for _number, name in placement.working().tree.by_name()],
    "models": list(ModelVersion.objects.values_list("pk", "unreadable")),
    "seals": sorted(Seal.standing.values_list("kind", flat=True)),
    "held": list(Hold.objects.values_list("acordao__source_id", flat=True)),
    "verbetes": get("verbetes/").text,
    "found": [len(get("acordaos/?q=" + query).json()["results"]) for query in ('"cometido sem"', '"cometido com"')],
}}))
"""


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with Site(tmp_path_factory.mktemp("upgraded")) as made:
        assert "any seal imposed after this backup was made is missing" in made.run("restore", BACKUP).stderr
        yield made


@pytest.fixture(scope="module")
def state(site):
    return json.loads(site.python(STATE))


def test_the_export_is_the_same_but_for_a_copy_of_a_secret_decision(site, state, tmp_path):
    site.run("export_acordaos", "--all", "--output", tmp_path / "export.jsonl")
    items = [json.loads(line) for line in (tmp_path / "export.jsonl").read_text().splitlines()]
    assert items == [item for item in EXPECTED["export"] if item["id"] != "leaked"]
    assert state["held"] == ["leaked"] and state["seals"] == ["secret", "secret", "withdrawn"]


def test_history_people_tokens_and_the_draft_are_kept(state):
    *history, hiding = state["history"]
    assert history == EXPECTED["history"] and hiding[1] == "seal"
    assert state["statuses"] == [200, 401]
    assert state["people"] == [["admin", 3, True], ["editor", 2, True], ["former", 2, False]]
    assert "Nome em rascunho" in state["draft"]


def test_the_indexes_and_counts_are_todays(state):
    assert state["found"] == [1, 0]
    assert "Credor" in state["verbetes"] and "Zuleica" not in state["verbetes"]


def test_the_model_answers_as_it_is_and_is_retrained_unaided_if_its_format_is_another(site, state, tmp_path):
    texts = write_rows(tmp_path / "texts.jsonl", [{"ementa": "Cancelamento de hipoteca pela quitação da dívida."}])

    def suggested():
        site.run("suggest", texts, "--output", tmp_path / "out.jsonl")
        return json.loads((tmp_path / "out.jsonl").read_text())["verbetacao"]

    assert state["models"] == [[1, ""]] and "Garantia hipotecária" in suggested()
    (manifest,) = site.home.glob("files/models/*/manifest.json")
    manifest.write_text(json.dumps({"format": 0}))
    assert "Garantia hipotecária" in suggested()
