"""One JSON value, wherever in it the records are: a list of them, a search engine's answer, or a single one."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain
from typing import Any

import orjson
from django.utils.translation import gettext as _

from verbetacao.core.errors import UserError
from verbetacao.core.tables.json_rows import as_row, parse_or_error
from verbetacao.core.tables.opening import OpenFile
from verbetacao.core.tables.rows import Row, WantedTable

DEEPEST_LIST = 4  # how many objects may lie around a list of records
ITEMS_LOOKED_AT = 50  # to tell whether a list holds records
_JSON_OPENING = re.compile(r'\{\s*"|\[\s*[\[{\]"]')

JsonObject = dict[str, Any]


def read(file: OpenFile, wanted: WantedTable) -> Iterator[Row] | None:
    if not _JSON_OPENING.match(file.opening_text):
        return None
    document = parse_or_error(file.all_text())
    if isinstance(document, orjson.JSONDecodeError):
        message = _("The JSON is not valid at line %(line)d: %(error)s")
        raise UserError(message % {"line": document.lineno, "error": document.msg})
    records = _RecordFinder(wanted).records_in(document)
    return (as_row(number, record) for number, record in enumerate(records, 1))


@dataclass(frozen=True)
class _RecordFinder:
    wanted: WantedTable

    def records_in(self, document: Any) -> Iterator[Any]:
        """The items of every list that holds records. If none does, those of the longest list."""
        lists = list(self._lists_of_objects(document, DEEPEST_LIST))
        chosen = [items for items in lists if self._holds_records(items)]
        if not chosen:
            chosen = [max(lists, key=len, default=[])]
        for item in chain.from_iterable(chosen):
            yield self._unwrapped(item) if isinstance(item, dict) else item

    def _is_record(self, value: Any) -> bool:
        return isinstance(value, dict) and bool(self.wanted.header_score(list(value)))

    def _holds_records(self, items: list[Any]) -> bool:
        objects = (item for item in items[:ITEMS_LOOKED_AT] if isinstance(item, dict))
        return any(self._is_record(self._unwrapped(item)) for item in objects)

    def _lists_of_objects(self, value: Any, depth: int) -> Iterator[list[Any]]:
        """Every list of objects that is not inside a record. A record that is in no list makes a list of one."""
        if isinstance(value, list) and any(isinstance(item, dict) for item in value):
            yield value
        elif isinstance(value, dict) and depth:
            inner_lists = [items for child in value.values() for items in self._lists_of_objects(child, depth - 1)]
            if self._is_single_record(value, inner_lists):
                yield [value]
            elif inherited := self._inherited_keys(value):
                for items in inner_lists:
                    yield [self._with_outer_keys(inherited, item) if isinstance(item, dict) else item for item in items]
            else:
                yield from inner_lists

    def _is_single_record(self, value: JsonObject, inner_lists: list[list[Any]]) -> bool:
        """Whether the object is a record, or only the wrapping of one."""
        if self._is_record(value):
            # Beside a list of records, a key such as `summary` or `text` is about the list.
            return not any(self._is_record(items[0]) for items in inner_lists)
        holds_one_object = len(inner_lists) == 1 and len(inner_lists[0]) == 1
        return holds_one_object and any(self._is_record(child) for child in value.values())

    def _unwrapped(self, item: JsonObject) -> JsonObject:
        """Search engines put each record inside another object, which may be the one that has its id."""
        if self._is_record(item):
            return item
        for key, inner in item.items():
            if self._is_record(inner):
                outer = {name: value for name, value in item.items() if name != key}
                return self._with_outer_keys(outer, inner)
        return item

    def _with_outer_keys(self, outer: JsonObject, inner: JsonObject) -> JsonObject:
        """Of two values under one name the inner stands. An outer one that must survive is kept as `../name`."""
        merged = outer | inner
        for name, value in outer.items():
            if name in inner and inner[name] != value and self.wanted.survives_overriding(name, value):
                merged[f"../{name}"] = value
        return merged

    def _inherited_keys(self, parent: JsonObject) -> JsonObject:
        """What an object says of all the records in it, in its own keys or in those of an object beside them.

        Only plain values count. Search engines also tally their hits, in lists and objects that are about no record.
        """
        inherited = {}
        for name, value in parent.items():
            if _is_plain(value) and self.wanted.is_inherited(name):
                inherited[name] = value
            elif isinstance(value, dict) and not self._is_record(value):
                for key, inner in value.items():
                    if _is_plain(inner) and self.wanted.is_inherited(key):
                        inherited[f"{name}.{key}"] = inner
        return inherited


def _is_plain(value: Any) -> bool:
    return not isinstance(value, dict | list)
