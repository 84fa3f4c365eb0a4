"""Read a file of any format that `formats` lists, gzipped or not, whatever the file is called."""

import gzip
import re
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path

from django.utils.translation import gettext as _

from verbetacao.core.errors import UserError
from verbetacao.core.tables.cells import plain_value
from verbetacao.core.tables.formats import FORMATS, workbook
from verbetacao.core.tables.formats.delimited import DELIMITERS
from verbetacao.core.tables.opening import OpenFile, open_unpacked
from verbetacao.core.tables.rows import Row, WantedTable

_QUOTED = re.compile(r'"(.*)"')


def read_rows(path: Path, wanted: WantedTable) -> Iterator[Row]:
    """Every row that has a value or a problem. Raises UserError if the file as a whole cannot be read."""
    if not path.is_file():
        raise UserError(_("There is no file at %s.") % path)
    try:
        with open_unpacked(path) as file:
            for row in _rows_in_its_format(file, wanted):
                if row.problem or any(value not in ("", None) for value in row.cells.values()):
                    yield row
    except (gzip.BadGzipFile, EOFError, zlib.error, zipfile.BadZipFile) as error:
        raise UserError(_("The compressed file is damaged or incomplete.")) from error
    except UnicodeError as error:
        raise UserError(_("The file mixes text encodings. Save it as UTF-8.")) from error


def _rows_in_its_format(file: OpenFile, wanted: WantedTable) -> Iterator[Row]:
    for read in FORMATS:
        rows = read(file, wanted)
        if rows is not None:
            return rows
    raise AssertionError("The last format must take any file.")


def read_plain_list(path: Path) -> list[str]:
    """The lines of a file in which `read_rows` found no header. A spreadsheet's cells come with tabs between them."""
    with open_unpacked(path) as file:
        if workbook.is_workbook(file):
            first_sheet = workbook.read_sheets(file)[0]
            return ["\t".join(str(plain_value(cell)) for cell in row if cell != "") for row in first_sheet.rows]
        return [_without_csv_marks(line) for line in file.lines()]


def _without_csv_marks(line: str) -> str:
    """A spreadsheet that saves one column as CSV may quote it, and leave the delimiters of empty columns after it."""
    item = line.strip().rstrip(DELIMITERS)
    quoted = _QUOTED.fullmatch(item)
    return quoted[1].replace('""', '"') if quoted else item
