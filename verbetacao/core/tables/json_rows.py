"""Rows from JSON, wherever in it the records are."""

import json
import re
from collections.abc import Iterator
from itertools import chain
from typing import IO, Any

import orjson
from django.utils.translation import gettext as _

from ontology.text.secrecy import names_secrecy
from verbetacao.core.errors import UserError
from verbetacao.core.tables.opening import whole
from verbetacao.core.tables.rows import HeaderScore, Row
from verbetacao.imports.reading.secrecy import flags

_TEXT_OR_NAN = re.compile(r'("(?:[^"\\]++|\\.)*+"?)|NaN')
_LONG_NUMBER = re.compile(r"[:,\[]\s*-?\d{19}")


def parsed(line: str) -> Any:
    """The JSON's value, or the error that it has."""
    # PostgreSQL cannot store the null character.
    line = re.sub(r"(?<!\\)((?:\\\\)*)\\u0000", r"\1", line) if "\\u0000" in line else line
    try:
        value = orjson.loads(line)
    except orjson.JSONDecodeError as error:
        # It is not JSON, but it is how Python writes a data frame's empty cells.
        mended = _TEXT_OR_NAN.sub(lambda found: found[1] or "null", line) if "NaN" in line else line
        return error if mended == line else parsed(mended)
    # orjson would round a process number that was written as a number.
    return (
        json.loads(line, parse_int=lambda digits: digits if len(digits) > 18 else int(digits))
        if _LONG_NUMBER.search(line)
        else value
    )


def as_row(line: int, record: Any) -> Row:
    if not isinstance(record, dict):
        return Row(line, {}, _("not a valid JSON object"))
    try:
        orjson.dumps([[[record]]])  # as deep as the history nests it
    except orjson.JSONEncodeError:
        return Row(line, {}, _("its values are nested too deeply to be kept"))
    return Row(line, record)


def document_rows(text: IO[str], score: HeaderScore) -> Iterator[Row]:
    document = parsed(whole(text.read))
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
                return _with_outer({name: value for name, value in record.items() if name != key}, inner)
    return record


def _with_outer(outer: dict[str, Any], inner: dict[str, Any]) -> dict[str, Any]:
    """Of two values under one name the inner stands, but no word on secrecy is lost."""
    overridden = {name: outer[name] for name in outer.keys() & inner.keys() if outer[name] != inner[name]}
    return outer | inner | {f"../{name}": value for name, value in overridden.items() if flags({name: value})}


def _shared_flags(parent: dict[str, Any], score: HeaderScore) -> dict[str, Any]:
    """What an object says of the secrecy of all the records in it, as a process does of its decisions."""
    shared = {}
    for name, value in parent.items():
        if not isinstance(value, dict | list) and names_secrecy(name):
            shared[name] = value
        elif isinstance(value, dict) and not score(list(value)):
            # Search engines also count their hits by secrecy, in lists and objects that are about no record.
            plain = {key: each for key, each in value.items() if not isinstance(each, dict | list)}
            shared |= {f"{name}.{key}": each for key, each in plain.items() if names_secrecy(key)}
    return shared


def _record_lists(value: Any, score: HeaderScore, depth: int) -> Iterator[list[Any]]:
    """Every list of objects that is not inside a record."""
    if isinstance(value, list) and any(isinstance(item, dict) for item in value):
        yield value
    elif isinstance(value, dict) and depth:
        lists = [found for child in value.values() for found in _record_lists(child, score, depth - 1)]
        # Beside a list of decisions, a `summary` or a `text` is about the list.
        is_record = score(list(value)) and not any(isinstance(each[0], dict) and score(list(each[0])) for each in lists)
        wraps_one = not is_record and [len(each) for each in lists] == [1] and _unwrapped(value, score) is not value
        if is_record or wraps_one:
            yield [value]
        elif shared := _shared_flags(value, score):
            for records in lists:
                yield [_with_outer(shared, each) if isinstance(each, dict) else each for each in records]
        else:
            yield from lists
