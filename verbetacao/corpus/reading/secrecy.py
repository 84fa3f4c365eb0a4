"""Whether a row says, anywhere in it, that its decision is under secrecy."""

from collections.abc import Iterator, Mapping
from typing import Any

from ontology.secrecy import means_secret, names_secrecy
from verbetacao.corpus.reading import values

# In a flag these mean that nothing was said. An error such as #N/A or #REF! is not among them: a yes may have been lost.
_SILENT = frozenset(["", "null", "none", "nan", "na", "n/a", "\\n", "-", "–", "—"])


def flags(cells: Mapping[str, Any], path: str = "") -> Iterator[tuple[str, bool | None]]:
    """Each name that speaks of secrecy, at any depth, with what it says: secret, not secret, or nothing."""
    for name, cell in cells.items():
        if names_secrecy(name):
            yield path + name, says_secret(name, cell)
        elif not isinstance(cell, str) or cell.startswith(("{", "[")):
            yield from _inside(values.nested(cell), f"{path}{name}.")


def _inside(value: Any, path: str) -> Iterator[tuple[str, bool | None]]:
    if isinstance(value, dict):
        yield from flags(value, path)
    elif isinstance(value, list):
        for item in value:
            if isinstance(item, dict | list):
                yield from _inside(item, path)


def says_secret(name: str, value: Any) -> bool | None:
    """None if it says nothing at all."""
    value = values.nested(value)
    if isinstance(value, dict):
        label = values.text(value)
        inner = [said for _name, said in flags(value)]
        said = [says_secret(name, each) for each in ([label] if label else value.values())] + inner
    elif isinstance(value, list):
        said = [says_secret(name, each) for each in value]
    else:
        written = "" if value is None else str(value).strip()
        return None if written.lower() in _SILENT else means_secret(name, written)
    return max((each for each in said if each is not None), default=None)
