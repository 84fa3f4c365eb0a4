"""Some or all of a decision's fields, apart from its row: what a file says of it, or what an edit changes."""

from collections.abc import Container, Iterable, Mapping
from datetime import date
from typing import Any, Literal, TypedDict, cast

import msgspec


class DecisionFields(TypedDict, total=False):
    """The header is not among them: it changes only by a `publishing.Publication`."""

    source_id: str
    tribunal: str
    orgao: str
    relator: str
    processo: str
    data: date | None
    url: str
    ementa: str
    body_start: int
    secret: bool
    withdrawn: bool
    held: bool
    discarded: bool


FIELD_NAMES = tuple(DecisionFields.__annotations__)
IDENTIFYING = ("tribunal", "source_id", "processo", "data", "ementa")  # by which a decision is recognised
DESCRIPTIVE = (*IDENTIFYING, "orgao", "relator", "url")  # all that a court says of one

HidingFlag = Literal["secret", "withdrawn", "held"]
HIDING_FLAGS: tuple[HidingFlag, ...] = ("secret", "withdrawn", "held")  # any of these keeps it inside the site


def fields_from_json(stored: Mapping[str, Any]) -> DecisionFields:
    """From the history, which has other keys too."""
    return msgspec.convert(stored, DecisionFields)


def only(values: Mapping[str, object], names: Container[str]) -> DecisionFields:
    """The values under these names, which must be fields' names."""
    return cast(DecisionFields, {name: value for name, value in values.items() if name in names})


def as_json(value: object) -> Any:
    """A field's value as the history holds it."""
    return value.isoformat() if isinstance(value, date) else value


def with_flags(flags: Iterable[str], value: bool = True) -> DecisionFields:
    """Each of these hiding flags, set to the value."""
    return only(dict.fromkeys(flags, value), HIDING_FLAGS)
