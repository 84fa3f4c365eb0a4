"""Cells as names, process numbers and headers."""

import ast
import re
from contextlib import suppress
from functools import lru_cache
from typing import Any

import orjson

from ontology.headers import grammar
from ontology.text.cleaning import one_line
from ontology.text.folding import label_key
from verbetacao.core.tables.cells import cell_identifier, cell_text

LONGEST_PARSED_CELL = 100_000  # characters
CNJ_DIGITS = 20
FEWEST_CNJ_DIGITS = 14  # once a spreadsheet has dropped the zeros before it
_CNJ_NUMBER = re.compile(r"(\d{7})(\d{2})(\d{4})(\d)(\d{2})(\d{4})")
_cached_one_line = lru_cache(maxsize=50_000)(one_line)  # courts, names and labels repeat


def single_line(cell: Any) -> str:
    return _cached_one_line(cell_text(cell))


def process_number(cell: Any) -> str:
    """Twenty bare digits whose check digits agree get the CNJ's punctuation. Every other shape stays as it is."""
    number = cell_identifier(cell)
    if not FEWEST_CNJ_DIGITS <= len(number) <= CNJ_DIGITS:
        return number
    parts = _CNJ_NUMBER.fullmatch(number.zfill(CNJ_DIGITS))
    if not parts:
        return number
    sequence, check, year, branch, court, origin = parts.groups()
    # With its check digits moved to the end, a valid number leaves 1 when divided by 97.
    if int(sequence + year + branch + court + origin + check) % 97 != 1:
        return number
    return f"{sequence}-{check}.{year}.{branch}.{court}.{origin}"


def with_structure(cell: Any) -> Any:
    """The list or object that JSON or Python wrote into a cell, or else the cell itself."""
    if isinstance(cell, str) and cell.lstrip().startswith(("[", "{")) and len(cell) < LONGEST_PARSED_CELL:
        for parse in (orjson.loads, ast.literal_eval):
            with suppress(ValueError, SyntaxError, RecursionError, MemoryError, TypeError):
                parsed = parse(cell.strip())
                return list(parsed) if isinstance(parsed, tuple) else parsed
    return cell


def as_list(cell: Any) -> list[Any] | None:
    """A list, also one that was written into a cell."""
    value = with_structure(cell)
    return value if isinstance(value, list) else None


def header_groups(cell: Any, commas: bool = False) -> grammar.Groups:
    """Labels that arrive as a list are taken as they are; only text is parsed."""
    items = as_list(cell)
    if items is None:
        return grammar.parse(cell_text(cell), commas)
    return grammar.distinct(map(_group, items))


def _group(item: Any) -> list[str]:
    """An item of a list is one label, or a list of a label and its qualifiers."""
    if isinstance(item, list):
        return [single_line(label) for label in item]
    return [single_line(item)]


def same_words(one: grammar.Groups, other: grammar.Groups) -> bool:
    return label_key(grammar.write(one)) == label_key(grammar.write(other))
