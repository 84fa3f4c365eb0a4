"""Bring records into the corpus: add the new, update the changed, hold the unclear, and leave people's work alone."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from django.db import transaction
from django.utils.translation import gettext as _

from verbetacao.accounts.models import User
from verbetacao.core.db.bulk import insert, update
from verbetacao.corpus import spellings
from verbetacao.corpus.corrections import body_start
from verbetacao.corpus.matching.marks import Marks
from verbetacao.corpus.models import Acordao, Action, Listing, Provenance, Revision, Source, tidy
from verbetacao.corpus.secrecy.holds import open_holds
from verbetacao.corpus.secrecy.imposing import Imposed, Order, impose
from verbetacao.corpus.secrecy.models import Hold, HoldReason
from verbetacao.corpus.secrecy.seals import title_of
from verbetacao.corpus.writes import Edit, last_revision, save, writing
from verbetacao.imports.batches import Prepared
from verbetacao.imports.identity import Fingerprint, Matcher
from verbetacao.imports.outcomes import Outcome, Result


def _already_so(acordao: Acordao, name: str, value: Any) -> bool:
    if name != "header":
        return bool(getattr(acordao, name) == value)
    labels = [label for group in value for label in group]
    known = spellings.find(labels)
    return len(known) == len(set(labels)) and [entry[:2] for entry in spellings.header_of(value, known)] == [
        entry[:2] for entry in tidy(acordao.entries)
    ]


@dataclass
class Plan:
    """What is to be written for one decision."""

    source: Source
    changes: dict[str, Any] = field(default_factory=dict)
    body_start: int = 0  # of a header that was cut from the ementa
    former_cells: dict[str, Any] = field(default_factory=dict)  # of the source's row, for the history
    twin: Acordao | None = None  # for a new decision, one that it may be a copy of


Plans = dict[int, Plan]  # by the identity of the source's object, since a new one has no id yet


@dataclass
class Merger:
    """Merges the records of one file. A dry run does the same, and rolls each batch back."""

    user: User | None = None
    name: str = ""  # under which the history files its revisions
    dry_run: bool = False
    matcher: Matcher = field(default_factory=Matcher)
    others_hidden: int = 0  # decisions from before, which the file's seals reached
    rolled_back: set[Fingerprint] = field(default_factory=set)

    def merge(self, batch: Sequence[Prepared]) -> list[Outcome]:
        """In one transaction."""
        with writing():
            start = last_revision()
            self.matcher.load([each.wanted for each in batch if each.record.is_decision])
            plans: Plans = {}
            outcomes = [self._plan(each, plans) for each in batch]
            self._apply(list(plans.values()), batch)
            for outcome in outcomes:
                if outcome.acordao and outcome.result == Result.ADDED:
                    self.matcher.claimed.add(outcome.acordao.pk)
            self._list(batch, outcomes)
            self._impose_secrecy(outcomes)
            self._report_hidden(outcomes, start)
            if self.dry_run:
                self.rolled_back.update(each.wanted.fingerprint for each in batch if each.record.is_decision)
                transaction.set_rollback(True)
        return outcomes

    def _plan(self, prepared: Prepared, plans: Plans) -> Outcome:
        record = prepared.record
        if not record.is_decision:
            return Outcome(record, Result.REJECTED)
        if prepared.wanted.fingerprint in self.rolled_back:
            return Outcome(record, Result.UNCHANGED)
        match = self.matcher.match(prepared.wanted)
        if match.source:
            outcome = self._plan_update(prepared, match.source, match.superseded, plans)
            self.matcher.met(prepared.wanted, match.source.acordao)
            return outcome
        id_key, content = prepared.wanted.fingerprint
        source = Source(row=record.row, digests=prepared.digests, id_key=id_key, fingerprint=content)
        # Assigning would link them both ways, and leave every batch to the slow collector of cycles.
        Source.acordao.field.set_cached_value(source, Acordao())
        self.matcher.add(source)
        self.matcher.met(prepared.wanted, source.acordao)
        plans[id(source)] = Plan(source, dict(prepared.offered), record.values.get("body_start", 0), twin=match.twin)
        return Outcome(record, Result.ADDED, source.acordao)

    def _plan_update(self, prepared: Prepared, source: Source, superseded: bool, plans: Plans) -> Outcome:
        record = prepared.record
        acordao = source.acordao
        # Of two rows for one decision, the first stands.
        repeated = superseded or not acordao.pk or acordao.pk in self.matcher.claimed
        if acordao.pk and not superseded:
            self.matcher.claimed.add(acordao.pk)
        changes, conflicts = _differences(prepared, source, repeated)
        # Our own export is no source: what the court sent stays as it was, and so does what identifies it.
        from_source = "groups" not in record.row
        cells = _new_cells(record.row, source, repeated) if from_source else {}
        if changes or cells:
            plan = plans.setdefault(id(source), Plan(source))
            plan.changes |= changes
            plan.body_start = record.values.get("body_start", 0) if "header" in changes else plan.body_start
            plan.former_cells = {name: source.row.get(name) for name in cells} | plan.former_cells
            source.digests |= {name: prepared.digests[name] for name in changes}
            source.row = source.row | cells
        id_key, content = prepared.wanted.fingerprint
        if from_source and not repeated and (content != source.fingerprint or id_key not in (None, source.id_key)):
            plans.setdefault(id(source), Plan(source))
            source.id_key = id_key or source.id_key
            source.fingerprint = content
            self.matcher.add(source)
        source.id_key = source.id_key or id_key
        return Outcome(record, Result.UPDATED if changes else Result.UNCHANGED, acordao, conflicts)

    def _list(self, batch: Sequence[Prepared], outcomes: Sequence[Outcome]) -> None:
        named: dict[frozenset[str], set[int]] = defaultdict(set)
        for prepared, outcome in zip(batch, outcomes, strict=True):
            if outcome.acordao:
                named[frozenset(prepared.offered)].add(outcome.acordao.pk)
        as_of = last_revision()
        insert(
            [
                Listing(batch=self.name, acordao_ids=sorted(ids), fields=sorted(fields), last_revision=as_of)
                for fields, ids in named.items()
            ]
        )

    def _apply(self, plans: list[Plan], batch: Sequence[Prepared]) -> None:
        if self.dry_run:
            # Headers decide nothing that a dry run reports, and new verbetes would use up ids.
            for plan in plans:
                plan.changes.pop("header", None)
        verbetes = spellings.resolve(
            label for plan in plans for group in plan.changes.get("header", ()) for label in group
        )
        edits = [_edit(plan, verbetes) for plan in plans]
        new = [plan.source for plan in plans if plan.source.acordao.pk is None]
        known = [plan.source for plan in plans if plan.source.acordao.pk is not None]
        indexed = {each.offered["ementa"]: each.indexed for each in batch if each.record.is_decision}
        save(edits, Action.IMPORT, self.user, self.name, indexed)
        for source in new:
            source.acordao_id = source.acordao.pk
        insert(new)
        update(known, ["row", "digests", "id_key", "fingerprint"])
        reason = HoldReason.DUPLICATE.value
        insert([Hold(acordao_id=plan.source.pk, twin=plan.twin, reason=reason) for plan in plans if plan.twin])

    def _impose_secrecy(self, outcomes: Sequence[Outcome]) -> None:
        """A new secret decision has sealed all that its row says. Any other row may say more than was stored."""
        orders = [
            (outcome, order)
            for outcome in outcomes
            if outcome.record.values.get("secret") and outcome.result != Result.ADDED and (order := _order(outcome))
        ]
        imposed = impose([order for _outcome, order in orders], self.user, self.name) if orders else {}
        for outcome, order in orders:
            if outcome.record.only_seals:
                _report_seal(outcome, imposed[order])
        for outcome in outcomes:
            if outcome.record.only_seals and outcome.result == Result.REJECTED:
                outcome.record.rejection = _(
                    "it is under secrecy, but has no id, process number or ementa to seal it by"
                )

    def _report_hidden(self, outcomes: Sequence[Outcome], start: int) -> None:
        """Seals act inside the write, so what they did is read back."""
        own = {outcome.acordao.pk for outcome in outcomes if outcome.acordao}
        steps = Revision.objects.filter(pk__gt=start, action=Action.SEAL)
        hidden = Acordao.objects.only("secret", "withdrawn", "held").in_bulk(
            list(steps.values_list("acordao", flat=True))
        )
        self.others_hidden += len(hidden.keys() - own)
        holds = open_holds().filter(acordao__any=own).select_related("twin").order_by("-pk")
        reasons = {hold.acordao_id: _why_held(hold) for hold in holds}
        for outcome in outcomes:
            acordao = outcome.acordao
            if acordao is None:
                continue
            if now := hidden.get(acordao.pk):
                acordao.secret = now.secret
                acordao.held = now.held
                if now.secret and not outcome.record.values.get("secret"):
                    outcome.record.notes.append(_("a seal covers it, so it is under secrecy"))
            outcome.held_because = reasons.get(acordao.pk, "")
            if outcome.held_because and outcome.result == Result.ADDED:
                outcome.result = Result.HELD


def _differences(prepared: Prepared, source: Source, repeated: bool) -> tuple[dict[str, Any], list[str]]:
    """The fields that a row changes, and the names of those that it differs in and may not change."""
    acordao = source.acordao
    changes = {}
    conflicts = []
    for name, value in prepared.offered.items():
        # A file may always impose secrecy, and never lift it.
        imposes = name == "secret" and value
        seen = source.digests.get(name) == prepared.digests[name] and not (imposes and acordao.pk)
        if seen or _already_so(acordao, name, value):
            continue
        protected = name == "secret" or name in acordao.edited_fields or (repeated and name in source.digests)
        if protected and not imposes:
            conflicts.append(name)
        else:
            changes[name] = value
    return changes, conflicts


def _new_cells(row: dict[str, Any], source: Source, repeated: bool) -> dict[str, Any]:
    stored = source.row
    return {name: cell for name, cell in row.items() if name not in stored or (not repeated and stored[name] != cell)}


def _why_held(hold: Hold) -> str:
    """It names a twin, but nothing of a hidden one: this goes into the API's answers too."""
    twin = hold.twin
    named = twin and not twin.hidden and (twin.processo or twin.source_id)
    return f"{hold} ({twin})" if named else str(hold)


def _report_seal(outcome: Outcome, imposed: Imposed) -> None:
    outcome.acordao = next(iter(imposed.reached), None)
    outcome.result = Result.SEALED if imposed.is_news else Result.UNCHANGED
    if not imposed.reached:
        outcome.record.notes.append(_("no decision matches yet, so the seal waits for one"))
    elif len(imposed.reached) > 1:
        outcome.record.notes.append(_("it may mean any of %d decisions, which are all hidden") % len(imposed.reached))


def _edit(plan: Plan, verbetes: dict[str, list[int]]) -> Edit:
    acordao = plan.source.acordao
    values = dict(plan.changes)
    if "ementa" in values and acordao.body_start:
        values["body_start"] = body_start(values["ementa"], acordao)
    if "header" in values:
        values["header"] = spellings.header_of(values["header"], verbetes)
        values["provenance"] = (Provenance.EMENTA if plan.body_start else Provenance.IMPORTED).value
        if plan.body_start:
            values["body_start"] = plan.body_start
    if plan.twin:
        values["held"] = True
    if not acordao.pk:
        return Edit(acordao, values, {"added": True})
    return Edit(acordao, values, {"cells": plan.former_cells} if plan.former_cells else {})


def _order(outcome: Outcome) -> Order | None:
    record = outcome.record
    marks = Marks.of(record.values)
    decision = outcome.acordao.uuid if outcome.acordao else record.uuid
    if not (decision or marks.ids or marks.numbers or marks.ementas):
        return None
    return Order(marks, decision, title_of(record.values))
