"""Rows from CSV, JSON, JSON Lines and spreadsheets, gzipped or not, whatever the file is called."""

import gzip
import re
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import IO

from django.utils.translation import gettext as _

from verbetacao.core.errors import UserError
from verbetacao.core.tables.formats.delimited import DELIMITERS, delimited_rows, workbook_rows
from verbetacao.core.tables.json_rows import as_row, document_rows, parsed
from verbetacao.core.tables.opening import SAMPLE, decoded, text_lines, unpacked_file
from verbetacao.core.tables.rows import HeaderScore, Row
from verbetacao.core.tables.formats.workbook import cell_value, read_sheets

WORKBOOK_MARKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


def read(path: Path, score: HeaderScore) -> Iterator[Row]:
    """Every row that has a value. Raises UserError if the file as a whole cannot be read."""
    if not path.is_file():
        raise UserError(_("There is no file at %s.") % path)
    try:
        with unpacked_file(path) as file:
            head = file.read(8)
            file.seek(0)
            rows = workbook_rows(file, score) if head.startswith(WORKBOOK_MARKS) else _text(file, score)
            yield from (
                row for row in rows if row.problem or any(value not in ("", None) for value in row.cells.values())
            )
    except (gzip.BadGzipFile, EOFError, zlib.error, zipfile.BadZipFile) as error:
        raise UserError(_("The compressed file is damaged or incomplete.")) from error
    except UnicodeError as error:
        raise UserError(_("The file mixes text encodings. Save it as UTF-8.")) from error


def as_lines(path: Path) -> list[str]:
    """A file that `read` found no header in, as a list. A row of several cells comes with tabs between them."""
    with unpacked_file(path) as file:
        if file.read(8).startswith(WORKBOOK_MARKS):
            file.seek(0)
            return ["\t".join(str(cell_value(cell)) for cell in row if cell != "") for row in read_sheets(file)[0].rows]
        file.seek(0)
        return [
            re.sub(r'^"(.*)"$', lambda quoted: quoted[1].replace('""', '"'), line.strip().rstrip(DELIMITERS))
            for line in text_lines(decoded(file))
        ]


def _text(file: IO[bytes], score: HeaderScore) -> Iterator[Row]:
    text = decoded(file)
    opening = text.read(SAMPLE).lstrip()
    text.seek(0)
    if not opening:
        raise UserError(_("The file is empty."))
    lines = [line.strip() for line in re.split(r"[\r\n]+", opening, maxsplit=5)[:5] if line.strip()]
    records = [record for record in map(parsed, lines) if isinstance(record, dict)]
    # In JSON Lines a record fills a line; an object that only wraps a list of records is a JSON document.
    is_document = re.match(r'\[\s*[\[{\]"]|\{\s*[\r\n]', opening) or lines[0].endswith("[")
    if not is_document and (len(records) > 1 or any(score(list(record)) for record in records)):
        return (as_row(number, parsed(line)) for number, line in enumerate(text_lines(text), 1) if line.strip())
    return (
        document_rows(text, score)
        if re.match(r'\{\s*"|\[\s*[\[{\]"]', opening)
        else delimited_rows(text_lines(text), score)
    )
