"""JSON Lines: one object on each line."""

import re
from collections.abc import Iterator

from verbetacao.core.tables.json_rows import as_row, parse_or_error
from verbetacao.core.tables.opening import OpenFile
from verbetacao.core.tables.rows import Row, WantedTable

LINES_LOOKED_AT = 5
# A list, or an object that goes on past its first line.
_DOCUMENT_OPENING = re.compile(r'\[\s*[\[{\]"]|\{\s*[\r\n]')


def read(file: OpenFile, wanted: WantedTable) -> Iterator[Row] | None:
    if not _is_json_lines(file.opening_text, wanted):
        return None
    return (as_row(number, parse_or_error(line)) for number, line in enumerate(file.lines(), 1) if line.strip())


def _is_json_lines(opening: str, wanted: WantedTable) -> bool:
    first_lines = re.split(r"[\r\n]+", opening, maxsplit=LINES_LOOKED_AT)[:LINES_LOOKED_AT]
    lines = [line.strip() for line in first_lines if line.strip()]
    if _DOCUMENT_OPENING.match(opening) or lines[0].endswith("["):
        return False
    objects = [value for value in map(parse_or_error, lines) if isinstance(value, dict)]
    # A single object that is no record only wraps a list of records, which makes it a JSON document.
    return len(objects) > 1 or any(wanted.header_score(list(record)) for record in objects)
