"""Undo an import. Imports can be undone in any order, and what remains is what the standing ones brought."""

import json
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import date
from typing import Any

from django.db.models import Exists, OuterRef, QuerySet, Value
from django.db.models.functions import Concat
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from verbetacao.accounts.models import User
from verbetacao.core.db.bulk import update
from verbetacao.core.errors import ConflictError
from verbetacao.corpus.models import Acordao, Action, Listing, Revision, Source
from verbetacao.corpus.secrecy.holds import discard
from verbetacao.corpus.secrecy.models import Seal
from verbetacao.corpus.vocabulary import current_vocabulary
from verbetacao.corpus.writes import BY_PEOPLE, Edit, save, writing
from verbetacao.imports.identity import Fingerprint
from verbetacao.jobs.models import Job
from verbetacao.jobs.running import Run

BATCH = 2000
ANY_FIELD = ""


def batch_name(job_id: int) -> str:
    """What an import's revisions and listings are filed under."""
    return f"import-{job_id}"


@dataclass
class Reversal:
    """What one import did to one decision, to be put back."""

    added: bool = False
    values: dict[str, Any] = field(default_factory=dict)
    cells: dict[str, Any] = field(default_factory=dict)
    fingerprint: Fingerprint | None = None  # from before an admin merged a held row into it


@dataclass
class Listed:
    """For each of some decisions, the last revision as of which a standing import names it, and gives each field."""

    wanted: set[int]
    undone: set[str]
    as_of: dict[str, dict[int, int]] = field(default_factory=lambda: defaultdict(dict))  # by field, and then decision
    last_read: int = 0

    def catch_up(self) -> None:
        """Another import may run between two batches of the undo."""
        newer = Listing.objects.filter(pk__gt=self.last_read).exclude(batch__any=self.undone).order_by("pk")
        for pk, ids, fields, revision in newer.values_list("pk", "acordao_ids", "fields", "last_revision").iterator(20):
            named = dict.fromkeys(self.wanted.intersection(ids), revision)
            for name in (ANY_FIELD, *fields):
                self.as_of[name] |= named
            self.last_read = pk

    def keeps(self, pk: int, step: int, fields: Iterable[str]) -> bool:
        """Whether a standing import has said the same since that step."""
        return any(self.as_of[name].get(pk, 0) >= step for name in fields or [ANY_FIELD])


def undo_import(run: Run, job: int) -> dict[str, Any]:
    """What a person has changed since, or a standing import has named since, is left alone. Secrecy is never lifted."""
    imported = Job.objects.get(pk=job)
    if imported.active:
        raise ConflictError(_("The import is running again. Undo it when it has ended."))
    name = batch_name(job)
    listings = list(Listing.objects.filter(batch=name).values_list("pk", "acordao_ids"))
    named = {pk for _listing, its_ids in listings for pk in its_ids}
    ids = sorted(named.union(Revision.objects.filter(batch=name).values_list("acordao", flat=True)))
    undone = {name, *map(batch_name, Job.objects.filter(kind="import", undone=True).values_list("pk", flat=True))}
    listed = Listed(set(ids), undone)
    counts = {"removed": 0, "reverted": 0, "kept": 0}
    for start in range(0, len(ids), BATCH):
        run.progress(gettext_noop("Undoing"), start / len(ids))
        with writing():
            listed.catch_up()
            for kind, count in _undo(ids[start : start + BATCH], name, listed, run.job.user).items():
                counts[kind] += count
    with writing():
        Listing.objects.filter(pk__any=[pk for pk, _ids in listings]).delete()
        # Unless it was tried again meanwhile.
        same_run = Job.objects.filter(pk=job, state=imported.state, finished_at=imported.finished_at)
        same_run.update(undone=True, result=imported.result | {"kept": counts["kept"]})
    seals = Seal.listed().filter(batch=name, lifted_at=None).count()
    return counts | ({"seals": seals} if seals else {})


def _standing_steps(ids: list[int]) -> QuerySet[Revision]:
    """What people and imports have done to these decisions, less what has been undone since, newest first."""
    undoing = Revision.objects.filter(
        acordao=OuterRef("acordao"),
        action=Action.UNDO,
        batch=Concat(Value("undo-"), OuterRef("batch")),
        pk__gt=OuterRef("pk"),
    )
    steps = Revision.objects.filter(acordao__any=ids, acordao__discarded=False, action__in=(Action.IMPORT, *BY_PEOPLE))
    return steps.exclude(Exists(undoing)).order_by("-pk")


def _undo(ids: list[int], name: str, listed: Listed, user: User | None) -> dict[str, int]:
    """An import that was undone earlier may have left steps that only this one was keeping, and those go too."""
    by_import: dict[str, dict[int, Reversal]] = defaultdict(dict)
    last_step: dict[str, int] = {}
    blocked: set[int] = set()
    kept: set[int] = set()
    later_cells: dict[int, set[str]] = defaultdict(set)
    for step, pk, batch, before, details in _standing_steps(ids).values_list(
        "pk", "acordao", "batch", "before", "details"
    ):
        is_undone = batch in listed.undone
        if not is_undone and not before and details.keys() == {"cells"}:
            # A standing import that changed no field keeps the decision, and only the cells that it gave.
            later_cells[pk].update(details["cells"])
            continue
        if not is_undone or listed.keeps(pk, step, before) or (details.get("added") and pk in later_cells):
            blocked.add(pk)
        if pk in blocked:
            if batch == name and (before or details.get("added")):
                kept.add(pk)
            continue
        reversal = by_import[batch].setdefault(pk, Reversal())
        reversal.added |= bool(details.get("added"))
        reversal.values |= {field: value for field, value in before.items() if field != "secret"}
        cells = details.get("cells", {})
        reversal.cells |= {column: cells[column] for column in cells.keys() - later_cells.get(pk, set())}
        if "fingerprint" in details:
            reversal.fingerprint = Fingerprint(*json.loads(details["fingerprint"]))
        last_step.setdefault(batch, step)

    reversals = [(pk, reversal) for each in by_import.values() for pk, reversal in each.items()]
    removed = {pk for pk, reversal in reversals if reversal.added}
    reverted = {pk for pk, reversal in reversals if reversal.values} - removed
    for batch in sorted(by_import, key=last_step.__getitem__, reverse=True):
        _put_back({pk: each for pk, each in by_import[batch].items() if pk not in removed}, user, f"undo-{batch}")
    discard(list(Acordao.objects.filter(pk__any=removed)), Action.UNDO, user, f"undo-{name}")
    return {"removed": len(removed), "reverted": len(reverted), "kept": len(kept - reverted)}


def _put_back(reversals: dict[int, Reversal], user: User | None, batch: str) -> None:
    vocabulary = current_vocabulary()
    edits = []
    for acordao in Acordao.objects.filter(pk__any=reversals):
        values = dict(reversals[acordao.pk].values)
        if values.get("header"):
            values["header"] = vocabulary.follow(values["header"])
        if values.get("data"):
            values["data"] = date.fromisoformat(values["data"])
        edits.append(Edit(acordao, values, {"undone": True}))
    save(edits, Action.UNDO, user, batch)
    sources = list(Source.objects.filter(pk__any=reversals))
    for source in sources:
        reversal = reversals[source.pk]
        # Without their digests, importing the file again applies these fields again.
        source.digests = {name: digest for name, digest in source.digests.items() if name not in reversal.values}
        source.row |= reversal.cells
        if reversal.fingerprint:
            source.id_key, source.fingerprint = reversal.fingerprint
            Source.objects.filter(superseded_by=source.pk, fingerprint=source.fingerprint).update(superseded_by=None)
    update(sources, ["digests", "row", "id_key", "fingerprint"])
