"""Whether a row says, anywhere in it, that its decision is under secrecy."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from ontology.text.secrecy import is_status, means_secret, names_secrecy, names_subject
from verbetacao.core.tables.cells import LABEL_KEYS
from verbetacao.imports.reading import columns, values

# In a flag these mean that nothing was said. An error such as #N/A or #REF! is not among them, since it may hide a yes.
_SAYS_NOTHING = frozenset(["", "null", "none", "nan", "na", "n/a", "\\n", "-", "–", "—"])


class Flag(NamedTuple):
    """One place in a row that speaks of the decision's secrecy."""

    path: str  # the column, with any keys inside it
    secret: bool | None  # None if it says nothing


def flags_in_row(cells: Mapping[str, Any]) -> list[Flag]:
    """Each name that speaks of secrecy, at any depth, and each other cell that is just "Segredo de justiça"."""
    found: list[Flag] = []
    for column, cell in cells.items():
        if names_secrecy(column):
            found += flags_in_cell(column, cell, is_flag=True)
        elif isinstance(cell, dict | list) or (isinstance(cell, str) and cell.startswith(("{", "["))):
            found += flags_in_cell(column, cell, is_flag=False)
        elif isinstance(cell, str) and is_status(cell) and not _says_what_it_is_about(column):
            found.append(Flag(column, secret=True))
    return found


def has_flag(column: str, cell: Any) -> bool:
    return bool(flags_in_row({column: cell}))


def _says_what_it_is_about(column: str) -> bool:
    """As a subject, a header or an ementa, "Segredo de justiça" is the decision's topic and not its status."""
    fields = columns.possible_fields(column)
    return names_subject(column) or "header" in fields or "ementa" in fields


def flags_in_cell(column: str, cell: Any, is_flag: bool) -> Iterator[Flag]:
    """`is_flag` says that the column itself is about secrecy. Otherwise only keys inside the cell can be.

    Everything inside a flag is part of it, unless it has a label, as `{"id": 3, "descricao": "Público"}` does.
    """
    # A stack, since a cell may be nested deeper than Python recurses. `flag_name` is empty outside any flag.
    waiting = [(column, column if is_flag else "", values.with_structure(cell))]
    while waiting:
        path, flag_name, value = waiting.pop()
        if isinstance(value, list):
            waiting += [(path, flag_name, item) for item in value if flag_name or isinstance(item, dict | list)]
        elif isinstance(value, dict):
            label_key = _key_of_label(value)
            for key, inner in value.items():
                if names_secrecy(str(key)):
                    waiting.append((f"{path}.{key}", str(key), inner))
                elif flag_name and label_key in (None, key):
                    waiting.append((path, flag_name, inner))
                elif isinstance(inner, dict | list):
                    waiting.append((f"{path}.{key}", "", inner))
        elif flag_name:
            yield Flag(path, _answer(flag_name, value))


def _key_of_label(value: Mapping[str, Any]) -> str | None:
    for key in LABEL_KEYS:
        if isinstance(value.get(key), str) and value[key]:
            return key
    return None


def _answer(flag_name: str, value: Any) -> bool | None:
    written = "" if value is None else str(value).strip()
    if written.lower() in _SAYS_NOTHING:
        return None
    return means_secret(flag_name, written)
