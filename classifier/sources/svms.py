"""One linear SVM a label, and one for each word of the labels, which rare labels share with common ones."""

from dataclasses import dataclass
from functools import partial
from typing import Self

import numpy as np
from scipy.sparse import hstack

from classifier.features import Features
from classifier.linear import Linear
from classifier.matrices import (
    Sparse,
    SparseParts,
    from_slots,
    kernel,
    largest_in_rows,
    only_rows,
    product,
    sparse,
    sparse_parts,
    stacked,
    take,
    top,
)
from classifier.sources.archive import TrainingData
from classifier.sources.interface import Describe, Query, Source
from classifier.storage.variants import require
from classifier.text.neighbours import Neighbours
from ontology.arrays import Array

CONFUSIONS = 70  # labels that each decision is a negative example for
LITERAL_CONFUSION = 0.02  # the vote that a label gets for having its words in the text
NEGATIVES = 100
NEGATIVES_A_POSITIVE = 10
RANDOM_NEGATIVES = 20
REJECTION_COST = 2.0
MIN_LABEL_USES = 2
MIN_WORD_USES = 5
BLOCK = 128


@dataclass(frozen=True)
class Svms(Source):
    KIND = "svms"
    FEATURES = (
        "linear",  # the label's SVM's score
        "linear_margin",  # how far that is below the best candidate's
        "linear_bias",
        "word_linear",  # the mean score of its words' SVMs
        "weakest_word",  # and the lowest
    )

    by_label: Linear
    by_word: Linear
    label_words: Sparse  # (labels, words): each word's share of the label

    @classmethod
    def fit(cls, data: TrainingData, seed: int) -> Self:
        both_used = data.used[data.neighbours.rows] & data.used[:, None]
        neighbours = data.neighbours.nearest(both_used)
        by_label = Linear.fit(data.text_and_label_vectors, _label_targets(data, neighbours, seed), seed)
        by_word = Linear.fit(data.text_and_label_vectors, _word_targets(data, neighbours, seed), seed)
        return cls(by_label, by_word, data.label_words)

    def check(self) -> None:
        require(self.label_words.shape[1] == self.by_word.weights.shape[1], "its labels' words differ")

    def label_counts(self) -> set[int]:
        return {self.by_label.weights.shape[1], len(self.by_label.bias)}

    def propose(self, query: Query, strengths: Array) -> Describe:
        scores = self.by_label.scores(query.texts.vectors, query.label_count)
        _add_positive(scores, strengths)
        return partial(self._describe, query, scores)

    def _describe(self, query: Query, all_scores: Array, labels: Array) -> Features:
        scores = take(all_scores, labels)
        word_scores = self.by_word.scores(query.texts.vectors)
        mean = np.zeros(labels.shape, np.float32)
        least = np.zeros(labels.shape, np.float32)
        _mean_and_least(sparse_parts(self.label_words), labels, word_scores, mean, least)
        return {
            "linear": scores,
            "linear_margin": scores - scores.max(1, keepdims=True),
            "linear_bias": query.for_every_label(self.by_label.bias)[labels],
            "word_linear": mean,
            "weakest_word": least,
        }


@kernel
def _add_positive(scores: Array, strengths: Array) -> None:
    for row in range(len(strengths)):
        for label in range(strengths.shape[1]):
            strengths[row, label] += max(scores[row, label], np.float32(0))


@kernel
def _mean_and_least(label_words: SparseParts, labels: Array, word_scores: Array, mean: Array, least: Array) -> None:
    """Over each candidate's words. A label created since training has none."""
    starts, words, shares = label_words
    for row in range(len(labels)):
        for slot in range(labels.shape[1]):
            label = labels[row, slot]
            if label < len(starts) - 1:
                for i in range(starts[label], starts[label + 1]):
                    score = word_scores[row, words[i]]
                    mean[row, slot] += shares[i] * score
                    least[row, slot] = score if i == starts[label] else min(least[row, slot], score)


def _label_targets(data: TrainingData, neighbours: Neighbours, seed: int) -> Sparse:
    """(labels, decisions and then labels): a label's own name is one more positive example of it."""
    # A label whose words are in the text, yet is not in the header, is a mistake worth learning from.
    confusions = _confusions(neighbours, data.headers) + data.with_words * LITERAL_CONFUSION
    targets = _targets(data.headers, confusions, data.used, seed)
    rejections = data.rejections.T.tocsr()
    not_rejected = targets - targets * rejections
    targets = not_rejected - rejections * REJECTION_COST
    labels = np.arange(data.headers.shape[1])
    own_name = sparse(labels, labels, 1, (len(labels), len(labels)))
    return only_rows(hstack([targets, own_name], "csr"), data.headers.sum(0) >= MIN_LABEL_USES)


def _word_targets(data: TrainingData, neighbours: Neighbours, seed: int) -> Sparse:
    """(words, decisions)."""
    header_words = (data.headers @ data.label_words).sign()
    targets = _targets(header_words, _confusions(neighbours, header_words), data.used, seed)
    return only_rows(targets, header_words.sum(0) >= MIN_WORD_USES)


def _confusions(neighbours: Neighbours, headers: Sparse) -> Sparse:
    """(decisions, labels): the neighbours' votes."""
    decision_count, label_count = headers.shape

    def block(rows: slice) -> Sparse:
        voters = from_slots(neighbours.rows[rows], neighbours.similarity[rows] ** 2, decision_count)
        labels, votes = top(product(voters, headers), CONFUSIONS)
        return from_slots(labels, votes, label_count)

    return stacked(block, decision_count, BLOCK)


def _targets(headers: Sparse, confusions: Sparse, used: Array, seed: int) -> Sparse:
    """(labels, decisions): one for each label's positives, minus one for its hardest negatives and a few random."""
    positives = headers.T.tocsr()
    wanted = NEGATIVES + NEGATIVES_A_POSITIVE * np.diff(positives.indptr)
    hardest = largest_in_rows(confusions.T.tocsr(), wanted)
    labels = np.repeat(np.arange(headers.shape[1]), RANDOM_NEGATIVES if used.any() else 0)
    decisions = np.random.default_rng(seed).choice(np.flatnonzero(used), len(labels))
    drawn = sparse(labels, decisions, 1, positives.shape)
    examples = (positives + hardest + drawn).sign()
    return 2 * positives - examples
