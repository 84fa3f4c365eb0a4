"""Bring records into the corpus: add the new, update the changed, and hold the unclear."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from django.db import transaction

from verbetacao.accounts.models import User
from verbetacao.core.db.bulk import insert, update
from verbetacao.corpus.models import Acordao, Action, Listing, Source
from verbetacao.corpus.secrecy.models import Hold, HoldReason
from verbetacao.corpus.verbetes import spellings
from verbetacao.corpus.writes import last_revision, save, writing
from verbetacao.imports.merging import planning, sealing
from verbetacao.imports.merging.batches import Prepared
from verbetacao.imports.merging.identity import Fingerprint
from verbetacao.imports.merging.matching import Matcher
from verbetacao.imports.merging.planning import Plan
from verbetacao.imports.merging.results import RowEffect, RowResult

Plans = dict[int, Plan]  # by the identity of the source's object, since a new one has no id yet


@dataclass
class Merger:
    """Merges the records of one file. A dry run does the same, and rolls each batch back."""

    user: User | None = None
    filed_under: str = ""  # in the history; see `history.import_batch`
    dry_run: bool = False
    matcher: Matcher = field(default_factory=Matcher)
    others_hidden: int = 0  # decisions from before, which the file's seals reached
    rolled_back: set[Fingerprint] = field(default_factory=set)

    def merge(self, batch: Sequence[Prepared]) -> list[RowResult]:
        """In one transaction."""
        decisions = [prepared for prepared in batch if prepared.record.is_decision]
        with writing():
            revision_before = last_revision()
            self.matcher.load(decisions)
            plans: Plans = {}
            results = [self._plan(prepared, plans) for prepared in batch]
            self._store(list(plans.values()), decisions)
            for result in results:
                if result.acordao and result.effect == RowEffect.ADDED:
                    self.matcher.claimed.add(result.acordao.pk)
            self._store_listings(batch, results)
            sealing.impose_secrecy(results, self.user, self.filed_under)
            self.others_hidden += sealing.report_hidden(results, revision_before)
            if self.dry_run:
                self.rolled_back.update(prepared.fingerprint for prepared in decisions)
                transaction.set_rollback(True)
        return results

    def _plan(self, prepared: Prepared, plans: Plans) -> RowResult:
        if not prepared.record.is_decision:
            return RowResult(prepared.record, RowEffect.REJECTED)
        if prepared.fingerprint in self.rolled_back:
            return RowResult(prepared.record, RowEffect.UNCHANGED)
        match = self.matcher.match(prepared)
        if match.source:
            return self._plan_update(prepared, match.source, match.superseded, plans)
        return self._plan_new(prepared, match.twin, plans)

    def _plan_new(self, prepared: Prepared, twin: Acordao | None, plans: Plans) -> RowResult:
        record = prepared.record
        fingerprint = prepared.fingerprint
        source = Source(
            row=record.row, digests=prepared.digests, id_key=fingerprint.id, fingerprint=fingerprint.content
        )
        # Assigning would link them both ways, and leave every batch to the slow collector of cycles.
        Source.acordao.field.set_cached_value(source, Acordao())
        self.matcher.note_source(source)
        self.matcher.note_row(prepared, source.acordao)
        plans[id(source)] = Plan(source, record.fields.copy(), record.groups, record.body_start, twin=twin)
        return RowResult(record, RowEffect.ADDED, source.acordao)

    def _plan_update(self, prepared: Prepared, source: Source, superseded: bool, plans: Plans) -> RowResult:
        record = prepared.record
        acordao = source.acordao
        # Of two rows for one decision, the first stands.
        repeated = superseded or not acordao.pk or acordao.pk in self.matcher.claimed
        if acordao.pk and not superseded:
            self.matcher.claimed.add(acordao.pk)
        self.matcher.note_row(prepared, acordao)

        changes, conflicts = planning.differences(prepared, source, repeated)
        # Our own export is no source: what the court sent stays as it was, and so does what identifies it.
        from_source = "groups" not in record.row
        cells = planning.new_cells(record.row, source, repeated) if from_source else {}
        if changes or cells:
            plan = plans.setdefault(id(source), Plan(source))
            plan.take(record, changes)
            plan.former_cells = {name: source.row.get(name) for name in cells} | plan.former_cells
            source.digests |= {name: prepared.digests[name] for name in changes}
            source.row = source.row | cells

        id_key = prepared.fingerprint.id
        content = prepared.fingerprint.content
        has_new_fingerprint = content != source.fingerprint or id_key not in (None, source.id_key)
        if from_source and not repeated and has_new_fingerprint:
            plans.setdefault(id(source), Plan(source))
            source.id_key = id_key or source.id_key
            source.fingerprint = content
            self.matcher.note_source(source)
        source.id_key = source.id_key or id_key
        return RowResult(record, RowEffect.UPDATED if changes else RowEffect.UNCHANGED, acordao, conflicts)

    def _store(self, plans: list[Plan], decisions: Sequence[Prepared]) -> None:
        if self.dry_run:
            # Headers decide nothing that a dry run reports, and new verbetes would use up ids.
            for plan in plans:
                plan.groups = []
        verbetes = spellings.find_or_create(label for plan in plans for group in plan.groups for label in group)
        new_sources = [plan.source for plan in plans if plan.is_new]
        known_sources = [plan.source for plan in plans if not plan.is_new]
        indexed = {prepared.record.fields["ementa"]: prepared.indexed for prepared in decisions}
        save([plan.edit(verbetes) for plan in plans], Action.IMPORT, self.user, self.filed_under, indexed)

        for source in new_sources:
            source.acordao_id = source.acordao.pk
        insert(new_sources)
        update(known_sources, ["row", "digests", "id_key", "fingerprint"])
        reason = HoldReason.DUPLICATE.value
        insert([Hold(acordao_id=plan.source.pk, twin=plan.twin, reason=reason) for plan in plans if plan.twin])

    def _store_listings(self, batch: Sequence[Prepared], results: Sequence[RowResult]) -> None:
        """Which decisions the rows named and which fields they gave, so that undoing another import leaves those."""
        ids_by_fields: dict[frozenset[str], set[int]] = defaultdict(set)
        for prepared, result in zip(batch, results, strict=True):
            if result.acordao:
                ids_by_fields[frozenset(prepared.digests)].add(result.acordao.pk)
        as_of = last_revision()
        listings = [
            Listing(batch=self.filed_under, acordao_ids=sorted(ids), fields=sorted(fields), last_revision=as_of)
            for fields, ids in ids_by_fields.items()
        ]
        insert(listings)
