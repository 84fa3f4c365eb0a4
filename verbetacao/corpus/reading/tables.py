"""Rows from CSV, JSON, JSON Lines and spreadsheets, gzipped or not, whatever the file is called."""

import csv
import gzip
import io
import json
import re
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path
from typing import IO, Any, cast

import charset_normalizer
import orjson
from django.utils.translation import gettext as _

from verbetacao.errors import UserError
from verbetacao.spreadsheets import unescaped

MB = 2**20
MAX_FILE = 4096 * MB  # also once unpacked
MAX_IN_MEMORY = 1024 * MB  # JSON and spreadsheets, which cannot be read a row at a time
MAX_ROW = 20 * MB
MAX_PACKING = 200  # no archive of decisions shrinks to less than a two-hundredth
SAMPLE = 4 * MB
EXACT = 10**15  # a spreadsheet keeps fifteen digits
TITLE_ROWS = 50
DELIMITERS = ";,\t|"
_LONG_NUMBER = re.compile(r"[:,\[]\s*-?\d{19}")
WORKBOOK_MARKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")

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


def too_large(limit: int) -> UserError:
    return UserError(_("The file holds more than the limit of %d MB. Split it and import each part.") % (limit // MB))


def read(path: Path, score: HeaderScore) -> Iterator[Row]:
    """Every row that has a value. Raises UserError if the file as a whole cannot be read."""
    if not path.is_file():
        raise UserError(_("There is no file at %s.") % path)
    try:
        with _unpacked(path) as file:
            head = file.read(8)
            file.seek(0)
            rows = _workbook(file, score) if head.startswith(WORKBOOK_MARKS) else _text(file, score)
            yield from (
                row for row in rows if row.problem or any(value not in ("", None) for value in row.cells.values())
            )
    except (gzip.BadGzipFile, EOFError, zlib.error, zipfile.BadZipFile) as error:
        raise UserError(_("The compressed file is damaged or incomplete.")) from error
    except UnicodeError as error:
        raise UserError(_("The file mixes text encodings. Save it as UTF-8.")) from error


def lines(path: Path) -> list[str]:
    """A file that `read` found no header in, as a list. A row of several cells comes with tabs between them."""
    with _unpacked(path) as file:
        if file.read(8).startswith(WORKBOOK_MARKS):
            file.seek(0)
            return ["\t".join(str(_cell(cell)) for cell in row if cell != "") for row in _sheets(file)[0]]
        file.seek(0)
        return [
            re.sub(r'^"(.*)"$', lambda quoted: quoted[1].replace('""', '"'), line.strip().rstrip(DELIMITERS))
            for line in _lines(decoded(file))
        ]


@contextmanager
def _unpacked(path: Path) -> Iterator[IO[bytes]]:
    size = path.stat().st_size
    if size > MAX_FILE:
        raise too_large(MAX_FILE)
    with path.open("rb") as file:
        if not file.peek(2).startswith(b"\x1f\x8b"):
            yield file
            return
        limit, unpacked = min(MAX_FILE, max(size * MAX_PACKING, 64 * MB)), gzip.GzipFile(fileobj=file)
        if unpacked.seek(limit + 1) > limit:
            raise too_large(limit)
        unpacked.seek(0)
        yield cast("IO[bytes]", unpacked)


def decoded(file: IO[bytes]) -> IO[str]:
    sample = file.read(SAMPLE)
    if len(sample) == SAMPLE:
        # Up to a line's end and to an even length, so that no character is cut in two.
        sample = sample[: sample.rfind(b"\n") + 1] or sample
        sample += b"\0" * (len(sample) % 2)
    file.seek(0)
    encodings = ["utf_8", "utf_16", "cp1252", "latin_1"]
    matches = charset_normalizer.from_bytes(sample, cp_isolation=encodings, threshold=100, preemptive_behaviour=False)
    encoding = min(
        (name for match in matches for name in match.could_be_from_charset), key=encodings.index, default="utf_8"
    )
    return io.TextIOWrapper(file, "utf-8-sig" if encoding == "utf_8" else encoding, newline="")


def _lines(text: IO[str]) -> Iterator[str]:
    for number, line in enumerate(iter(lambda: text.readline(MAX_ROW), ""), 1):
        if len(line) == MAX_ROW:
            raise UserError(
                _("Line %(line)d is longer than the limit of %(limit)d MB.") % {"line": number, "limit": MAX_ROW // MB}
            )
        yield line.replace("\0", "")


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
        return (as_row(number, parsed(line)) for number, line in enumerate(_lines(text), 1) if line.strip())
    return _document(text, score) if re.match(r'\{\s*"|\[\s*[\[{\]"]', opening) else _delimited(_lines(text), score)


def parsed(line: str) -> Any:
    """The JSON's value, or the error that it has."""
    # PostgreSQL cannot store the null character.
    line = re.sub(r"(?<!\\)((?:\\\\)*)\\u0000", r"\1", line) if "\\u0000" in line else line
    try:
        value = orjson.loads(line)
    except orjson.JSONDecodeError as error:
        return error
    # orjson would round a process number that was written as a number.
    return (
        json.loads(line, parse_int=lambda digits: digits if len(digits) > 18 else int(digits))
        if _LONG_NUMBER.search(line)
        else value
    )


def as_row(line: int, record: Any) -> Row:
    return Row(line, record) if isinstance(record, dict) else Row(line, {}, _("not a valid JSON object"))


def _whole(read: Callable[[int], Any]) -> Any:
    content = read(MAX_IN_MEMORY + 1)
    if len(content) > MAX_IN_MEMORY:
        raise too_large(MAX_IN_MEMORY)
    return content


def _document(text: IO[str], score: HeaderScore) -> Iterator[Row]:
    document = parsed(_whole(text.read))
    if isinstance(document, orjson.JSONDecodeError):
        raise UserError(
            _("The JSON is not valid at line %(line)d: %(error)s") % {"line": document.lineno, "error": document.msg}
        )
    found = [
        each
        for each in _record_lists(document, score, 4)
        if any(score(list(_unwrapped(item, score))) for item in each[:50] if isinstance(item, dict))
    ]
    records = chain.from_iterable(found) if found else max(_record_lists(document, score, 4), key=len, default=[])
    for number, record in enumerate(records, 1):
        yield as_row(number, _unwrapped(record, score) if isinstance(record, dict) else record)


def _unwrapped(record: dict[str, Any], score: HeaderScore) -> dict[str, Any]:
    """Search engines put each record inside another object, which may be the one that has its id or its secrecy."""
    if not score(list(record)):
        for key, inner in record.items():
            if isinstance(inner, dict) and score(list(inner)):
                return {name: value for name, value in record.items() if name != key} | inner
    return record


def _record_lists(value: Any, score: HeaderScore, depth: int) -> Iterator[list[Any]]:
    """Every list of objects that is not inside a record."""
    if isinstance(value, list) and any(isinstance(item, dict) for item in value):
        yield value
    elif isinstance(value, dict) and depth:
        lists = [found for child in value.values() for found in _record_lists(child, score, depth - 1)]
        # Beside a list of decisions, a `summary` or a `text` is about the list.
        is_record = score(list(value)) and not any(isinstance(each[0], dict) and score(list(each[0])) for each in lists)
        wraps_one = not is_record and [len(each) for each in lists] == [1] and _unwrapped(value, score) is not value
        yield from [[value]] if is_record or wraps_one else lists


def _delimited(lines: Iterator[str], score: HeaderScore) -> Iterator[Row]:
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


def _sheets(file: IO[bytes]) -> list[list[list[Any]]]:
    from python_calamine import CalamineError, CalamineWorkbook

    content = io.BytesIO(_whole(file.read))
    if (
        zipfile.is_zipfile(content)
        and sum(each.file_size for each in zipfile.ZipFile(content).infolist()) > MAX_IN_MEMORY
    ):
        raise too_large(MAX_IN_MEMORY)
    content.seek(0)
    try:
        book = CalamineWorkbook.from_filelike(content)
        sheets = [
            book.get_sheet_by_name(name, load_merged_cells=False).to_python(skip_empty_area=False)
            for name in book.sheet_names
        ]
    except CalamineError as error:
        raise UserError(_("The file is not a spreadsheet that can be read (%s).") % error) from error
    return sheets


def _workbook(file: IO[bytes], score: HeaderScore) -> Iterator[Row]:
    sheets = _sheets(file)
    tables = [sheet for sheet in sheets if any(score(list(map(str, row))) for row in sheet[:TITLE_ROWS])]
    for sheet in tables or sheets[:1]:
        yield from _under_header(enumerate(sheet, 1), score)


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
            yield Row(line, {name: _cell(cell) for name, cell in zip(columns, cells, strict=False)})


def _cell(value: Any) -> Any:
    if isinstance(value, str):
        return value
    if isinstance(value, float) and value.is_integer() and abs(value) < EXACT:
        return int(value)
    return value if isinstance(value, int | float) else str(value)
