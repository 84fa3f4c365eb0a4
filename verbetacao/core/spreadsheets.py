"""Tables written for people who will open them in a spreadsheet."""

import codecs
import csv
import io
import re
from collections.abc import Iterable

from django.http import HttpResponse

from verbetacao.core.web import attachment

# What a spreadsheet would run. Apostrophes before it match too, so that guarding can always be undone.
_FORMULA = re.compile(r"'*[-+=@\t\r]")


def csv_lines(rows: Iterable[Iterable[object]]) -> bytes:
    """Kollemata's dialect. An apostrophe keeps a spreadsheet from running a cell as a formula; import removes it."""
    text = io.StringIO()
    writer = csv.writer(text, delimiter=";")
    for row in rows:
        writer.writerow([f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell for cell in row])
    return text.getvalue().encode()


def csv_file(rows: Iterable[Iterable[object]]) -> bytes:
    """A file's start. Without the byte-order mark, a spreadsheet misreads the accents."""
    return codecs.BOM_UTF8 + csv_lines(rows)


def without_formula_guard(cell: str) -> str:
    """Takes off the apostrophe that `csv_lines` adds."""
    return cell[1:] if cell[:1] == "'" and _FORMULA.match(cell) else cell


def csv_response(name: str, rows: Iterable[Iterable[object]]) -> HttpResponse:
    return attachment(name, csv_file(rows), "text/csv; charset=utf-8")
