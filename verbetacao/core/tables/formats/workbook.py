"""XLSX, XLS and ODS, as a person sees them: with their errors, and with a merged cell in each row that it spans."""

import io
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple
from xml.parsers import expat

from django.utils.translation import gettext as _

from verbetacao.core.errors import UserError
from verbetacao.core.tables.grids import HEADER_WITHIN_ROWS, rows_under_header
from verbetacao.core.tables.opening import MAX_IN_MEMORY, OpenFile, too_large
from verbetacao.core.tables.rows import HeaderScore, Row, WantedTable

_ZIP_SIGNATURE = b"PK\x03\x04"  # XLSX and ODS
_XLS_SIGNATURE = b"\xd0\xcf\x11\xe0"
_ODS_CONTENT = "content.xml"
_ODS_NAMESPACE = "urn:oasis:names:tc:opendocument:xmlns:table:1.0 "


class MergedCell(NamedTuple):
    """Rows and columns count from zero."""

    column: int
    first_row: int
    last_row: int


@dataclass(frozen=True)
class Sheet:
    rows: list[list[Any]]
    merged_cells: list[MergedCell]

    def find_header(self, header_score: HeaderScore) -> int | None:
        """The index of its header row, if it has one."""
        scores = [header_score(list(map(str, row))) for row in self.rows[:HEADER_WITHIN_ROWS]]
        return scores.index(max(scores)) if any(scores) else None

    def fill_merged_cells(self, header_index: int) -> None:
        """A file has a merged cell's value in its first row alone. Those in the header and the title are left so."""
        for merged in self.merged_cells:
            if merged.first_row <= header_index:
                continue
            for row in self.rows[merged.first_row + 1 : merged.last_row + 1]:
                if merged.column < len(row) and any(cell != "" for cell in row):
                    row[merged.column] = self.rows[merged.first_row][merged.column]


def read(file: OpenFile, wanted: WantedTable) -> Iterator[Row] | None:
    if not is_workbook(file):
        return None
    return _rows(read_sheets(file), wanted.header_score)


def is_workbook(file: OpenFile) -> bool:
    return file.signature.startswith((_ZIP_SIGNATURE, _XLS_SIGNATURE))


def _rows(sheets: list[Sheet], header_score: HeaderScore) -> Iterator[Row]:
    """Of every sheet that has a header. If none has, reading the first one raises the error that says so."""
    tables = []
    for sheet in sheets:
        header_index = sheet.find_header(header_score)
        if header_index is not None:
            sheet.fill_merged_cells(header_index)
            tables.append(sheet)
    for sheet in tables or sheets[:1]:
        yield from rows_under_header(enumerate(sheet.rows, 1), header_score)


def read_sheets(file: OpenFile) -> list[Sheet]:
    from python_calamine import CalamineError, CalamineWorkbook

    content = io.BytesIO(file.all_bytes())
    members = zipfile.ZipFile(content).infolist() if zipfile.is_zipfile(content) else []
    if sum(member.file_size for member in members) > MAX_IN_MEMORY:
        raise too_large(MAX_IN_MEMORY)
    is_ods = any(member.filename == _ODS_CONTENT for member in members)
    sheets = []
    try:
        merged_in_ods = _ods_merged_cells(zipfile.ZipFile(content)) if is_ods else {}
        content.seek(0)
        book = CalamineWorkbook.from_filelike(content)
        for name in book.sheet_names:
            sheet = book.get_sheet_by_name(name, load_merged_cells=not is_ods)
            merged_cells = merged_in_ods.get(name, []) if is_ods else _excel_merged_cells(sheet)
            rows = sheet.to_python(skip_empty_area=False, preserve_errors=True)
            sheets.append(Sheet(rows, merged_cells))
    except (CalamineError, expat.ExpatError, ValueError) as error:
        raise UserError(_("The file is not a spreadsheet that can be read (%s).") % error) from error
    return sheets


def _excel_merged_cells(sheet: Any) -> list[MergedCell]:
    return [MergedCell(left, top, bottom) for (top, left), (bottom, _right) in sheet.merged_cell_ranges]


def _ods_merged_cells(book: zipfile.ZipFile) -> dict[str, list[MergedCell]]:
    """By sheet name. Calamine gives the merged cells of Excel's formats alone."""
    content = book.read(_ODS_CONTENT)
    if b"number-rows-spanned" not in content:
        return {}
    walker = _OdsWalker()
    parser = expat.ParserCreate(namespace_separator=" ")
    parser.StartElementHandler = walker.start_element
    parser.Parse(content, True)
    return walker.merged_by_sheet


class _OdsWalker:
    """Keeps count of rows and columns through an ODS file's XML, where one element may stand for many."""

    def __init__(self) -> None:
        self.merged_by_sheet: dict[str, list[MergedCell]] = {}
        self._merged_in_sheet: list[MergedCell] = []
        self._row = 0
        self._next_row = 0
        self._column = 0

    def start_element(self, tag: str, attributes: dict[str, str]) -> None:
        def count(name: str) -> int:
            return int(attributes.get(_ODS_NAMESPACE + name, 1))

        match tag.removeprefix(_ODS_NAMESPACE):
            case "table":
                sheet_name = attributes.get(f"{_ODS_NAMESPACE}name", "")
                self._merged_in_sheet = self.merged_by_sheet.setdefault(sheet_name, [])
                self._next_row = 0
            case "table-row":
                self._row = self._next_row
                self._next_row += count("number-rows-repeated")
                self._column = 0
            case "table-cell" | "covered-table-cell":
                height = count("number-rows-spanned")
                if height > 1:
                    self._merged_in_sheet.append(MergedCell(self._column, self._row, self._row + height - 1))
                self._column += count("number-columns-repeated")
