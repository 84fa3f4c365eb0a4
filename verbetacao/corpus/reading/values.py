"""Cells as text, flags, process numbers and headers."""

import ast
import re
from contextlib import suppress
from functools import lru_cache
from typing import Any

import orjson

from ontology import header as grammar
from ontology.cleaning import one_line
from ontology.folding import fold, label_key

_NOTHING = frozenset(["null", "none", "nan", "na", "n/a", "#n/a", "#n/d", "n/d", "\\n", "-", "–", "—"])
_NO = frozenset(
    [
        "0",
        "0 0",
        "n",
        "nao",
        "no",
        "f",
        "false",
        "falso",
        "publico",
        "publica",
        "sem sigilo",
        "sem segredo",
        "nenhum",
    ]
)
_one_line = lru_cache(maxsize=50_000)(one_line)  # courts, names and labels repeat
_CNJ_NUMBER = re.compile(r"(\d{7})(\d{2})(\d{4})(\d)(\d{2})(\d{4})")


def text(value: Any) -> str:
    """Empty for the many ways that programs write "no value"."""
    if isinstance(value, list):
        return "\n".join(map(text, value))
    if isinstance(value, dict):
        return next(
            (text(value[key]) for key in ("label", "nome", "name", "descricao", "sigla", "texto") if key in value), ""
        )
    written = "" if value is None else str(value).strip()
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


def flag(value: Any) -> str:
    """Empty only if the cell says nothing at all."""
    return text(value) or (str(value) if isinstance(value, dict) and value else "")


def is_secret(value: Any) -> bool:
    """Anything but a plain no counts as a yes: hiding a decision by mistake is the smaller harm."""
    written = flag(value)
    return bool(written) and fold(written) not in _NO


def as_list(value: Any) -> list[Any] | None:
    """A list, also one that JSON or Python wrote into a cell."""
    if isinstance(value, str) and value.lstrip().startswith("[") and len(value) < 100_000:
        for parse in (orjson.loads, ast.literal_eval):
            with suppress(ValueError, SyntaxError, RecursionError, MemoryError, TypeError):
                return as_list(list(parse(value.strip())))
    return value if isinstance(value, list) else None


def groups(value: Any, commas: bool = False) -> grammar.Groups:
    """Labels that arrive as a list are taken as they are; only text is parsed."""
    items = as_list(value)
    if items is None:
        return grammar.parse(text(value), commas)
    return grammar.distinct([line(label) for label in (item if isinstance(item, list) else [item])] for item in items)


def same_words(one: grammar.Groups, other: grammar.Groups) -> bool:
    return label_key(grammar.write(one)) == label_key(grammar.write(other))
