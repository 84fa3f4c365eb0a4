"""What a caller says about the table that it wants, and the rows that it gets from every kind of file."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from verbetacao.core.errors import UserError

# How many of these names are columns that the caller wants. Zero means that they are not the table's header.
HeaderScore = Callable[[Sequence[str]], int]

MOST_NAMES_SHOWN = 30
LONGEST_NAME_SHOWN = 40


@dataclass(frozen=True)
class WantedTable:
    """All that the formats know of what the rows are about."""

    header_score: HeaderScore
    # In a JSON document: whether a key of the object around a list of records applies to each of those records.
    is_inherited: Callable[[str], bool] = lambda name: False
    # In a JSON document: whether an outer key and its value must be kept although the record has the same key.
    survives_overriding: Callable[[str, Any], bool] = lambda name, value: False


@dataclass(frozen=True, slots=True)
class Row:
    line: int
    cells: dict[str, Any]  # by column name
    problem: str = ""  # why the row could not be read, in which case it has no cells


class NoHeaderError(UserError):
    """No row names the columns that the caller needs. The message lists the names that were found instead."""

    def __init__(self, found_names: Sequence[str]) -> None:
        shown = [name[:LONGEST_NAME_SHOWN] for name in found_names[:MOST_NAMES_SHOWN] if name]
        super().__init__(", ".join(shown))
        self.names = list(found_names)
