"""A spreadsheet's cells as a person sees them: with its errors, and with a merged cell in each row that it spans."""

import io
import zipfile
from dataclasses import dataclass
from typing import IO, Any, NamedTuple
from xml.parsers import expat

from django.utils.translation import gettext as _

from verbetacao.core.errors import UserError
from verbetacao.core.tables.opening import MAX_IN_MEMORY, too_large, whole

EXACT = 10**15  # a spreadsheet keeps fifteen digits
_ODS_CONTENT = "content.xml"
_ODS_TABLE = "urn:oasis:names:tc:opendocument:xmlns:table:1.0 "


class Span(NamedTuple):
    """A merged cell. Rows and columns count from zero."""

    column: int
    first_row: int
    last_row: int


@dataclass(frozen=True)
class Sheet:
    rows: list[list[Any]]
    spans: list[Span]

    def fill_spans(self, below: int) -> None:
        """A file has a merged cell's value in its first row alone. Those in the header and the title are left so."""
        for column, first_row, last_row in self.spans:
            if first_row > below:
                for row in self.rows[first_row + 1 : last_row + 1]:
                    if column < len(row) and any(cell != "" for cell in row):
                        row[column] = self.rows[first_row][column]


def read_sheets(file: IO[bytes]) -> list[Sheet]:
    from python_calamine import CalamineError, CalamineWorkbook

    content = io.BytesIO(whole(file.read))
    members = zipfile.ZipFile(content).infolist() if zipfile.is_zipfile(content) else []
    if sum(each.file_size for each in members) > MAX_IN_MEMORY:
        raise too_large(MAX_IN_MEMORY)
    is_ods = any(each.filename == _ODS_CONTENT for each in members)
    sheets = []
    try:
        ods_spans = _ods_spans(zipfile.ZipFile(content).read(_ODS_CONTENT)) if is_ods else {}
        content.seek(0)
        book = CalamineWorkbook.from_filelike(content)
        for name in book.sheet_names:
            sheet = book.get_sheet_by_name(name, load_merged_cells=not is_ods)
            if is_ods:
                spans = ods_spans.get(name, [])
            else:
                spans = [Span(column, top, bottom) for (top, column), (bottom, _last) in sheet.merged_cell_ranges]
            sheets.append(Sheet(sheet.to_python(skip_empty_area=False, preserve_errors=True), spans))
    except (CalamineError, expat.ExpatError, ValueError) as error:
        raise UserError(_("The file is not a spreadsheet that can be read (%s).") % error) from error
    return sheets


def _ods_spans(content: bytes) -> dict[str, list[Span]]:
    """By sheet. Calamine gives the merged cells of Excel's formats alone."""
    spans: dict[str, list[Span]] = {}
    if b"number-rows-spanned" not in content:
        return spans
    sheet: list[Span] = []
    row = next_row = column = 0

    def start(tag: str, attributes: dict[str, str]) -> None:
        nonlocal sheet, row, next_row, column

        def count(name: str) -> int:
            return int(attributes.get(_ODS_TABLE + name, 1))

        match tag.removeprefix(_ODS_TABLE):
            case "table":
                sheet = spans.setdefault(attributes.get(f"{_ODS_TABLE}name", ""), [])
                next_row = 0
            case "table-row":
                row = next_row
                next_row += count("number-rows-repeated")
                column = 0
            case "table-cell" | "covered-table-cell":
                if count("number-rows-spanned") > 1:
                    sheet.append(Span(column, row, row + count("number-rows-spanned") - 1))
                column += count("number-columns-repeated")

    parser = expat.ParserCreate(namespace_separator=" ")
    parser.StartElementHandler = start
    parser.Parse(content, True)
    return spans


def cell_value(value: Any) -> Any:
    if isinstance(value, str):
        return value
    if isinstance(value, float) and value.is_integer() and abs(value) < EXACT:
        return int(value)
    # An error's value is its text, such as #REF!.
    return value if isinstance(value, int | float) else str(getattr(value, "value", value))
