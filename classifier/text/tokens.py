"""Words as 64-bit codes, so that no dictionary has to be stored or loaded.

From its lowest bit, a code has a 31-bit hash of the word's stem, an unused bit, a 16-bit hash of the word's form, and
a 15-bit hash of its first four letters.
"""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple, Self

import numpy as np

from classifier.matrices import Sparse, locate, sparse
from classifier.storage.variants import require
from ontology.arrays import Array
from ontology.text.folding import words
from ontology.text.stemming import FUNCTION_WORDS, modern, stem

MARKS = ".;:"
SKIPPED = 0  # the code of a function word, which is left out
PAUSE = 1  # the code of any of the marks
FORM_SHIFT = 32
PREFIX_SHIFT = 48
PREFIX_LETTERS = 4
# A stem's key is below the first of these, a pair's is between them, and a form's has the second's bit set.
FIRST_PAIR_KEY = np.uint64(1 << 32)
FIRST_FORM_KEY = np.uint64(1 << 63)


def _hash(letters: bytes, bits: int) -> int:
    return zlib.crc32(letters) >> (32 - bits)


@lru_cache(maxsize=300_000)
def code(word: str) -> int:
    """The code of a folded word."""
    if word in MARKS:
        return PAUSE
    if word in FUNCTION_WORDS:
        return SKIPPED
    form = modern(word).encode()
    stem_hash = max(_hash(stem(word).encode(), 31), PAUSE + 1)
    form_hash = _hash(form.removesuffix(b"s"), 16)
    prefix_hash = _hash(form[:PREFIX_LETTERS], 15)
    return stem_hash | (form_hash << FORM_SHIFT) | (prefix_hash << PREFIX_SHIFT)


def _codes(text: str, marks: str) -> Array:
    codes = map(code, words(text, marks))
    return np.fromiter(filter(None, codes), np.int64)  # which drops SKIPPED


class Keys(NamedTuple):
    """Every occurrence of some kind of term: the text that it is in, and the term's key."""

    rows: Array
    keys: Array

    @classmethod
    def joined(cls, *kinds: "Keys") -> "Keys":
        rows = np.concatenate([kind.rows for kind in kinds])
        keys = np.concatenate([kind.keys for kind in kinds])
        return cls(rows, keys)

    def counts(self, known_keys: Array, text_count: int) -> Sparse:
        """(texts, known keys): how often each key occurs in each text."""
        # Looking keys up in order keeps the search in cache, and leaves each row sorted.
        order = np.argsort(self.keys)
        columns, found = locate(known_keys, self.keys[order])
        return sparse(self.rows[order][found], columns[found], 1, (text_count, len(known_keys)))


@dataclass(frozen=True)
class Tokens:
    """Many texts' codes, end to end: text i is `codes[starts[i] : starts[i + 1]]`."""

    codes: Array
    starts: Array

    @classmethod
    def of(cls, texts: Sequence[str], marks: str = MARKS) -> Self:
        return cls.joined([_codes(text, marks) for text in texts])

    @classmethod
    def of_labels(cls, labels: Sequence[str]) -> Self:
        """A label is one phrase, whatever punctuation it has."""
        return cls.of(labels, marks="")

    @classmethod
    def joined(cls, rows: Sequence[Array]) -> Self:
        codes = np.concatenate([np.zeros(0, np.int64), *rows])
        starts = np.cumsum([0, *map(len, rows)])
        return cls(codes, starts)

    def check(self) -> None:
        starts = self.starts
        require(starts[0] == 0 and starts[-1] == len(self.codes) and (self.lengths >= 0).all(), "texts out of order")

    def __len__(self) -> int:
        return len(self.starts) - 1

    def __add__(self, other: "Tokens") -> "Tokens":
        starts = np.concatenate([self.starts, other.starts[1:] + len(self.codes)])
        return Tokens(np.concatenate([self.codes, other.codes]), starts)

    def row(self, index: int) -> Array:
        return self.codes[self.starts[index] : self.starts[index + 1]]

    def select(self, rows: Array | slice) -> Self:
        return self.joined([self.row(index) for index in np.arange(len(self))[rows]])

    @property
    def lengths(self) -> Array:
        return np.diff(self.starts)

    @property
    def stem_codes(self) -> Array:
        """The low half of each code."""
        return self.codes.astype(np.int32)

    def has_words(self) -> Array:
        """(texts,): false for a text of nothing but function words and marks."""
        rows, stems = self.stems()
        return np.bincount(rows[stems != PAUSE], minlength=len(self)) > 0

    def digests(self) -> Array:
        """(texts,): a 32-bit hash of each text's words, which is the same for equal texts."""
        rows = (self.row(index) for index in range(len(self)))
        return np.array([zlib.crc32(codes[codes > PAUSE].tobytes()) for codes in rows], np.int64)

    def stems(self) -> Keys:
        return Keys(self._rows(), self.stem_codes.astype(np.uint64))

    def forms(self) -> Keys:
        return Keys(self._rows(), self.codes.astype(np.uint64) | FIRST_FORM_KEY)

    def pairs(self) -> Keys:
        """Adjacent stems, the first in the high half of the key and the second in the low half."""
        rows, stems = self.stems()
        in_one_text = rows[:-1] == rows[1:]
        keys = (stems[:-1] << np.uint64(32)) | stems[1:]
        return Keys(rows[1:][in_one_text], keys[in_one_text])

    def terms(self) -> Keys:
        return Keys.joined(self.stems(), self.forms(), self.pairs())

    def _rows(self) -> Array:
        return np.repeat(np.arange(len(self)), self.lengths)
