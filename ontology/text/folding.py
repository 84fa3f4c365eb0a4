"""What counts as the same text: the folding behind import, search, autocomplete and the models."""

import re
import string
import unicodedata
from functools import cache, lru_cache

_ACCENTS = re.compile("[\u0300-\u036f\u00ad]")
_THOUSANDS = re.compile(r"(?<=\d)\.(?=\d{3}(?!\d))")
_SPACE_OUTSIDE_NUMBERS = re.compile(r"(?<!\d) | (?!\d)")


@cache
def _blanking_table(marks: str) -> bytes:
    kept = (string.ascii_lowercase + string.digits + marks).encode()
    return bytes(byte if byte in kept else ord(" ") for byte in range(256))


def words(text: str, marks: str = "") -> list[str]:
    """The text's words in lower case without accents. Punctuation in `marks` stays, as words."""
    plain = unicodedata.normalize("NFKD", text.replace("º", " ").replace("ª", " ")).lower()
    folded = _ACCENTS.sub("", plain).encode("ascii", "replace").translate(_blanking_table(marks)).decode()
    for mark in marks:
        folded = folded.replace(mark, f" {mark} ")
    return folded.split()


def fold(text: str) -> str:
    """`Boa-fé, Art. 5º` becomes `boa fe art 5`."""
    return " ".join(words(text))


@lru_cache(maxsize=100_000)
def label_key(label: str) -> str:
    """Equal for labels that differ only in case, accents, spacing or punctuation.

    Numbers stay apart: `Art. 12, § 3` is not `Art. 123`, though `6.015` is `6015`.
    """
    return _SPACE_OUTSIDE_NUMBERS.sub("", fold(_THOUSANDS.sub("", label)))
