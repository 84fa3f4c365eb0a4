"""From JSON's text to a row that the database can store."""

import json
import re
from typing import Any

import orjson
from django.utils.translation import gettext as _

from verbetacao.core.tables.rows import Row

MOST_EXACT_DIGITS = 18  # what always fits in 64 bits
_LONG_NUMBER = re.compile(rf"[:,\[]\s*-?\d{{{MOST_EXACT_DIGITS + 1}}}")
# Its group is the escaped backslashes before it, which stay.
_ESCAPED_NULL = re.compile(r"(?<!\\)((?:\\\\)*)\\u0000")
# Strings are matched too, so that a NaN inside one is passed over.
_STRING_OR_NAN = re.compile(r'("(?:[^"\\]++|\\.)*+"?)|NaN')


def parse_or_error(text: str) -> Any:
    """The JSON's value, or the error that it has."""
    if "\\u0000" in text:
        text = _ESCAPED_NULL.sub(r"\1", text)  # PostgreSQL cannot store the null character
    try:
        value = orjson.loads(text)
    except orjson.JSONDecodeError as error:
        mended = _nan_as_null(text)
        return error if mended == text else parse_or_error(mended)
    if _LONG_NUMBER.search(text):
        # orjson would round a long identifier that was written as a number.
        return json.loads(text, parse_int=_number_or_digits)
    return value


def _nan_as_null(text: str) -> str:
    """NaN is not JSON, but it is how Python writes a data frame's empty cells."""
    if "NaN" not in text:
        return text
    return _STRING_OR_NAN.sub(lambda found: found[1] or "null", text)


def _number_or_digits(digits: str) -> int | str:
    return digits if len(digits) > MOST_EXACT_DIGITS else int(digits)


def as_row(line: int, record: Any) -> Row:
    if not isinstance(record, dict):
        return Row(line, {}, _("not a valid JSON object"))
    try:
        orjson.dumps([[[record]]])  # with room for the three levels that may be put around it when it is stored
    except orjson.JSONEncodeError:
        return Row(line, {}, _("its values are nested too deeply to be kept"))
    return Row(line, record)
