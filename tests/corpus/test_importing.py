import pytest
from django.db import DatabaseError, transaction

from tests.support import approve, decision, exported, row
from verbetacao.corpus import importing, merging
from verbetacao.corpus.models import Acordao, Change, Revision, Source, Verbete
from verbetacao.errors import UserError

TEXT = "A retificação da área depende da anuência de todos os confrontantes do imóvel."


def counts(result):
    return [result[name] for name in ("added", "updated", "unchanged", "rejected", "conflicts")]


def test_rows_with_a_header_are_approved_and_the_rest_await_review(load):
    result = load(row(1, "Penhora. Devedor – intimação."), row(2), row(3, ementa=""))
    assert counts(result) == [2, 0, 0, 1, 0]
    assert result["problems"] == [{"line": 3, "id": "3", "kind": "rejected", "message": "no ementa"}]
    assert (decision(1).provenance, decision(2).provenance) == ("imported", "")
    assert [item["verbetacao"] for item in exported().values()] == ["Penhora. Devedor – intimação."]


def test_importing_twice_changes_nothing(load):
    rows = [
        row(1, "A"),
        row(1, "B", ementa=TEXT),
        row(1, "A"),
        {"ementa": TEXT},
        {"ementa": "Sem id."},
        {"ementa": "Sem id.", "verbetacao": "C"},
    ]
    load(*rows)
    before = exported(), Revision.objects.count(), Change.objects.count()
    assert counts(load(*rows)) == [0, 0, 6, 0, 0]
    assert (exported(), Revision.objects.count(), Change.objects.count()) == before


def test_nothing_from_the_source_is_lost_and_unknown_columns_are_not_exported(load):
    source = row(1, "Penhora", ementa="<p>Texto</p>", observacao="interna")
    load(source)
    assert Source.objects.get().row == source
    assert "interna" not in str(exported())


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (row(1, tribunal="TJSP"), row(1, tribunal="TJRJ")),
        (row(1, ementa=TEXT), row(1, ementa="Habeas corpus denegado por falta de prova.")),
        (row(1, ementa=TEXT, processo="10"), row(1, ementa=TEXT, processo="11")),
        (row(1, ementa=TEXT), row(2, ementa=TEXT)),
        ({"ementa": TEXT, "processo": "10"}, {"ementa": "Embargos rejeitados.", "processo": "10"}),
    ],
)
def test_different_decisions_are_never_merged(load, first, second):
    load(first)
    assert counts(load(second))[0] == 1
    assert Acordao.objects.count() == 2


def test_a_corrected_row_updates_its_decision(load):
    load(row(1, "Retificação", ementa=TEXT, relator="Juízo"))
    uuid = decision(1).uuid
    assert counts(load(row(1, "Retificação. Anuência", ementa=f"{TEXT} Recurso negado."))) == [0, 1, 0, 0, 0]
    assert (decision(1).uuid, decision(1).relator, exported()["1"]["verbetes"]) == (
        uuid,
        "Juízo",
        ["Retificação", "Anuência"],
    )


def test_an_editors_work_is_kept_and_the_conflict_reported(load, editor):
    load(row(1, "Penhora"))
    approve(editor, decision(1), "Arresto")
    assert counts(load(row(1, "Penhora"))) == [0, 0, 1, 0, 0]
    result = load(row(1, "Sequestro", orgao="Câmara"))
    assert counts(result) == [0, 1, 0, 0, 1] and "Header" in result["problems"][0]["message"]
    assert (exported()["1"]["verbetes"], decision(1).orgao) == (["Arresto"], "Câmara")


def test_a_file_can_impose_secrecy_but_not_lift_it(load):
    load(row(1, "Penhora", segredo_justica="não"))
    load(row(1, "Penhora", segredo_justica="sim"))
    assert counts(load(row(1, "Penhora", segredo_justica="não")))[4] == 1
    assert decision(1).secret and not exported()


def test_spellings_are_one_verbete_shown_in_the_commonest(load):
    load(row(1, "BOA FE"), row(2, "Boa-fé"))
    assert Verbete.objects.get().label == "BOA FE"
    logged = Change.objects.filter(acordao=decision(1)).count()
    load(row(3, "Boa-fé"))
    assert (Verbete.objects.get().label, Verbete.objects.get().uses) == ("Boa-fé", 3)
    assert decision(1).entries[0].typed == "BOA FE"
    assert Change.objects.filter(acordao=decision(1)).count() == logged + 1


def test_an_interrupted_import_keeps_whole_batches_and_finishes_when_run_again(load, monkeypatch):
    rows, real, calls = [row(number, f"Verbete {number}") for number in range(5)], merging.insert, []

    def failing(sources):
        calls.append(sources)
        if len(calls) == 2:
            raise OSError("No space left on device")
        real(sources)

    monkeypatch.setattr(importing, "BATCH_ROWS", 2)
    monkeypatch.setattr(merging, "insert", failing)
    with pytest.raises(UserError, match="No space"):
        load(*rows)
    assert Acordao.objects.count() == Source.objects.count() == Verbete.objects.count() == 2
    assert counts(load(*rows)) == [3, 0, 2, 0, 0]


def test_history_cannot_be_changed_or_deleted(load):
    load(row(1, "Penhora"))
    for attempt in (lambda: Revision.objects.update(action="undo"), Revision.objects.all().delete):
        with pytest.raises(DatabaseError, match="append-only"), transaction.atomic():
            attempt()
