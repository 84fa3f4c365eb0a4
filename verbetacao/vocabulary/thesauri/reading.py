"""Read a vocabulary: a plain list, a table with codes and broader terms, or SKOS."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from django.utils.translation import gettext as _

from ontology.text.cleaning import clean, one_line
from ontology.thesaurus import skos
from ontology.thesaurus.skos import Descriptor
from verbetacao.core.errors import UserError
from verbetacao.core.tables.cells import cell_identifier, cell_text
from verbetacao.core.tables.column_names import essence
from verbetacao.core.tables.files import read_plain_list, read_rows
from verbetacao.core.tables.formats.delimited import DELIMITERS
from verbetacao.core.tables.opening import MB, too_large
from verbetacao.core.tables.rows import NoHeaderError, Row, WantedTable

MAX_FILE = 200 * MB
SKOS_OPENING = 4096  # bytes, from which SKOS is recognised
NEARLY_EVERY_LINE = 0.9

_CODE = "(?:codigo|cod|code|id|notation|cd)"
_TERM = "(?:verbetes?|termos?|terms?|assuntos?|descritor(?:es)?|labels?|preflabel|rotulo|titulo|item)"
# What the essence of each field's column looks like.
_COLUMN_PATTERNS = {
    "broader": re.compile(f"{_CODE}?{_TERM}?(?:pai|parent|superior|broader|generico|geral){_TERM}?{_CODE}?|tg|bt"),
    "code": re.compile(f"{_CODE}{_TERM}?|{_TERM}{_CODE}"),
    "label": re.compile(_TERM),
    "synonyms": re.compile("sinonimos?|synonyms?|altlabels?|usadopara|up"),
    "note": re.compile("notas?(?:escopo|explicativa)?|(?:scope)?notes?|definicao|glossario"),
}
_BETWEEN_ITEMS = re.compile(r"[;|\n]")


def read(path: Path) -> list[Descriptor]:
    if not path.is_file():
        raise UserError(_("There is no file at %s.") % path)
    if path.stat().st_size > MAX_FILE:
        raise too_large(MAX_FILE)
    content = path.read_bytes()
    if syntax := skos.skos_format(content[:SKOS_OPENING]):
        try:
            return skos.read_skos(content, syntax)
        except ValueError as error:
            raise UserError(_("The file is not valid SKOS: %s") % error) from error
    try:
        return [_descriptor(row) for row in read_rows(path, WantedTable(_header_score))]
    except NoHeaderError as error:
        lines = [line for line in read_plain_list(path) if line]
        # To guess which column holds the verbete would import the wrong one.
        if _has_columns(lines):
            raise UserError(_("No column looks like the verbete (found: %s). Name it “verbete”.") % error) from error
        return [Descriptor(one_line(line)) for line in lines]


def _has_columns(lines: list[str]) -> bool:
    """Whether one delimiter is in several of the lines, and in nearly every one."""
    most_in_a_plain_list = max(NEARLY_EVERY_LINE * len(lines), 1)
    return any(sum(delimiter in line for line in lines) > most_in_a_plain_list for delimiter in DELIMITERS)


def _columns_by_field(names: Sequence[str]) -> dict[str, str]:
    """Of several columns that could hold a field, the first does."""
    columns: dict[str, str] = {}
    for name in names:
        name_essence = essence(name)
        for field, pattern in _COLUMN_PATTERNS.items():
            if pattern.fullmatch(name_essence):
                columns.setdefault(field, name)
    for name in filter(_is_generic_label, names):
        columns.setdefault("label", name)
    return columns


def _is_generic_label(name: str) -> bool:
    """`nome` and `descricao` have no essence, and hold the label where no column is better named."""
    return name.strip().lower().startswith(("nome", "name", "desc")) and not essence(name)


def _header_score(names: Sequence[str]) -> int:
    columns = _columns_by_field(names)
    return len(columns) if "label" in columns else 0


def _descriptor(row: Row) -> Descriptor:
    if row.problem:
        raise UserError(_("Line %(line)d: %(problem)s") % {"line": row.line, "problem": row.problem})
    columns = _columns_by_field(list(row.cells))
    cells = {field: row.cells[column] for field, column in columns.items()}
    label = one_line(cell_text(cells.get("label")))
    code = cell_identifier(cells.get("code"))
    return Descriptor(
        label=label,
        ref=code or label,
        codes=[code] if code else [],
        broader=_items(cells.get("broader")),
        synonyms=_items(cells.get("synonyms")),
        note=clean(cell_text(cells.get("note"))),
    )


def _items(cell: Any) -> list[str]:
    items = [cell_identifier(item) for item in _BETWEEN_ITEMS.split(cell_text(cell))]
    return [item for item in items if item]
