import multiprocessing

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import DatabaseError, transaction

from tests.support import approve, decision, exported, import_file, row, undo_import, write_rows
from verbetacao.core.errors import UserError
from verbetacao.core.prefetching import SecondProcess
from verbetacao.corpus.models import Acordao, Change, Revision, Source
from verbetacao.corpus.verbetes.models import Verbete
from verbetacao.imports import importing
from verbetacao.imports.merging import batches, merger
from verbetacao.imports.reading.files import examine
from verbetacao.imports.reading.options import Options
from verbetacao.jobs.models import Job
from verbetacao.jobs.running import execute
from verbetacao.learning.training.examples import training_set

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
        (row(1, tribunal="TJSP"), row(1, tribunal="TJRJ", ementa=TEXT)),
        (row(1, ementa=TEXT), row(1, ementa="Habeas corpus denegado por falta de prova.")),
        (row(1, ementa=TEXT, processo="10"), row(2, ementa=TEXT, processo="11")),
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
    assert decision(1).header[0].typed == "BOA FE"
    assert Change.objects.filter(acordao=decision(1)).count() == logged + 1


def test_an_interrupted_import_keeps_whole_batches_and_finishes_when_run_again(load, monkeypatch):
    rows = [row(number, f"Verbete {number}") for number in range(5)]
    real = merger.insert
    calls = []

    def failing(sources):
        calls.extend(each for each in sources if isinstance(each, Source))
        if 2 < len(calls) <= 4:
            raise OSError("No space left on device")
        real(sources)

    monkeypatch.setattr(batches, "BATCH_ROWS", 2)
    monkeypatch.setattr(merger, "insert", failing)
    with pytest.raises(UserError, match="No space"):
        load(*rows)
    assert Acordao.objects.count() == Source.objects.count() == Verbete.objects.count() == 2
    monkeypatch.setattr(merger, "insert", real)
    assert counts(load(*rows)) == [3, 0, 2, 0, 0]


def test_a_large_file_is_read_in_a_second_process_with_the_same_result(load, monkeypatch):
    rows = [row(1, "Penhora. Devedor – intimação."), row(2, data="ontem"), row(3, ementa="")]
    with monkeypatch.context() as patched:
        patched.setattr(importing, "LARGE_FILE", 0)
        aside = load(*rows)
    assert counts(aside) == [2, 0, 0, 1, 0]
    assert not multiprocessing.active_children()
    here = load(*rows)
    assert (counts(here), here["problems"]) == ([0, 0, 2, 1, 0], aside["problems"])


def test_the_second_process_passes_on_its_error(tmp_path):
    file = examine(write_rows(tmp_path / "rows.jsonl", [row(1)]), Options())
    file.path.unlink()
    with SecondProcess() as second, pytest.raises(UserError, match="There is no file"):
        next(second.run(batches.prepared, file))


def test_history_cannot_be_changed_or_deleted(load):
    load(row(1, "Penhora"))
    for attempt in (lambda: Revision.objects.update(action="undo"), Revision.objects.all().delete):
        with pytest.raises(DatabaseError, match="append-only"), transaction.atomic():
            attempt()


def test_a_dry_run_counts_as_the_import_would_and_changes_nothing(load, tmp_path, monkeypatch):
    monkeypatch.setattr(batches, "BATCH_ROWS", 2)
    load(row(1, "A"))
    rows = [row(1, "B"), row(2, "C"), row(3, ementa=""), row(2, "C")]
    dry = import_file(write_rows(tmp_path / "dry.jsonl", rows), dry_run=True)
    assert (Acordao.objects.count(), Verbete.objects.count()) == (1, 1)
    assert counts(dry) == counts(load(*rows)) == [1, 1, 1, 1, 0]


def test_undo_spares_what_was_edited_since_and_the_file_can_come_again(load, editor):
    load(row(1, "A"), row(2, "A"))
    rows = [row(1, "B", data="2020-01-02"), row(2, "A", segredo="sim"), row(3, "C"), row(4)]
    job = load(*rows)["job"]
    approve(editor, decision(4), "D")
    assert undo_import(job) == {"removed": 1, "reverted": 1, "kept": 1, "seals": 1}
    assert {key: (item["verbetes"], item["data"]) for key, item in exported().items()} == {
        "1": (["A"], None),
        "4": (["D"], None),
    }
    assert counts(load(*rows)) == [1, 1, 2, 0, 0]


def test_a_header_in_the_ementa_is_learned_from_but_is_not_the_models_input(load):
    ementa = f"DÚVIDA. RETIFICAÇÃO. {TEXT}"
    assert load(row(1, ementa=ementa), row(2, ementa=TEXT))["headers_in_ementas"]
    load(row(1, ementa=ementa), row(2, ementa=TEXT), header_in_ementa=True)
    assert [exported()["1"][name] for name in ("verbetes", "ementa", "provenance")] == [
        ["DÚVIDA", "RETIFICAÇÃO"],
        ementa,
        "ementa",
    ]
    assert [each.document.text for each in training_set().examples] == [TEXT] and not decision(2).provenance


def test_the_preview_lets_an_admin_correct_the_guess_and_download_the_report(admin):
    address = admin.post("/admin/import/", {"file": SimpleUploadedFile("a.csv", b"x;y\n1;Recusa\n2;\n")}).url
    assert "No column looks like the ementa" in admin.get(address).text
    assert "Recusa" in admin.get(f"{address}?ementa=y").text and not Acordao.objects.exists()
    admin.post(f"{address}?ementa=y")
    job = execute(Job.objects.get().pk).job
    assert Acordao.objects.get().ementa == "Recusa"
    assert "3;;Rejected;no ementa" in admin.get(f"/admin/import/{job.pk}/report.csv").text


@pytest.mark.parametrize("ementa", ["", "Processo em segredo de justiça."])
def test_a_row_that_seals_a_decision_does_so_even_without_its_text(load, ementa):
    load(row(1, "Penhora"))
    load(row(1, ementa=ementa, segredo="✓"))
    assert not exported()


def test_imports_are_undone_newest_first_with_their_source_cells(load):
    first = load(row(1, "A", nota="a"))["job"]
    second = load(row(1, "B", nota="b"))["job"]
    undo_import(second)
    assert Source.objects.get().row["nota"] == "a"
    assert undo_import(first)["removed"] == 1


def test_equal_rows_under_two_ids_stay_two_even_after_one_without_an_id(load):
    assert counts(load({"ementa": TEXT}, row(1, ementa=TEXT), row(2, ementa=TEXT)))[0] == 2


def test_secrecy_reaches_a_decision_that_the_same_file_adds(load):
    sealing = {"id": "1", "ementa": "", "sigilo": "sim", "processo": "10"}
    load(row(1, "Penhora", processo="10"), sealing, row(2, "Outra", ementa=TEXT, processo="11"))
    assert [item["processo"] for item in exported().values()] == ["11"]
