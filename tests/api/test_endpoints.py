import pytest
import schemathesis
from django.core.wsgi import get_wsgi_application
from django.test import Client
from hypothesis import given, settings
from schemathesis.specs.openapi.checks import positive_data_acceptance

from tests.support import decision, exported, row
from verbetacao.accounts.models import Token
from verbetacao.accounts.tokens import create_token, revoke_token
from verbetacao.hierarchy import placement, versions


def post(api, path, body):
    return api.post(f"/api/v1/{path}/", body, "application/json")


def test_cursor_pages_give_every_published_decision_once(api, load):
    load(*(row(number, "Penhora") for number in range(5)), row(5), row(6, "Penhora", sigilo="sim"))
    items = []
    address = "/api/v1/acordaos/?page_size=2"
    while address:
        page = api.get(address).json()
        items = items + page["results"]
        address = page["next"]
    assert items == list(exported().values()) and len(items) == 5
    assert [api.get(f"/api/v1/acordaos/{decision(each).uuid}/").status_code for each in (4, 5, 6)] == [200, 404, 404]


def test_filters_and_errors_that_name_the_field(api, load):
    load(row(1, "Penhora", data="2020-01-01"), row(2, "Hipoteca", data="2021-01-01"))
    assert [
        [each["id"] for each in api.get(f"/api/v1/acordaos/?{query}").json()["results"]]
        for query in ("q=penhoras", "date_from=2020-06-01")
    ] == [["1"], ["2"]]
    assert api.get("/api/v1/acordaos/?date_to=ontem").json()["errors"][0]["field"] == "date_to"
    assert (
        post(api, "acordaos", {"acordaos": [row(3), {"id": "4"}]}).json()["errors"][0]["field"] == "acordaos.1.ementa"
    )
    assert api.get("/api/v1/nothing/").json()["errors"][0]["code"] == "not_found"


def test_posting_is_idempotent_and_heeds_secrecy(api):
    sent = {"acordaos": [row(1, "Penhora. Fiador", data="2020-02-03"), row(2, "Penhora", segredoJustica=True)]}
    first, second = (post(api, "acordaos", sent).json()["results"] for _ in range(2))
    assert [each["result"] for each in first + second] == ["added", "added", "unchanged", "unchanged"]
    assert first[0]["uuid"] == second[0]["uuid"] == exported()["1"]["uuid"] and list(exported()) == ["1"]
    assert [each["label"] for each in api.get("/api/v1/verbetes/").json()["results"]] == ["Penhora", "Fiador"]


def test_only_an_id_may_be_a_number(api):
    assert post(api, "acordaos", {"acordaos": [row(1) | {"id": 1}]}).status_code == 200 and decision("1")
    for wrong in ({"ementa": 5}, {"segredo_justica": 0}):
        (error,) = post(api, "acordaos", {"acordaos": [row(2) | wrong]}).json()["errors"]
        assert error["field"] == f"acordaos.0.{next(iter(wrong))}"


def test_filters_forgive_letter_case_and_blanks_but_not_repeats(api, load):
    load(row(1, "Penhora", tribunal="STF"), row(2, "Hipoteca", tribunal="STJ"))
    assert [each["id"] for each in api.get("/api/v1/acordaos/?tribunal=stf&q=").json()["results"]] == ["1"]
    assert api.get("/api/v1/acordaos/?tribunal=STF&tribunal=STJ").json()["errors"][0]["field"] == "tribunal"
    assert [each["label"] for each in api.get("/api/v1/verbetes/?q=HIPO").json()["results"]] == ["Hipoteca"]


def test_groups_are_taken_as_sent_and_an_id_alone_imposes_secrecy(api):
    sent = {"id": "1", "ementa": "Penhora do fiador.", "verbetacao": "", "groups": [["Penhora", "fiador"]]}
    (added,) = post(api, "acordaos", {"acordaos": [sent]}).json()["results"]
    assert added["published"] and exported()["1"]["groups"] == sent["groups"]
    sealing = [{"id": each, "segredo_justica": True} for each in "12"]
    receipts = post(api, "acordaos", {"acordaos": sealing}).json()["results"]
    assert [(each["uuid"], each["result"]) for each in receipts] == [(added["uuid"], "updated"), (None, "unknown")]
    assert not exported()
    again = post(api, "acordaos", {"acordaos": [{"uuid": added["uuid"], "segredo_justica": True}]}).json()["results"]
    assert [(each["uuid"], each["result"]) for each in again] == [(added["uuid"], "unchanged")]


@pytest.mark.parametrize("odd", ['"\\ud800"', "1e999", "[" * 300 + "]" * 300])
def test_a_value_that_cannot_be_kept_is_refused(api, odd):
    body = '{"acordaos": [{"ementa": "Penhora.", "x": ' + odd + "}]}"
    assert post(api, "acordaos", body).json()["errors"][0]["field"] == "acordaos.0"


def test_the_feed_sends_a_decision_once_and_refuses_another_sites_cursor(api, load):
    load(row(1, "Penhora"), row(2, "Penhora"))
    load(row(1, "Hipoteca"))
    page = api.get("/api/v1/changes/").json()
    assert [each["acordao"]["id"] for each in page["results"]] == ["2", "1"]
    assert [api.get(f"/api/v1/changes/?cursor={page['cursor'] + more}").status_code for more in (0, 1)] == [200, 400]


def test_suggestions_come_with_evidence_and_the_hierarchy_only_once_published(api, trained):
    (result,) = post(api, "suggestions", {"texts": [{"ementa": "Cancelamento de hipoteca pela quitação."}]}).json()[
        "results"
    ]
    best = next(each for each in result["suggestions"] if each["label"] == "Hipoteca")
    assert (
        any("hipoteca" in each["text"] for each in best["passages"]) and "Hipoteca" in best["similar"][0]["verbetacao"]
    )
    assert all(result["ementa"][each["start"] : each["end"]] == each["text"] for each in best["passages"])
    assert api.get("/api/v1/hierarchy/").json()["categories"] == []
    versions.publish(placement.serving().id)
    category = api.get("/api/v1/hierarchy/").json()["categories"][0]
    assert category["name"] in api.get("/api/v1/hierarchy.ttl", headers={"accept": "text/turtle"}).text
    found = api.get(f"/api/v1/acordaos/?category={category['id']}").json()["results"]
    assert found == api.get("/api/v1/acordaos/", {"category": category["name"].upper()}).json()["results"]
    assert found == [item for item in exported().values() if category["name"] in item["categories"]]


def test_tokens_are_hashed_scoped_limited_and_revocable(db, settings):
    secret = create_token("site")
    client = Client(headers={"authorization": f"Bearer {secret}"})
    assert secret not in str(Token.objects.values().get())
    assert [post(client, path, {}).status_code for path in ("acordaos", "suggestions")] == [403, 403]
    settings.API_REQUESTS_A_MINUTE = 1
    answers = [client.get("/api/v1/acordaos/") for _ in range(3)]
    assert answers[0].status_code == 200 and any(each.status_code == 429 and each["Retry-After"] for each in answers)
    revoke_token(Token.objects.get().pk)
    assert client.get("/api/v1/acordaos/").status_code == 401


@pytest.fixture
def described(transactional_db, trained, settings):
    settings.API_REQUESTS_A_MINUTE = 10**6
    versions.publish(placement.serving().id)
    headers = {"Authorization": f"Bearer {create_token('schema', 'write')}"}
    return schemathesis.openapi.from_wsgi("/api/v1/schema/", get_wsgi_application(), headers=headers), headers


def test_schemathesis_finds_no_fault(described):
    schema, headers = described
    schema.config.generation.update(with_security_parameters=False)
    schema.config.checks.negative_data_rejection.expected_statuses.append("413")
    for operation in schema.get_all_operations():
        for mode in schemathesis.GenerationMode:
            if mode.is_negative and not (operation.ok().query or operation.ok().body):
                continue

            @settings(max_examples=20)
            @given(operation.ok().as_strategy(generation_mode=mode))
            def conforms(case):
                # An ementa without a single word fits the schema, and is rightly refused.
                case.call_and_validate(headers=headers, excluded_checks=[positive_data_acceptance])

            conforms()
