"""Undo an import."""

from collections import Counter
from datetime import date
from typing import Any

from django.db.models import Exists, OuterRef, Value
from django.db.models.functions import Concat
from django.utils.translation import gettext_noop

from verbetacao.bulk import update
from verbetacao.corpus import vocabulary
from verbetacao.corpus.models import Acordao, Action, Provenance, Revision, Source
from verbetacao.corpus.writes import Edit, save, writing
from verbetacao.jobs.models import Job
from verbetacao.jobs.running import Run

BATCH = 2000
# History is append-only, so a decision that the import added is put out of sight, not deleted.
DISCARDED = {"discarded": True, "withdrawn": True, "header": [], "provenance": Provenance.NONE.value}


def undo_import(run: Run, job: int) -> dict[str, Any]:
    """Decisions that a person or another import has changed since are left alone. Secrecy is never lifted."""
    name, counts = f"import-{job}", Counter(removed=0, reverted=0, kept=0)
    undoing = Revision.objects.filter(acordao=OuterRef("acordao"), batch=Concat(Value("undo-"), OuterRef("batch")))
    standing = Revision.objects.exclude(Exists(undoing)).exclude(action__in=(Action.VOCABULARY, Action.UNDO))
    later = standing.filter(acordao=OuterRef("acordao"), pk__gt=OuterRef("pk")).exclude(batch=name)
    ids = list(Revision.objects.filter(batch=name).order_by("acordao").values_list("acordao", flat=True).distinct())
    for start in range(0, len(ids), BATCH):
        run.progress(gettext_noop("Undoing"), start / len(ids))
        with writing():
            own = standing.filter(batch=name, acordao__any=ids[start : start + BATCH])
            kept = set(own.filter(Exists(later)).values_list("acordao", flat=True))
            before: dict[int, dict[str, Any]] = {}
            cells: dict[int, dict[str, Any]] = {}
            for pk, values, details in (
                own.exclude(acordao__any=kept).order_by("-pk").values_list("acordao", "before", "details")
            ):
                before[pk] = DISCARDED if details.get("added") else before.get(pk, {}) | values
                cells[pk] = cells.get(pk, {}) | details.get("cells", {})
            _put_back(before, cells, run, f"undo-{name}")
        removed = sum(values is DISCARDED for values in before.values())
        counts.update(removed=removed, reverted=len(before) - removed, kept=len(kept))
    Job.objects.filter(pk=job).update(undone=True)
    return dict(counts)


def _put_back(before: dict[int, dict[str, Any]], cells: dict[int, dict[str, Any]], run: Run, batch: str) -> None:
    terms, edits = vocabulary.current(), []
    for acordao in Acordao.objects.filter(pk__any=before):
        values = {name: value for name, value in before[acordao.pk].items() if name != "secret"}
        if values.get("header"):
            values["header"] = terms.follow(values["header"])
        if values.get("data"):
            values["data"] = date.fromisoformat(values["data"])
        edits.append(Edit(acordao, values, {"undone": True}))
    save(edits, Action.UNDO, run.job.user, batch)
    sources = list(Source.objects.filter(pk__any=before))
    for source in sources:
        # Without their digests, importing the file again applies these fields again.
        source.digests = {name: digest for name, digest in source.digests.items() if name not in before[source.pk]}
        source.row |= cells[source.pk]
    update(sources, ["digests", "row"])
