"""The labels' own words, and how much of each label a text holds."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from classifier.matrices import Sparse, product, sparse
from classifier.text.tfidf import TfIdf
from classifier.text.tokens import Keys, Tokens
from ontology.arrays import Array

WHOLE = 0.999  # a coverage above this is all of the label, but for rounding


def _shares(occurrences: Keys, weights: Array, label_count: int) -> tuple[Array, Sparse]:
    """The distinct keys and (keys, labels): the share of each label's weight that each key carries."""
    labels = occurrences.rows
    distinct, key_rows = np.unique(occurrences.keys, return_inverse=True)
    shares = weights / np.bincount(labels, weights, label_count)[labels]
    return distinct, sparse(key_rows, labels, shares, (len(distinct), label_count))


@dataclass(frozen=True)
class Lexicon:
    labels: Tokens
    weight: Array  # (labels,): how rare each label's words are, summed
    words: Array  # the sorted keys of the stems in any label
    word_shares: Sparse  # (words, labels)
    pairs: Array  # the sorted keys of the adjacent stems in any label
    pair_shares: Sparse  # (pairs, labels)

    @classmethod
    def fit(cls, labels: Tokens, tfidf: TfIdf) -> Self:
        stems = labels.stems()
        rarity = tfidf.rarity(stems.keys)
        weight = np.bincount(stems.rows, rarity, len(labels)).astype(np.float32)
        word_keys, word_shares = _shares(stems, rarity, len(labels))
        # A label of one word is its own only pair.
        alone = labels.lengths[stems.rows] == 1
        pairs = Keys.joined(labels.pairs(), Keys(stems.rows[alone], stems.keys[alone]))
        pair_keys, pair_shares = _shares(pairs, np.ones(len(pairs.keys)), len(labels))
        return cls(labels, weight, word_keys, word_shares, pair_keys, pair_shares)

    def label_counts(self) -> set[int]:
        return {len(self.labels), len(self.weight), self.word_shares.shape[1], self.pair_shares.shape[1]}

    def word_coverage(self, texts: Tokens) -> Array:
        """(texts, labels): the share of a label's words that the text holds."""
        present = texts.stems().counts(self.words, len(texts)).sign()
        return product(present, self.word_shares)

    def pair_coverage(self, texts: Tokens) -> Array:
        """(texts, labels): the share of a label's adjacent pairs of words that the text holds."""
        present = Keys.joined(texts.stems(), texts.pairs()).counts(self.pairs, len(texts)).sign()
        return product(present, self.pair_shares)
