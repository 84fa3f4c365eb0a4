"""A decision's header: the verbetes in order, some of which qualify the one before."""

from collections.abc import Iterable, Sequence
from typing import Any, Self

import msgspec
from django.db import models

from ontology.headers.grammar import flattened, grouped


class Entry(msgspec.Struct, frozen=True, array_like=True, gc=False):
    """One place in a header. It is stored as a JSON list, so a new field goes last and has a default."""

    verbete_id: int
    qualifies: bool = False
    typed: str = ""  # the spelling that it came in

    def with_verbete(self, verbete_id: int) -> Self:
        return msgspec.structs.replace(self, verbete_id=verbete_id)

    def with_qualifies(self, qualifies: bool) -> Self:
        return msgspec.structs.replace(self, qualifies=qualifies)


class Header(tuple[Entry, ...]):
    """Empty for a decision that awaits review. `Vocabulary.header_text` writes one out."""

    __slots__ = ()

    @classmethod
    def from_json(cls, stored: Sequence[Any]) -> Self:
        return cls(msgspec.convert(stored, tuple[Entry, ...], strict=False))

    def to_json(self) -> list[list[Any]]:
        return [list(msgspec.structs.astuple(entry)) for entry in self]

    @property
    def verbete_ids(self) -> list[int]:
        """Each once, in order."""
        return list(dict.fromkeys([entry.verbete_id for entry in self]))

    def reads_as(self, other: "Header") -> bool:
        """Whether the two have the same verbetes in the same places, however they were spelled."""
        ours = [(entry.verbete_id, entry.qualifies) for entry in self]
        theirs = [(entry.verbete_id, entry.qualifies) for entry in other]
        return ours == theirs

    def without_repeats(self) -> "Header":
        """A verbete counts once in a group, a group counts once in a header, and the first entry qualifies nothing.

        A merge leaves repeats in stored headers, so that it can be undone.
        """
        opens_with_qualifier = bool(self) and self[0].qualifies
        if len(self.verbete_ids) == len(self) and not opens_with_qualifier:
            return self
        groups: dict[tuple[int, ...], list[Entry]] = {}
        for group in grouped((entry, entry.qualifies) for entry in self):
            first_entries = _first_of_each_verbete(group)
            groups.setdefault(tuple(first_entries), list(first_entries.values()))
        return Header(entry.with_qualifies(qualifies) for entry, qualifies in flattened(groups.values()))


def _first_of_each_verbete(entries: Iterable[Entry]) -> dict[int, Entry]:
    first_entries: dict[int, Entry] = {}
    for entry in entries:
        first_entries.setdefault(entry.verbete_id, entry)
    return first_entries


def as_qualifier(label: str, typed: str = "") -> str:
    """A label as it is written after a dash.

    It begins in lower case if it was typed so. One that nobody typed does, unless it looks like a name or a reference.
    """
    rest = label[1:]
    if typed:
        is_lowered = typed[:1].islower() and not rest[:1].isupper()
    else:
        is_lowered = rest.islower() and not any(map(str.isdigit, label))
    return label[:1].lower() + rest if is_lowered else label


_DECODER = msgspec.json.Decoder(tuple[Entry, ...], strict=False)


class HeaderField(models.JSONField):
    """A JSON column that is read as a `Header`."""

    def from_db_value(self, value: Any, expression: Any, connection: Any) -> Header | None:
        return None if value is None else Header(_DECODER.decode(value))

    def get_prep_value(self, value: Any) -> Any:
        return value.to_json() if isinstance(value, Header) else value

    def get_default(self) -> Header:
        return Header()

    def deconstruct(self) -> Any:
        """To migrations it is a plain JSON column, so none of them ties this class to this module."""
        name, _path, arguments, options = super().deconstruct()
        return name, "django.db.models.JSONField", arguments, options
