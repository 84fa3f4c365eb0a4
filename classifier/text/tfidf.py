"""Text as numbers: stems, word forms and pairs of stems, weighted by sublinear TF-IDF."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Self

import numpy as np

from classifier.files import require
from classifier.matrices import Array, Sparse, locate, sparse, stacked, unit_rows, with_data
from ontology.text.folding import words
from ontology.text.stemming import FUNCTION_WORDS, modern, stem

MARKS = ".;:"
SKIPPED = 0
PAUSE = 1
MAX_TERMS = 500_000
STEM_WEIGHT = 1.0
PAIR_WEIGHT = 0.85
FORM_WEIGHT = 0.6
_FORM_FLAG = np.uint64(1 << 63)


@lru_cache(maxsize=300_000)
def code(word: str) -> int:
    """A folded word as hashes, so that no dictionary has to be stored or loaded.

    From the lowest bit: 31 of its stem, one unused, 16 of its form and 15 of its first four letters.
    """
    if word in MARKS:
        return PAUSE
    if word in FUNCTION_WORDS:
        return SKIPPED
    form = modern(word).encode()
    stem_hash = max(zlib.crc32(stem(word).encode()) >> 1, PAUSE + 1)
    return stem_hash | zlib.crc32(form.removesuffix(b"s")) >> 16 << 32 | zlib.crc32(form[:4]) >> 17 << 48


@dataclass(frozen=True)
class Tokens:
    """Many texts' codes, end to end: text i is `codes[starts[i] : starts[i + 1]]`."""

    codes: Array
    starts: Array

    @classmethod
    def of(cls, texts: Sequence[str], marks: str = MARKS) -> Self:
        return cls.joined([np.fromiter(filter(None, map(code, words(text, marks))), np.int64) for text in texts])

    @classmethod
    def joined(cls, rows: Sequence[Array]) -> Self:
        return cls(np.concatenate([np.zeros(0, np.int64), *rows]), np.cumsum([0, *map(len, rows)]))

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
        return self.codes.astype(np.int32)

    # Each of these gives the text and the key of every occurrence. The three kinds of key cannot collide.

    def stems(self) -> tuple[Array, Array]:
        return np.repeat(np.arange(len(self)), self.lengths), self.stem_codes.astype(np.uint64)

    def forms(self) -> tuple[Array, Array]:
        return self.stems()[0], self.codes.astype(np.uint64) | _FORM_FLAG

    def pairs(self) -> tuple[Array, Array]:
        rows, keys = self.stems()
        inside = rows[:-1] == rows[1:]
        return rows[1:][inside], (keys[:-1] << np.uint64(32) | keys[1:])[inside]

    def terms(self) -> tuple[Array, Array]:
        rows, keys = zip(self.stems(), self.forms(), self.pairs(), strict=True)
        return np.concatenate(rows), np.concatenate(keys)


def count(known: Array, rows: Array, keys: Array, height: int) -> Sparse:
    """(height, known keys): how often each key occurs in each text."""
    # Looking keys up in order keeps the search in cache, and leaves each row sorted.
    order = np.argsort(keys)
    columns, found = locate(known, keys[order])
    return sparse(rows[order][found], columns[found], 1, (height, len(known)))


@dataclass(frozen=True)
class Terms:
    """The terms of a corpus, as sorted keys, and their weights."""

    keys: Array
    idf: Array

    @classmethod
    def fit(cls, tokens: Tokens) -> tuple[Self, Sparse]:
        """The terms that occur at least twice, and the texts' vectors."""
        keys, counts = np.unique(tokens.terms()[1], return_counts=True)
        keys = keys[counts > 1]
        counts = counts[counts > 1]
        keys = keys[np.sort(np.argsort(-counts, kind="stable")[:MAX_TERMS])]
        matrix = stacked(lambda rows: _counts(keys, tokens.select(rows)), len(tokens), 1024)
        idf = np.log((len(tokens) + 1) / (np.bincount(matrix.indices, minlength=len(keys)) + 1)) + 1
        idf *= np.select([keys >= _FORM_FLAG, keys >= 1 << 32], [FORM_WEIGHT, PAIR_WEIGHT], STEM_WEIGHT)
        terms = cls(keys, idf.astype(np.float32))
        return terms, terms._weigh(matrix)

    def check(self) -> None:
        require(len(self.keys) == len(self.idf) and (self.idf > 0).all(), "a term has no weight")

    def vectors(self, tokens: Tokens) -> Sparse:
        """(texts, terms), each row of length one."""
        return self._weigh(_counts(self.keys, tokens))

    def rarity(self, stems: Array) -> Array:
        """The weight of each stem; one that the corpus lacks counts as its rarest."""
        columns, found = locate(self.keys, stems)
        weights = np.full(len(stems), self.idf.max(initial=1), np.float32)
        weights[found] = self.idf[columns[found]]
        return weights

    def _weigh(self, counts: Sparse) -> Sparse:
        return unit_rows(with_data(counts, (1 + np.log(counts.data)) * self.idf[counts.indices]))


def _counts(keys: Array, tokens: Tokens) -> Sparse:
    return count(keys, *tokens.terms(), len(tokens))
