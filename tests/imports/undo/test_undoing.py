from itertools import permutations

import pytest

from tests.support import approve, decision, exported, row, undo, undo_import, write_rows
from verbetacao.corpus.models import Acordao
from verbetacao.imports import importing
from verbetacao.imports.jobs import IMPORT, ImportArguments
from verbetacao.imports.merging import batches
from verbetacao.jobs import queueing
from verbetacao.jobs.models import Job
from verbetacao.jobs.running import execute

FILES = [
    [row(1, "A", nota="a"), row(2, "A", nota="a"), row(3, "A")],
    [row(1, "A", nota="a"), row(2, "A", nota="outra"), row(4, "B")],
    [row(2, "C"), row(4, "B")],
]


@pytest.mark.parametrize("order", list(permutations(range(3))))
def test_what_remains_is_what_the_standing_imports_hold_in_any_order(load, order):
    results = [load(*rows) for rows in FILES]
    removed = 0
    for place, undone in enumerate(order):
        removed += undo(results[undone])["removed"]
        standing = sorted(order[place + 1 :])
        assert set(exported()) == {each["id"] for number in standing for each in FILES[number]}
        if "2" in exported():
            assert exported()["2"]["verbetes"] == (["C"] if 2 in standing else ["A"])
    assert removed == 4


def test_an_undo_counts_only_what_it_changed_back(load):
    first, second = (load(*rows) for rows in FILES[:2])
    assert undo(second) == {"removed": 1, "reverted": 0, "kept": 0, "seals": 0}
    assert undo(first) == {"removed": 3, "reverted": 0, "kept": 0, "seals": 0}
    assert undo(first) == {"removed": 0, "reverted": 0, "kept": 0, "seals": 0}


def test_a_decision_that_the_api_has_sent_too_stays(load, api):
    result = load(row(1, "A"), row(2, "A"))
    api.post("/api/v1/acordaos/", {"acordaos": [row(1, "A")]}, "application/json")
    assert undo(result) == {"removed": 1, "reverted": 0, "kept": 1, "seals": 0} and list(exported()) == ["1"]


def test_an_undone_imports_verbetes_are_no_longer_in_use(load, editor):
    load(row(1, "Fica", sigilo="sim"))
    result = load(row(2, "Sai"), row(3, "Outro"))
    approve(editor, decision(3), "Outro")
    undo(result)

    def listed(show):
        return sorted(each.label for each in editor.get("/vocabulary/verbetes/", {"show": show}).context["page"])

    assert (listed(""), listed("unused")) == (["Fica", "Outro"], ["Sai"])


@pytest.mark.parametrize("undone_first", [True, False])
def test_a_cancelled_import_that_is_tried_again_counts_every_row_and_can_be_undone(
    admin, tmp_path, monkeypatch, undone_first
):
    path = write_rows(tmp_path / "rows.jsonl", [row(number, "A") for number in range(5)])
    job = queueing.create(IMPORT, ImportArguments(path=str(path)), "default")
    monkeypatch.setattr(batches, "BATCH_ROWS", 2)
    with monkeypatch.context() as patched:
        patched.setattr("verbetacao.jobs.running.SECONDS_BETWEEN_UPDATES", 0)
        patched.setattr(importing, "_count_as_added", lambda *given: queueing.cancel(job.pk))
        assert execute(job.pk).job.state == "cancelled" and len(exported()) == 2
    if undone_first:
        undo_import(job)
    queueing.retry(job)
    assert execute(job.pk).job.result["added"] == 5 and not Job.objects.get(pk=job.pk).undone
    assert "Undo this import" in admin.get(job.get_absolute_url()).text
    assert undo_import(job)["removed"] == 5 and not Acordao.objects.exists()


def test_a_later_import_keeps_only_the_fields_that_it_gives(load):
    load(row(1, "A"), row(2, "A"))
    wrong = load(row(1, "B"), row(2, "B"))
    load(row(1), row(2, "B"))
    assert undo(wrong) == {"removed": 0, "reverted": 1, "kept": 1, "seals": 0}
    assert [item["verbetes"] for item in exported().values()] == [["A"], ["B"]]


def test_undoing_again_from_another_tab_says_that_it_is_done(load, admin):
    imported = load(row(1, "Penhora"))
    undo(imported)
    shown = admin.post(f"/admin/import/{imported['job'].pk}/undo/", follow=True)
    assert "already been undone" in shown.text
