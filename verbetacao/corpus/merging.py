"""Bring records into the corpus: add the new, update the changed, and leave people's work alone."""

import zlib
from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any

from django.utils.translation import gettext as _

from verbetacao.accounts.models import User
from verbetacao.corpus import spellings
from verbetacao.corpus.corrections import body_start
from verbetacao.corpus.identity import Matcher, keys
from verbetacao.corpus.models import Acordao, Action, Preferences, Provenance, Source, tidy
from verbetacao.corpus.reading.columns import FIELDS
from verbetacao.corpus.reading.records import Record
from verbetacao.corpus.writes import Edit, announce, save, writing
from verbetacao.database import insert, update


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

    @property
    def conflict(self) -> str:
        return (
            _("differs from what the site has, which was kept: %s")
            % ", ".join(str(FIELDS[name]) for name in self.conflicts)
            if self.conflicts
            else ""
        )


def _offered(record: Record) -> dict[str, Any]:
    """What the record says. It has no word on a field that it lacks or leaves empty."""
    offered = {name: value for name, value in record.values.items() if name in FIELDS}
    return offered | {"header": record.groups} if record.groups else offered


def _digests(offered: dict[str, Any]) -> dict[str, int]:
    return {name: zlib.crc32(str(value).encode()) for name, value in offered.items()}


def _already_so(acordao: Acordao, name: str, value: Any) -> bool:
    if name != "header":
        return bool(getattr(acordao, name) == value)
    labels = [label for group in value for label in group]
    known = spellings.find(labels)
    return len(known) == len(set(labels)) and [entry[:2] for entry in spellings.header_of(value, known)] == [
        entry[:2] for entry in tidy(acordao.entries)
    ]


@dataclass
class Merger:
    """Merges the records of one file."""

    user: User | None = None
    batch: str = ""
    dry_run: bool = False
    matcher: Matcher = field(default_factory=Matcher)

    def merge(self, records: Sequence[Record]) -> list[Outcome]:
        """In one transaction."""
        their_keys = {id(record): keys(record.values) for record in records if not record.rejection}
        with nullcontext() if self.dry_run else writing():
            self.matcher.load([record for record in records if not record.rejection], list(their_keys.values()))
            # By the identity of the source's object, since a new one has no id yet.
            plans: dict[int, tuple[Source, dict[str, Any], Record]] = {}
            outcomes = [
                Outcome(record, Result.REJECTED)
                if record.rejection
                else self._plan(record, *their_keys[id(record)], plans)
                for record in records
            ]
            if self.dry_run:
                self.matcher.unsaved += [source for source, _, _ in plans.values() if not source.acordao.pk]
            else:
                self._apply(list(plans.values()))
        self.matcher.claimed.update(
            outcome.acordao.pk for outcome in outcomes if outcome.acordao and outcome.acordao.pk
        )
        return outcomes

    def _plan(
        self, record: Record, id_key: int | None, content: int, plans: dict[int, tuple[Source, dict[str, Any], Record]]
    ) -> Outcome:
        offered = _offered(record)
        digests = _digests(offered)
        source = self.matcher.match(record, id_key, content)
        if source is None:
            source = Source(acordao=Acordao(), row=record.row, digests=digests, id_key=id_key, fingerprint=content)
            self.matcher.add(source)
            plans[id(source)] = source, offered, record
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
        fresh_cells = not repeated and not record.row.items() <= source.row.items() and "groups" not in record.row
        if changes or fresh_cells:
            source.digests |= {name: digests[name] for name in changes}
            source.row = record.row | source.row if repeated else source.row | record.row
            if not repeated:
                source.id_key, source.fingerprint = id_key or source.id_key, content
            plans[id(source)] = source, (plans[id(source)][1] if id(source) in plans else {}) | changes, record
        return Outcome(record, Result.UPDATED if changes else Result.UNCHANGED, acordao, conflicts)

    def _apply(self, plans: list[tuple[Source, dict[str, Any], Record]]) -> None:
        verbetes = spellings.resolve(
            label for _, changes, _ in plans for group in changes.get("header", ()) for label in group
        )
        edits = []
        for source, changes, record in plans:
            values = dict(changes)
            if "ementa" in values and source.acordao.body_start:
                values["body_start"] = body_start(values["ementa"], source.acordao)
            if "header" in values:
                cut = record.values.get("body_start", 0)
                values["header"] = spellings.header_of(values["header"], verbetes)
                values["provenance"] = (Provenance.EMENTA if cut else Provenance.IMPORTED).value
                if cut:
                    values["body_start"] = cut
            edits.append(Edit(source.acordao, values))
        new = [source for source, _, _ in plans if source.acordao.pk is None]
        known = [source for source, _, _ in plans if source.acordao.pk is not None]
        save(edits, Action.IMPORT, self.user, self.batch)
        for source in new:
            source.acordao_id = source.acordao.pk
        insert(new)
        if known and Preferences.load().exported_columns:
            announce(Acordao.objects.filter(pk__any=[source.pk for source in known]))
        update(known, ["row", "digests", "id_key", "fingerprint"])
