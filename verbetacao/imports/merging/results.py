"""What became of each row of a file."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import StrEnum

from django.utils.translation import gettext as _

from verbetacao.corpus.models import Acordao
from verbetacao.imports.reading.columns import FIELDS
from verbetacao.imports.reading.records import Record
from verbetacao.imports.report import ImportReport, Problem, ProblemKind

MOST_PROBLEMS = 10_000
LONGEST_REPORTED_ID = 100


class RowEffect(StrEnum):
    """Each is also the name of a count in `ImportReport`."""

    ADDED = "added"
    UPDATED = "updated"
    UNCHANGED = "unchanged"
    REJECTED = "rejected"
    HELD = "held"  # added, but hidden until an admin has settled it
    SEALED = "sealed"  # it brought a seal and no decision


@dataclass
class RowResult:
    record: Record
    effect: RowEffect
    acordao: Acordao | None = None
    conflicts: list[str] = field(default_factory=list)  # fields left as they were
    held_because: str = ""

    def problems(self) -> list[Problem]:
        messages: list[tuple[ProblemKind, str]] = []
        if self.effect == RowEffect.REJECTED and self.record.rejection:
            messages.append(("rejected", self.record.rejection))
        if self.held_because:
            messages.append(("held", self.held_because))
        if self.conflicts:
            names = ", ".join(str(FIELDS[name]) for name in self.conflicts)
            messages.append(("conflict", _("differs from what the site has, which was kept: %s") % names))
        for note in self.record.notes:
            messages.append(("note", note))
        source_id = self.record.fields.get("source_id", "")[:LONGEST_REPORTED_ID]
        return [Problem(self.record.line, source_id, kind, message) for kind, message in messages]


def add_to_report(report: ImportReport, results: Iterable[RowResult]) -> None:
    for result in results:
        setattr(report, result.effect, getattr(report, result.effect) + 1)
        if result.conflicts:
            report.conflicts += 1
        if len(report.problems) < MOST_PROBLEMS:
            report.problems += result.problems()
