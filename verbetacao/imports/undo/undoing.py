"""Undo an import. Imports can be undone in any order, and what remains is what the standing ones brought."""

from typing import Any

from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from verbetacao.accounts.models import User
from verbetacao.core.db.bulk import update
from verbetacao.core.errors import ConflictError
from verbetacao.corpus.fields import fields_from_json
from verbetacao.corpus.header import Header
from verbetacao.corpus.history import import_batch
from verbetacao.corpus.models import Acordao, Action, Listing, Provenance, Revision, Source
from verbetacao.corpus.publishing import Publication, PublishedColumns
from verbetacao.corpus.secrecy.holds import discard
from verbetacao.corpus.secrecy.models import Seal
from verbetacao.corpus.writes import Edit, save, writing
from verbetacao.imports.jobs import IMPORT, UndoArguments, UndoResult
from verbetacao.imports.undo.reversals import UNDO_PREFIX, Reversal, Reversals, StandingImports
from verbetacao.jobs.models import Job
from verbetacao.jobs.running import Run

DECISIONS_AT_ONCE = 2000


def undo_import(run: Run, asked: UndoArguments) -> UndoResult:
    """What a person has changed since, or a standing import has named since, is left alone. Secrecy is never lifted."""
    imported = Job.objects.get(pk=asked.job)
    if imported.active:
        raise ConflictError(_("The import is running again. Undo it when it has ended."))
    batch = import_batch(imported.pk)
    listings = dict(Listing.objects.filter(batch=batch).values_list("pk", "acordao_ids"))
    changed_ids = Revision.objects.filter(batch=batch).values_list("acordao", flat=True)
    acordao_ids = sorted(set(changed_ids).union(*listings.values()))
    undone_before = Job.objects.filter(kind=IMPORT.name, undone=True).values_list("pk", flat=True)
    standing = StandingImports(set(acordao_ids), undone_batches={batch, *map(import_batch, undone_before)})

    result = UndoResult()
    for start in range(0, len(acordao_ids), DECISIONS_AT_ONCE):
        run.progress(gettext_noop("Undoing"), start / len(acordao_ids))
        with writing():
            standing.catch_up()
            reversals = Reversals(acordao_ids[start : start + DECISIONS_AT_ONCE], batch, standing)
            _carry_out(reversals, batch, run.job.user, result)

    with writing():
        Listing.objects.filter(pk__any=listings).delete()
        # Unless it was tried again meanwhile.
        same_attempt = Job.objects.filter(pk=imported.pk, state=imported.state, finished_at=imported.finished_at)
        same_attempt.update(undone=True, result=imported.result | {"kept": result.kept})
    result.seals = Seal.listed().filter(batch=batch, lifted_at=None).count()
    return result


def _carry_out(reversals: Reversals, batch: str, user: User | None, result: UndoResult) -> None:
    removed_ids = reversals.added_ids
    reverted_ids = reversals.changed_ids - removed_ids
    for its_batch, by_decision in reversals.by_import.items():
        staying = {pk: reversal for pk, reversal in by_decision.items() if pk not in removed_ids}
        _put_back_decisions(staying, user, UNDO_PREFIX + its_batch)
        _put_back_sources(staying)
    discard(list(Acordao.objects.filter(pk__any=removed_ids)), Action.UNDO, user, UNDO_PREFIX + batch)
    result.removed += len(removed_ids)
    result.reverted += len(reverted_ids)
    result.kept += len(reversals.kept_ids - reverted_ids)


def _put_back_decisions(reversals: dict[int, Reversal], user: User | None, batch: str) -> None:
    edits = []
    for acordao in Acordao.objects.filter(pk__any=reversals):
        before = reversals[acordao.pk].before
        edits.append(Edit(acordao, fields_from_json(before), _former_header(acordao, before), {"undone": True}))
    save(edits, Action.UNDO, user, batch)


def _former_header(acordao: Acordao, before: dict[str, Any]) -> Publication | None:
    if before.keys().isdisjoint(PublishedColumns.__annotations__):
        return None
    header = Header.from_json(before["header"]) if "header" in before else acordao.header
    provenance = Provenance(before.get("provenance", acordao.provenance))
    return Publication(header, provenance, before.get("rejected_ids"), before.get("category_verdicts"))


def _put_back_sources(reversals: dict[int, Reversal]) -> None:
    sources = list(Source.objects.filter(pk__any=reversals))
    for source in sources:
        reversal = reversals[source.pk]
        # Without their digests, importing the file again applies these fields again.
        source.digests = {name: digest for name, digest in source.digests.items() if name not in reversal.before}
        source.row |= reversal.cells
        if reversal.fingerprint:
            source.id_key, source.fingerprint = reversal.fingerprint
            Source.objects.filter(superseded_by=source.pk, fingerprint=source.fingerprint).update(superseded_by=None)
    update(sources, ["digests", "row", "id_key", "fingerprint"])
