"""The kinds of file that decisions are exported as."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import chain, islice
from tempfile import TemporaryFile
from typing import NamedTuple

import orjson
from django.utils.translation import gettext as _

from verbetacao.catalog.export import ExportedDecision
from verbetacao.core.errors import UserError
from verbetacao.core.spreadsheets import csv_file, csv_lines

KOLLEMATA_COLUMNS = ("id", "tribunal", "orgao", "processo", "data", "relator", "verbetacao", "ementa", "url")
COLUMNS = (*KOLLEMATA_COLUMNS, "verbetes", "groups", "categories", "status", "provenance", "uuid")
LONGEST_XLSX_CELL = 32_767
MOST_XLSX_ROWS = 1_048_575
DECISIONS_A_CHUNK = 500
BYTES_A_CHUNK = 2**20


class Format(NamedTuple):
    write: Callable[[Iterable[ExportedDecision], list[str]], Iterator[bytes]]  # given the extra columns' names too
    content_type: str


def as_jsonl(items: Iterable[ExportedDecision], extra_columns: list[str]) -> Iterator[bytes]:
    for chunk in _chunks(items):
        yield b"".join(orjson.dumps(item, option=orjson.OPT_APPEND_NEWLINE) for item in chunk)


def as_csv(items: Iterable[ExportedDecision], extra_columns: list[str]) -> Iterator[bytes]:
    yield csv_file([_titles(extra_columns)])
    for chunk in _chunks(items):
        yield csv_lines(map(_cells, chunk))


def as_xlsx(items: Iterable[ExportedDecision], extra_columns: list[str]) -> Iterator[bytes]:
    import xlsxwriter

    with TemporaryFile() as file:
        with xlsxwriter.Workbook(file, {"constant_memory": True, "use_zip64": True}) as book:
            sheet = book.add_worksheet("acordaos")
            sheet.freeze_panes(1, 0)
            sheet.set_column(0, len(COLUMNS), width=18)
            sheet.set_column(COLUMNS.index("verbetacao"), COLUMNS.index("ementa"), width=70)
            rows = chain([_titles(extra_columns)], map(_cells, items))
            for row_number, cells in enumerate(rows):
                _require_fit(row_number, cells)
                for column_number, cell in enumerate(cells):
                    if cell:
                        sheet.write_string(row_number, column_number, cell)
        file.seek(0)
        while chunk := file.read(BYTES_A_CHUNK):
            yield chunk


FORMATS = {
    "csv": Format(as_csv, "text/csv; charset=utf-8"),
    "jsonl": Format(as_jsonl, "application/jsonl"),
    "xlsx": Format(as_xlsx, "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"),
}


def _require_fit(row_number: int, cells: list[str]) -> None:
    if row_number > MOST_XLSX_ROWS or max(map(len, cells)) > LONGEST_XLSX_CELL:
        name = cells[COLUMNS.index("id")] or cells[COLUMNS.index("processo")]
        raise UserError(_("Decision %s does not fit in a spreadsheet. Export as CSV or JSON Lines.") % name)


def _chunks(items: Iterable[ExportedDecision]) -> Iterator[list[ExportedDecision]]:
    remaining = iter(items)
    while chunk := list(islice(remaining, DECISIONS_A_CHUNK)):
        yield chunk


def _titles(extra_columns: list[str]) -> list[str]:
    return [*COLUMNS, *(f"extra_{name}" if name in COLUMNS else name for name in extra_columns)]


def _cells(item: ExportedDecision) -> list[str]:
    by_name: Mapping[str, object] = item
    values = [*(by_name[name] for name in COLUMNS), *item["extra"].values()]
    return [value if isinstance(value, str) else _as_text(value) for value in values]


def _as_text(value: object) -> str:
    return "" if value is None else orjson.dumps(value).decode()
