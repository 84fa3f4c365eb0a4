"""Whether a row says, anywhere in it, that its decision is under secrecy."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from ontology.text.secrecy import is_status, means_secret, names_secrecy, names_subject
from verbetacao.imports.reading import columns, values

# In a flag these mean that nothing was said. An error such as #N/A or #REF! is not among them: a yes may have been lost.
_SILENT = frozenset(["", "null", "none", "nan", "na", "n/a", "\\n", "-", "–", "—"])


class Flag(NamedTuple):
    path: str  # the column, with any keys inside it
    secret: bool | None  # None if it says nothing


def flags(cells: Mapping[str, Any]) -> list[Flag]:
    """Each name that speaks of secrecy, at any depth, and each other cell that is just "Segredo de justiça"."""
    found: list[Flag] = []
    for name, cell in cells.items():
        if names_secrecy(name):
            found += flags_in(name, cell, is_flag=True)
        elif isinstance(cell, dict | list) or (isinstance(cell, str) and cell.startswith(("{", "["))):
            found += flags_in(name, cell, is_flag=False)
        elif isinstance(cell, str) and _is_status(name, cell):
            found.append(Flag(name, True))
    return found


def _is_status(name: str, value: str) -> bool:
    """As a subject, a header or an ementa, the same words say what the decision is about."""
    return is_status(value) and not names_subject(name) and not columns.ranks(name).keys() & {"header", "ementa"}


def flags_in(column: str, cell: Any, is_flag: bool) -> Iterator[Flag]:
    """Everything inside a flag is part of it, unless it has a label, as `{"id": 3, "descricao": "Público"}` does."""
    waiting = [(column, column if is_flag else "", values.nested(cell))]
    while waiting:
        path, flag_name, value = waiting.pop()
        if isinstance(value, list):
            waiting += [(path, flag_name, item) for item in value if flag_name or isinstance(item, dict | list)]
        elif isinstance(value, dict):
            label = next((key for key in values.LABEL_KEYS if isinstance(value.get(key), str) and value[key]), None)
            for key, inner in value.items():
                if names_secrecy(str(key)):
                    waiting.append((f"{path}.{key}", str(key), inner))
                elif flag_name and label in (None, key):
                    waiting.append((path, flag_name, inner))
                elif isinstance(inner, dict | list):
                    waiting.append((f"{path}.{key}", "", inner))
        elif flag_name:
            written = "" if value is None else str(value).strip()
            yield Flag(path, None if written.lower() in _SILENT else means_secret(flag_name, written))
