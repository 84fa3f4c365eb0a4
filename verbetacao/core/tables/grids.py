"""Rows from a grid of cells, as delimited text and spreadsheets are, under whichever early row is the header."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import Any

from django.utils.translation import gettext as _

from verbetacao.core.tables.cells import plain_value
from verbetacao.core.tables.rows import HeaderScore, NoHeaderError, Row

HEADER_WITHIN_ROWS = 50  # titles and notes may come above it
LIKELY_HEADER_ROWS = 5  # where no header is recognised, the fullest of these is shown to the user

NumberedCells = tuple[int, Sequence[Any]]  # a line's number and its cells


def rows_under_header(grid: Iterable[NumberedCells], header_score: HeaderScore) -> Iterator[Row]:
    remaining = iter(grid)
    top = list(islice(remaining, HEADER_WITHIN_ROWS))
    candidates = [[str(cell).strip() for cell in cells] for _line, cells in top]
    scores = [header_score(names) for names in candidates]
    if not any(scores):
        raise NoHeaderError(max(candidates[:LIKELY_HEADER_ROWS], key=count_filled, default=[]))
    header_index = scores.index(max(scores))
    header = candidates[header_index]
    columns = _distinct_names(header)
    for line, cells in chain(top[header_index + 1 :], remaining):
        if any(cells[len(columns) :]):
            yield Row(line, {}, _("more cells than columns: a text that holds the separator needs quotation marks"))
        elif list(cells) != header:  # files that were joined repeat it
            yield Row(line, {name: plain_value(cell) for name, cell in zip(columns, cells, strict=False)})


def count_filled(names: Sequence[str]) -> int:
    return sum(map(bool, names))


def _distinct_names(header: list[str]) -> list[str]:
    """A blank or repeated name gets its column's number."""
    names = []
    for index, name in enumerate(header):
        if name and name not in header[:index]:
            names.append(name)
        else:
            names.append(f"{name} ({index + 1})".strip())
    return names
