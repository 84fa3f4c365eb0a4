"""Rows from delimited text and spreadsheets, under whichever early row is the header."""

import csv
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import IO, Any

from django.utils.translation import gettext as _

from verbetacao.core.errors import UserError
from verbetacao.core.spreadsheets import unescaped
from verbetacao.core.tables.opening import MAX_ROW
from verbetacao.core.tables.rows import HeaderScore, NoHeaderError, Row
from verbetacao.core.tables.formats.workbook import cell_value, read_sheets

TITLE_ROWS = 50
DELIMITERS = ";,\t|"


def delimited_rows(lines: Iterator[str], score: HeaderScore) -> Iterator[Row]:
    csv.field_size_limit(MAX_ROW)
    top = list(islice(lines, TITLE_ROWS))

    def fitness(delimiter: str) -> tuple[int, int]:
        rows = [next(csv.reader([line.rstrip("\r\n")], delimiter=delimiter), []) for line in top]
        return max((score(row), len(row)) if score(row) else (0, len(rows[0])) for row in rows)

    delimiter = max(DELIMITERS, key=fitness)
    if fitness(delimiter) == (1, 1):
        delimiter = "\0"  # one column, whose commas and semicolons are text
    reader = csv.reader(chain(top, lines), delimiter=delimiter, strict=True, skipinitialspace=True)

    def numbered() -> Iterator[tuple[int, Sequence[Any]]]:
        line = 1
        try:
            for cells in reader:
                yield line, list(map(unescaped, cells))
                line = reader.line_num + 1
        except csv.Error as error:
            raise UserError(
                _("The row that starts at line %d has a quotation mark that is not closed or not doubled.") % line
            ) from error

    return _under_header(numbered(), score)


def workbook_rows(file: IO[bytes], score: HeaderScore) -> Iterator[Row]:
    sheets = read_sheets(file)
    scored = [(sheet, [score(list(map(str, row))) for row in sheet.rows[:TITLE_ROWS]]) for sheet in sheets]
    tables = [(sheet, scores) for sheet, scores in scored if any(scores)]
    for sheet, scores in tables:
        sheet.fill_spans(below=scores.index(max(scores)))
    for sheet, _scores in tables or scored[:1]:
        yield from _under_header(enumerate(sheet.rows, 1), score)


def _under_header(rows: Iterable[tuple[int, Sequence[Any]]], score: HeaderScore) -> Iterator[Row]:
    rows = iter(rows)
    top = list(islice(rows, TITLE_ROWS))
    names = [[str(cell).strip() for cell in cells] for _, cells in top]
    scores = [score(row) for row in names]
    if not any(scores):
        raise NoHeaderError(max(names[:5], key=lambda row: sum(map(bool, row)), default=[]))
    place = scores.index(max(scores))
    header = names[place]
    columns = [
        name if name and name not in header[:number] else f"{name} ({number + 1})".strip()
        for number, name in enumerate(header)
    ]
    for line, cells in chain(top[place + 1 :], rows):
        if any(cells[len(columns) :]):
            yield Row(line, {}, _("more cells than columns: a text that holds the separator needs quotation marks"))
        elif list(cells) != header:  # files that were joined repeat it
            yield Row(line, {name: cell_value(cell) for name, cell in zip(columns, cells, strict=False)})
