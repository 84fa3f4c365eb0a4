"""Texts as vectors: stems, word forms and pairs of stems, weighted by sublinear TF-IDF."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from classifier.matrices import Sparse, locate, stacked, unit_rows, with_data
from classifier.storage.variants import require
from classifier.text.tokens import FIRST_FORM_KEY, FIRST_PAIR_KEY, Tokens
from ontology.arrays import Array

MAX_TERMS = 500_000
STEM_WEIGHT = 1.0
PAIR_WEIGHT = 0.85
FORM_WEIGHT = 0.6
BLOCK = 1024


@dataclass(frozen=True)
class TfIdf:
    """The terms of a corpus, as sorted keys, and their weights."""

    keys: Array
    idf: Array

    @classmethod
    def fit(cls, tokens: Tokens) -> tuple[Self, Sparse]:
        """Also gives the texts' vectors."""
        keys = _repeated_terms(tokens)
        counts = stacked(lambda rows: _counts(keys, tokens.select(rows)), len(tokens), BLOCK)
        texts_with_term = np.bincount(counts.indices, minlength=len(keys))
        idf = np.log((len(tokens) + 1) / (texts_with_term + 1)) + 1
        idf *= np.select([keys >= FIRST_FORM_KEY, keys >= FIRST_PAIR_KEY], [FORM_WEIGHT, PAIR_WEIGHT], STEM_WEIGHT)
        tfidf = cls(keys, idf.astype(np.float32))
        return tfidf, tfidf._weigh(counts)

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
        weights = (1 + np.log(counts.data)) * self.idf[counts.indices]
        return unit_rows(with_data(counts, weights))


def _repeated_terms(tokens: Tokens) -> Array:
    """The sorted keys of the terms that occur at least twice, or of the commonest if those are too many."""
    keys, counts = np.unique(tokens.terms().keys, return_counts=True)
    repeated = counts > 1
    commonest = np.argsort(-counts[repeated], kind="stable")[:MAX_TERMS]
    return keys[repeated][np.sort(commonest)]


def _counts(keys: Array, tokens: Tokens) -> Sparse:
    return tokens.terms().counts(keys, len(tokens))
