"""Undo an import."""

from collections import Counter
from datetime import date
from typing import Any

from django.db.models import Exists, OuterRef
from django.utils.translation import gettext_noop

from verbetacao.corpus import vocabulary
from verbetacao.corpus.models import Acordao, Action, Provenance, Revision, Source
from verbetacao.corpus.writes import Edit, save, writing
from verbetacao.database import update
from verbetacao.jobs.running import Run

BATCH = 2000
# History is append-only, so a decision that the import added is put out of sight, not deleted.
DISCARDED = {"discarded": True, "withdrawn": True, "header": [], "provenance": Provenance.NONE.value}


def undo_import(run: Run, job: int) -> dict[str, Any]:
    """Decisions that a person or another import has changed since are left alone. Secrecy is never lifted."""
    name, undoing, counts = f"import-{job}", f"undo-{job}", Counter(removed=0, reverted=0, kept=0)
    steps = Revision.objects.filter(batch=name)
    later = Revision.objects.filter(acordao=OuterRef("acordao"), pk__gt=OuterRef("pk")).exclude(batch=name)
    later = later.exclude(action__in=(Action.VOCABULARY, Action.UNDO))
    ids = list(steps.order_by("acordao").values_list("acordao", flat=True).distinct())
    for start in range(0, len(ids), BATCH):
        run.progress(gettext_noop("Undoing"), start / len(ids))
        with writing():
            own = steps.filter(acordao__any=ids[start : start + BATCH])
            undone = set(
                Revision.objects.filter(batch=undoing, acordao__any=ids[start : start + BATCH]).values_list(
                    "acordao", flat=True
                )
            )
            kept = set(own.filter(Exists(later)).values_list("acordao", flat=True)) - undone
            before: dict[int, dict[str, Any]] = {}
            for pk, values in own.order_by("-pk").values_list("acordao", "before"):
                if pk not in kept and pk not in undone:
                    before[pk] = before.get(pk, {}) | values if values else DISCARDED
            _put_back(before, run, undoing)
        removed = sum(values is DISCARDED for values in before.values())
        counts.update(removed=removed, reverted=len(before) - removed, kept=len(kept))
    return dict(counts)


def _put_back(before: dict[int, dict[str, Any]], run: Run, batch: str) -> None:
    terms, edits = vocabulary.current(), []
    for acordao in Acordao.objects.filter(pk__any=before):
        values = {name: value for name, value in before[acordao.pk].items() if name != "secret"}
        if values.get("header"):
            values["header"] = terms.follow(values["header"])
        if values.get("data"):
            values["data"] = date.fromisoformat(values["data"])
        edits.append(Edit(acordao, values))
    save(edits, Action.UNDO, run.job.user, batch)
    # Without their digests, importing the file again applies these fields again.
    sources = list(Source.objects.filter(pk__any=before).only("digests"))
    for source in sources:
        source.digests = {name: digest for name, digest in source.digests.items() if name not in before[source.pk]}
    update(sources, ["digests"])
