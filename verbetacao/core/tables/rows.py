"""What every kind of file is read into."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from verbetacao.core.errors import UserError

# How many of these names are columns that the reader wants; zero if the row is not the table's header.
HeaderScore = Callable[[Sequence[str]], int]


@dataclass(frozen=True, slots=True)
class Row:
    line: int
    cells: dict[str, Any]
    problem: str = ""


class NoHeaderError(UserError):
    """No row names the columns that the reader needs."""

    def __init__(self, first_row: Sequence[str]) -> None:
        super().__init__(", ".join(name[:40] for name in first_row[:30] if name))
