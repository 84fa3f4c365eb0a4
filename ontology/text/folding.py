"""What counts as the same text: the folding behind import, search, autocomplete and the models."""

import re
import string
import unicodedata
from collections.abc import Mapping
from functools import cache, lru_cache

_ACCENTS = re.compile("[\u0300-\u036f\u00ad]")
_THOUSANDS_SEPARATOR = re.compile(r"(?<=\d)\.(?=\d{3}(?!\d))")
_SPACE_OUTSIDE_NUMBERS = re.compile(r"(?<!\d) | (?!\d)")


@cache
def _blanking_table(marks: str) -> bytes:
    """For `bytes.translate`: all but lower-case letters, digits and `marks` becomes a space."""
    kept = (string.ascii_lowercase + string.digits + marks).encode()
    return bytes(byte if byte in kept else ord(" ") for byte in range(256))


def words(text: str, marks: str = "") -> list[str]:
    """The text's words in lower case without accents. Punctuation in `marks` stays, as words."""
    # Decomposing would turn the ordinal signs into the letters o and a.
    without_ordinals = text.replace("º", " ").replace("ª", " ")
    decomposed = unicodedata.normalize("NFKD", without_ordinals).lower()
    unaccented = _ACCENTS.sub("", decomposed).encode("ascii", "replace")
    folded = unaccented.translate(_blanking_table(marks)).decode()
    for mark in marks:
        folded = folded.replace(mark, f" {mark} ")
    return folded.split()


def fold(text: str) -> str:
    """`Boa-fé, Art. 5º` becomes `boa fe art 5`."""
    return " ".join(words(text))


def alphabetical(names: Mapping[int, str]) -> list[tuple[int, str]]:
    """Each id and its name, in the order of the folded names."""
    in_order = sorted(names, key=lambda named_id: fold(names[named_id]))
    return [(named_id, names[named_id]) for named_id in in_order]


@lru_cache(maxsize=100_000)
def label_key(label: str) -> str:
    """Equal for labels that differ only in case, accents, spacing or punctuation.

    Numbers stay apart: `Art. 12, § 3` is not `Art. 123`, though `6.015` is `6015`.
    """
    folded = fold(_THOUSANDS_SEPARATOR.sub("", label))
    return _SPACE_OUTSIDE_NUMBERS.sub("", folded)
