"""CSV and its relatives: text with semicolons, commas, tabs or bars between the cells."""

import csv
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import NamedTuple

from django.utils.translation import gettext as _

from verbetacao.core.errors import UserError
from verbetacao.core.spreadsheets import without_formula_guard
from verbetacao.core.tables.grids import HEADER_WITHIN_ROWS, NumberedCells, rows_under_header
from verbetacao.core.tables.opening import MAX_ROW, OpenFile
from verbetacao.core.tables.rows import HeaderScore, Row, WantedTable

DELIMITERS = ";,\t|"
NO_DELIMITER = "\0"  # `OpenFile.lines` never gives this character


class _Fit(NamedTuple):
    """How good a header a delimiter makes. Between equal scores, the one that makes more columns is better."""

    header_score: int
    columns: int


def read(file: OpenFile, wanted: WantedTable) -> Iterator[Row]:
    csv.field_size_limit(MAX_ROW)
    lines = file.lines()
    top = list(islice(lines, HEADER_WITHIN_ROWS))
    delimiter = _choose_delimiter(top, wanted.header_score)
    grid = _split_into_cells(chain(top, lines), delimiter)
    return rows_under_header(grid, wanted.header_score)


def _choose_delimiter(top: list[str], header_score: HeaderScore) -> str:
    fits = {delimiter: _fit(delimiter, top, header_score) for delimiter in DELIMITERS}
    best = max(fits, key=fits.__getitem__)
    if fits[best] == _Fit(header_score=1, columns=1):
        return NO_DELIMITER  # the file has one column, whose commas and semicolons are text
    return best


def _fit(delimiter: str, top: list[str], header_score: HeaderScore) -> _Fit:
    rows = [next(csv.reader([line.rstrip("\r\n")], delimiter=delimiter), []) for line in top]
    best = max(_Fit(header_score(row), len(row)) for row in rows)
    if best.header_score:
        return best
    # With no header in sight, the first row's names are the ones that the user will be shown.
    return _Fit(header_score=0, columns=len(rows[0]))


def _split_into_cells(lines: Iterable[str], delimiter: str) -> Iterator[NumberedCells]:
    reader = csv.reader(lines, delimiter=delimiter, strict=True, skipinitialspace=True)
    first_line = 1  # of the row, whose quoted cells may span several
    try:
        for cells in reader:
            yield first_line, list(map(without_formula_guard, cells))
            first_line = reader.line_num + 1
    except csv.Error as error:
        message = _("The row that starts at line %d has a quotation mark that is not closed or not doubled.")
        raise UserError(message % first_line) from error
