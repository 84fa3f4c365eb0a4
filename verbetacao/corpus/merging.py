"""Bring records into the corpus: add the new, update the changed, and leave people's work alone."""

from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any

from django.utils.translation import gettext as _

from verbetacao.accounts.models import User
from verbetacao.bulk import insert, update
from verbetacao.corpus import spellings
from verbetacao.corpus.batches import Prepared
from verbetacao.corpus.corrections import body_start
from verbetacao.corpus.identity import Matcher
from verbetacao.corpus.models import Acordao, Action, Provenance, Source, tidy
from verbetacao.corpus.reading.columns import FIELDS
from verbetacao.corpus.reading.records import Record
from verbetacao.corpus.writes import Edit, save, writing


class Result(StrEnum):
    ADDED = "added"
    UPDATED = "updated"
    UNCHANGED = "unchanged"
    REJECTED = "rejected"


@dataclass
class Outcome:
    record: Record
    result: Result
    acordao: Acordao | None = None
    conflicts: list[str] = field(default_factory=list)  # fields left as they were
    secret: Acordao | None = None  # one that it says is under secrecy, though its row may have been rejected
    sealed: bool = False  # that was news

    @property
    def conflict(self) -> str:
        return (
            _("differs from what the site has, which was kept: %s")
            % ", ".join(str(FIELDS[name]) for name in self.conflicts)
            if self.conflicts
            else ""
        )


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


Plans = dict[int, Plan]  # by the identity of the source's object, since a new one has no id yet


def _seal(source: Source, outcome: Outcome, plans: Plans) -> None:
    outcome.secret = source.acordao
    if source.acordao.secret or (id(source) in plans and plans[id(source)].changes.get("secret")):
        return
    plans.setdefault(id(source), Plan(source)).changes["secret"] = outcome.sealed = True
    if source.acordao is not outcome.acordao:
        outcome.record.notes.append(_("the decision that the site has under this id was put under secrecy"))


@dataclass
class Merger:
    """Merges the records of one file."""

    user: User | None = None
    name: str = ""  # under which the history files its revisions
    dry_run: bool = False
    matcher: Matcher = field(default_factory=Matcher)

    def merge(self, batch: Sequence[Prepared]) -> list[Outcome]:
        """In one transaction."""
        with nullcontext() if self.dry_run else writing():
            self.matcher.load([each.record for each in batch], [each.keys for each in batch])
            plans: Plans = {}
            outcomes = [
                Outcome(each.record, Result.REJECTED) if each.record.rejection else self._plan(each, plans)
                for each in batch
            ]
            for outcome, each in zip(outcomes, batch, strict=True):
                for source in self.matcher.to_seal(each.record, each.keys.id):
                    _seal(source, outcome, plans)
            if self.dry_run:
                self.matcher.unsaved += [plan.source for plan in plans.values() if not plan.source.acordao.pk]
            else:
                self._apply(list(plans.values()), batch)
        self.matcher.claimed.update(
            outcome.acordao.pk for outcome in outcomes if outcome.acordao and outcome.acordao.pk
        )
        return outcomes

    def _plan(self, prepared: Prepared, plans: Plans) -> Outcome:
        record, (id_key, content), offered, digests, _indexed = prepared
        source = self.matcher.match(record, id_key, content)
        if source is None:
            source = Source(row=record.row, digests=digests, id_key=id_key, fingerprint=content)
            # Assigning would link them both ways, and leave every batch to the slow collector of cycles.
            Source.acordao.field.set_cached_value(source, Acordao(processo=offered.get("processo", "")))
            self.matcher.add(source)
            plans[id(source)] = Plan(source, dict(offered), record.values.get("body_start", 0))
            return Outcome(record, Result.ADDED, source.acordao)

        acordao = source.acordao
        repeated = not acordao.pk or acordao.pk in self.matcher.claimed
        if acordao.pk:
            self.matcher.claimed.add(acordao.pk)
        changes, conflicts = {}, []
        for name, value in offered.items():
            if source.digests.get(name) == digests[name] or _already_so(acordao, name, value):
                continue
            # A file may always impose secrecy, and never lift it. Of two rows for one decision, the first stands.
            protected = name in acordao.edited_fields or (repeated and name in source.digests)
            if (not value) if name == "secret" else protected:
                conflicts.append(name)
            else:
                changes[name] = value
        # Our own export is no source: what the court sent stays as it was, and so does what identifies it.
        from_source = "groups" not in record.row
        cells = {
            name: cell
            for name, cell in record.row.items()
            if from_source and (name not in source.row or (not repeated and source.row[name] != cell))
        }
        if changes or cells:
            plan = plans.setdefault(id(source), Plan(source))
            plan.changes |= changes
            plan.body_start = record.values.get("body_start", 0) if "header" in changes else plan.body_start
            plan.former_cells = {name: source.row.get(name) for name in cells} | plan.former_cells
            source.digests |= {name: digests[name] for name in changes}
            source.row = source.row | cells
            source.id_key = source.id_key or id_key
            source.fingerprint = content if from_source and not repeated else source.fingerprint
        return Outcome(record, Result.UPDATED if changes else Result.UNCHANGED, acordao, conflicts)

    def _apply(self, plans: list[Plan], batch: Sequence[Prepared]) -> None:
        verbetes = spellings.resolve(
            label for plan in plans for group in plan.changes.get("header", ()) for label in group
        )
        edits = []
        for plan in plans:
            acordao, values = plan.source.acordao, dict(plan.changes)
            if "ementa" in values and acordao.body_start:
                values["body_start"] = body_start(values["ementa"], acordao)
            if "header" in values:
                values["header"] = spellings.header_of(values["header"], verbetes)
                values["provenance"] = (Provenance.EMENTA if plan.body_start else Provenance.IMPORTED).value
                if plan.body_start:
                    values["body_start"] = plan.body_start
            details = ({"cells": plan.former_cells} if plan.former_cells else {}) if acordao.pk else {"added": True}
            edits.append(Edit(acordao, values, details))
        new = [plan.source for plan in plans if plan.source.acordao.pk is None]
        known = [plan.source for plan in plans if plan.source.acordao.pk is not None]
        indexed = {each.offered.get("ementa", ""): each.indexed for each in batch}
        save(edits, Action.IMPORT, self.user, self.name, indexed)
        for source in new:
            source.acordao_id = source.acordao.pk
        insert(new)
        update(known, ["row", "digests", "id_key", "fingerprint"])
