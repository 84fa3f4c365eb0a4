"""What an import did, as its job keeps it."""

from dataclasses import dataclass, field
from typing import Literal

ProblemKind = Literal["rejected", "held", "conflict", "note"]


@dataclass(frozen=True)
class Problem:
    line: int
    id: str  # the source's
    kind: ProblemKind
    message: str


@dataclass
class ImportReport:
    # Rows, by their `RowEffect`.
    added: int = 0
    updated: int = 0
    unchanged: int = 0
    rejected: int = 0
    held: int = 0
    sealed: int = 0

    conflicts: int = 0  # rows that differ from the site in something that they may not change
    others_hidden: int = 0  # decisions from before, which the file's seals reached
    problems: list[Problem] = field(default_factory=list)
    secrecy_names: list[str] = field(default_factory=list)  # the columns and nested keys that secrecy was read from
    secret_rows: int = 0
    headers_in_ementas: bool = False  # the ementas seem to open with headers, which were not asked for

    @property
    def imported_any(self) -> bool:
        return any((self.added, self.updated, self.unchanged, self.held, self.sealed))
