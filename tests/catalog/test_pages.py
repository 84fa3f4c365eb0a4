import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support import approve, decision, exported, next_card, row
from verbetacao.accounts.models import Role
from verbetacao.corpus.verbetes.models import Verbete


@pytest.fixture
def found(load, editor):
    load(
        row(
            1,
            "Licitação",
            ementa="As licitações do município são nulas.",
            tribunal="TCE",
            data="2020-01-01",
            processo="0000223-48.2016.8.12.0012",
        ),
        row(2, "Penhora. Bem de família", ementa="A família tem um bem imóvel.", tribunal="TJSP", data="2021-01-01"),
        row(3, ementa="Penhoras sobre imóveis, Lei 6.015/73."),
    )
    return lambda **query: [each.source_id for each in editor.get("/acordaos/", query).context["page"]]


@pytest.mark.parametrize(
    ("query", "ids"),
    [
        ({"q": "licitacao"}, "1"),
        ({"q": "MUNICÍPIOS"}, "1"),
        ({"q": "penhora de imovel"}, "23"),
        ({"q": '"bem de família"'}, "2"),
        ({"q": '"imóvel bem"'}, ""),
        ({"q": "penhora -família"}, "3"),
        ({"q": "6.015/73"}, "3"),
        ({"q": "00002234820168120012"}, "1"),
        ({"q": "0000223-48.2016.8.12.0012"}, "1"),
        ({"verbete": "bem de familia"}, "2"),
        ({"verbete": "inexistente"}, ""),
        ({"tribunal": "TCE"}, "1"),
        ({"status": "pending"}, "3"),
        ({"date_from": "2020-06-01"}, "2"),
    ],
)
def test_search_and_filters(found, query, ids):
    assert found(**query) == list(ids)


@given(text=st.text(st.sampled_from("ab1 \"'-&|!():*\\<>é%"), max_size=12))
def test_any_query_is_only_text(found, text):
    assert set(found(q=text)) <= set("123")


def test_an_approved_header_is_searchable_at_once_and_highlighted(found, editor):
    approve(editor, decision(3), "Arrematação")
    assert "<mark>Arrematação</mark>" in editor.get("/acordaos/", {"q": "arrematacoes"}).text


def test_readers_see_no_secret_decision(load, client_of):
    load(row(1, "Penhora", segredo_justica="sim"))
    reader = client_of(Role.READER)
    assert not reader.get("/acordaos/?status=secret").context["results"]
    assert reader.get(decision(1).get_absolute_url()).status_code == 404


def test_secrecy_is_editable_and_a_stale_form_is_refused_with_its_text_kept(load, editor):
    load(row(1, "Penhora"))
    address = f"{decision(1).get_absolute_url()}edit/"
    editor.post(address, {"version": 1, "ementa": "Texto corrigido.", "secret": "on"})
    assert decision(1).secret and not exported() and Verbete.objects.get().uses == 0
    refused = editor.post(address, {"version": 1, "ementa": "Meu texto."})
    assert refused.status_code == 409 and "Meu texto." in refused.text and "Texto corrigido." in refused.text
    assert decision(1).ementa == "Texto corrigido."


def test_an_earlier_header_is_restored_as_a_new_step(load, editor):
    load(row(1, "Penhora. Fiador"))
    approve(editor, decision(1), "Arresto")
    editor.post(f"/revisions/{decision(1).revisions.last().pk}/restore/2/")
    assert exported()["1"]["verbetes"] == ["Penhora", "Fiador"]
    assert [each.action for each in decision(1).revisions.all()] == ["restore", "approve", "import"]


def test_a_decision_sent_back_to_review_stays_there_through_an_import(load, editor, api):
    load(row(1, "Penhora"))
    editor.post(f"{decision(1).get_absolute_url()}reopen/1/")
    assert load(row(1, "Penhora. Fiador"))["conflicts"] == 1
    assert not exported() and next_card(editor)["card"]["uuid"] == str(decision(1).uuid)
    assert [change["deleted"] for change in api.get("/api/v1/changes/").json()["results"]] == [True]
    editor.post(f"/revisions/{decision(1).revisions.last().pk}/restore/{decision(1).version}/")
    assert exported()["1"]["verbetes"] == ["Penhora"]


def test_a_fraction_is_searched_for_as_its_digits(load, editor):
    load(row(1, ementa="Redução de ¼ da pena."), row(2))
    assert [each.source_id for each in editor.get("/acordaos/", {"q": "¼"}).context["page"]] == ["1"]


def test_a_phrase_keeps_its_small_words(load, editor):
    load(row(1, ementa="Crime cometido com violência."), row(2, ementa="Crime cometido sem violência."))
    for query, ids in {
        '"cometido com violência"': "1",
        "cometido com violência": "21",
        '-"com violência"': "2",
    }.items():
        assert [each.source_id for each in editor.get("/acordaos/", {"q": query}).context["page"]] == list(ids)


def test_older_decisions_are_found_by_the_spelling_that_comes_to_be_shown(load, editor):
    load(row(1, "Sub-rogação"))
    load(row(2, "Subrogação"), row(3, "Subrogação"))
    assert exported()["1"]["verbetes"] == ["Subrogação"]
    for query in ("Subrogação", "Sub-rogação", '"sub-rogação"'):
        assert len(editor.get("/acordaos/", {"q": query}).context["page"]) == 3
    load(row(4, "Sub-rogação"), row(5, "Sub-rogação"))
    for query in ("Subrogação", "Sub-rogação"):
        assert len(editor.get("/acordaos/", {"q": query}).context["page"]) == 5


def test_a_search_says_how_many_its_export_has_and_why(load, editor, monkeypatch):
    load(row(1, "Penhora"), row(2), row(3), row(4, "Penhora", sigilo="sim"))
    reasons = ("has 1 decision.", "secret, withdrawn or held: 1.", "awaiting review: 2.")
    assert all(each in editor.get("/acordaos/").text for each in reasons)
    assert b"".join(editor.get("/acordaos/export.jsonl").streaming_content).count(b"\n") == 1
    assert "has 2 decisions." in editor.get("/acordaos/?status=pending").text
    monkeypatch.setattr("verbetacao.catalog.views.COUNTED", 2)
    assert 'hx-get="/acordaos/exported/' in editor.get("/acordaos/").text
    assert all(each in editor.get("/acordaos/exported/").text for each in reasons)
