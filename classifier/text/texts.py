"""A batch of documents, read once into the forms that the sources use."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from classifier.matrices import Sparse, only_rows
from classifier.records import Document
from classifier.text.tokens import Tokens
from ontology.arrays import Array
from ontology.text.folding import label_key

DAYS_A_YEAR = 365.25


@dataclass(frozen=True)
class Origins:
    """Where and when each document was decided. Zero is an unknown court or year."""

    courts: Array  # a hash of the name
    years: Array  # with their fractions

    @classmethod
    def of(cls, documents: Sequence[Document]) -> Self:
        courts = [zlib.crc32(label_key(document.court).encode()) for document in documents]
        years = [document.day.toordinal() / DAYS_A_YEAR if document.day else 0 for document in documents]
        return cls(np.array(courts, np.uint32), np.array(years, np.float32))

    def select(self, rows: Array | slice) -> "Origins":
        return Origins(self.courts[rows], self.years[rows])


@dataclass(frozen=True)
class Texts:
    tokens: Tokens
    vectors: Sparse  # (texts, terms), in TF-IDF
    origins: Origins

    def __len__(self) -> int:
        return len(self.tokens)

    def select(self, rows: Array | slice) -> "Texts":
        return Texts(self.tokens.select(rows), self.vectors[rows], self.origins.select(rows))

    def without(self, rows: Sequence[int]) -> "Texts":
        """The same batch, with these texts emptied."""
        if not rows:
            return self
        kept = ~np.isin(np.arange(len(self)), rows)
        no_words = self.tokens.codes[:0]
        tokens = Tokens.joined([self.tokens.row(row) if keep else no_words for row, keep in enumerate(kept)])
        return Texts(tokens, only_rows(self.vectors, kept), self.origins)
