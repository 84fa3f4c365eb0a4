"""Cells as text, process numbers and headers."""

import ast
import re
from contextlib import suppress
from functools import lru_cache
from typing import Any

import orjson

from ontology.headers import grammar
from ontology.text.cleaning import one_line
from ontology.text.folding import label_key

LABEL_KEYS = ("label", "nome", "name", "descricao", "sigla", "texto")  # of an object that stands for a text
_NOTHING = frozenset(["null", "none", "nan", "na", "n/a", "#n/a", "#n/d", "n/d", "\\n", "-", "–", "—"])
_SPREADSHEET_ERROR = re.compile(r"#[A-ZÚ/0_]{3,14}[!?]")
_one_line = lru_cache(maxsize=50_000)(one_line)  # courts, names and labels repeat
_CNJ_NUMBER = re.compile(r"(\d{7})(\d{2})(\d{4})(\d)(\d{2})(\d{4})")


def text(value: Any) -> str:
    """Empty for the many ways that programs write "no value"."""
    if isinstance(value, list):
        return "\n".join(map(text, value))
    if isinstance(value, dict):
        return next((text(value[key]) for key in LABEL_KEYS if key in value), "")
    written = "" if value is None else str(value).strip()
    if written.startswith("#") and _SPREADSHEET_ERROR.fullmatch(written):
        return ""
    return "" if len(written) < 5 and written.lower() in _NOTHING else written


def line(value: Any) -> str:
    return _one_line(text(value))


def identifier(value: Any) -> str:
    """Without the `.0` that a trip through a data frame adds."""
    return re.sub(r"^(\d+)[.,]0$", r"\1", one_line(text(value)))


def process_number(value: Any) -> str:
    """Twenty bare digits whose check digits agree get the CNJ's punctuation. Every other shape stays as it is."""
    number = identifier(value)
    if 14 <= len(number) <= 20 and (parts := _CNJ_NUMBER.fullmatch(number.zfill(20))):
        sequence, check, *rest = parts.groups()
        if int("".join([sequence, *rest, check])) % 97 == 1:
            return f"{sequence}-{check}.{'.'.join(rest)}"
    return number


def nested(value: Any) -> Any:
    """The list or object that JSON or Python wrote into a cell, or else the value itself."""
    if isinstance(value, str) and value.lstrip().startswith(("[", "{")) and len(value) < 100_000:
        for parse in (orjson.loads, ast.literal_eval):
            with suppress(ValueError, SyntaxError, RecursionError, MemoryError, TypeError):
                parsed = parse(value.strip())
                return list(parsed) if isinstance(parsed, tuple) else parsed
    return value


def as_list(value: Any) -> list[Any] | None:
    """A list, also one that was written into a cell."""
    found = nested(value)
    return found if isinstance(found, list) else None


def groups(value: Any, commas: bool = False) -> grammar.Groups:
    """Labels that arrive as a list are taken as they are; only text is parsed."""
    items = as_list(value)
    if items is None:
        return grammar.parse(text(value), commas)
    return grammar.distinct([line(label) for label in (item if isinstance(item, list) else [item])] for item in items)


def same_words(one: grammar.Groups, other: grammar.Groups) -> bool:
    return label_key(grammar.write(one)) == label_key(grammar.write(other))
