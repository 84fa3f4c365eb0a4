"""What became of a file's rows, for the report."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any

from django.utils.translation import gettext as _

from verbetacao.corpus.models import Acordao
from verbetacao.imports.reading.columns import FIELDS
from verbetacao.imports.reading.records import Record

MAX_REPORTED = 10_000


class Result(StrEnum):
    ADDED = "added"
    UPDATED = "updated"
    UNCHANGED = "unchanged"
    REJECTED = "rejected"
    HELD = "held"  # added, but hidden until an admin has settled it
    SEALED = "sealed"  # it brought a seal and no decision


@dataclass
class Outcome:
    record: Record
    result: Result
    acordao: Acordao | None = None
    conflicts: list[str] = field(default_factory=list)  # fields left as they were
    held_because: str = ""

    @property
    def conflict(self) -> str:
        if not self.conflicts:
            return ""
        names = ", ".join(str(FIELDS[name]) for name in self.conflicts)
        return _("differs from what the site has, which was kept: %s") % names

    def problems(self) -> Iterator[dict[str, Any]]:
        record = self.record
        rejection = record.rejection if self.result == Result.REJECTED else ""
        found = [("rejected", rejection), ("held", self.held_because), ("conflict", self.conflict)]
        found += [("note", note) for note in record.notes]
        for kind, message in found:
            if message:
                source_id = record.values.get("source_id", "")[:100]
                yield {"line": record.line, "id": source_id, "kind": kind, "message": message}


@dataclass
class Tally:
    counts: Counter[str] = field(default_factory=lambda: Counter(dict.fromkeys([*Result, "conflicts"], 0)))
    problems: list[dict[str, Any]] = field(default_factory=list)

    def add(self, outcomes: Iterable[Outcome]) -> None:
        for outcome in outcomes:
            self.counts[outcome.result] += 1
            self.counts["conflicts"] += bool(outcome.conflicts)
            if len(self.problems) < MAX_REPORTED:
                self.problems.extend(outcome.problems())
