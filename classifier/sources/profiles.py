"""Each label's typical terms: the centroid of its decisions, and its cues, the terms that seldom occur without it."""

from dataclasses import dataclass
from functools import partial
from typing import Self

import numpy as np

from classifier.features import Features
from classifier.matrices import Sparse, kernel, largest_in_rows, only_rows, product, stacked, take, unit_rows, with_data
from classifier.sources.archive import TrainingData
from classifier.sources.interface import Describe, Query, Source
from ontology.arrays import Array

TERMS_A_LABEL = 150
WEAKEST_CUE = 0.03
CENTROID_STRENGTH = np.float32(2)
BLOCK = 256


@dataclass(frozen=True)
class Profiles(Source):
    KIND = "profiles"
    FEATURES = (
        "centroid",  # the text's similarity to the label's centroid
        "centroid_margin",  # as a share of the best candidate's
        "cue",  # about the strongest of its cues that the text holds
    )

    centroids: Sparse  # (terms, labels)
    cues: Sparse  # (terms, labels)

    @classmethod
    def fit(cls, data: TrainingData, seed: int) -> Self:
        by_label = data.headers.T.tocsr()
        vectors = only_rows(data.texts.vectors, data.used)
        return cls(_centroids(by_label, vectors), _cues(by_label, vectors))

    def label_counts(self) -> set[int]:
        return {self.centroids.shape[1], self.cues.shape[1]}

    def propose(self, query: Query, strengths: Array) -> Describe:
        similarities = product(query.texts.vectors, self.centroids, query.label_count)
        _add_strength(similarities, strengths)
        return partial(self._describe, query, similarities)

    def _describe(self, query: Query, similarities: Array, labels: Array) -> Features:
        similarity = take(similarities, labels)
        cubed_cues = product(query.texts.vectors.sign(), self.cues, query.label_count)
        return {
            "centroid": np.sqrt(similarity),
            "centroid_margin": similarity / np.maximum(similarity.max(1, keepdims=True), 1e-6),
            "cue": np.cbrt(take(cubed_cues, labels)),
        }


@kernel
def _add_strength(similarities: Array, strengths: Array) -> None:
    for row in range(len(strengths)):
        for label in range(strengths.shape[1]):
            strengths[row, label] += CENTROID_STRENGTH * similarities[row, label]


def _centroids(by_label: Sparse, vectors: Sparse) -> Sparse:
    def block(labels: slice) -> Sparse:
        return largest_in_rows(unit_rows(by_label[labels] @ vectors), TERMS_A_LABEL)

    return stacked(block, by_label.shape[0], BLOCK).T.tocsr()


def _cues(by_label: Sparse, vectors: Sparse) -> Sparse:
    present = vectors.sign()
    occurrences = np.bincount(vectors.indices, minlength=vectors.shape[1]).astype(np.float32)

    def block(labels: slice) -> Sparse:
        with_label = by_label[labels] @ present
        # The share of the term's decisions that have the label, discounted so that a single one says little.
        share = (with_label.data - np.float32(0.9)) / (occurrences[with_label.indices] + 3)
        # Cubed, so that a sum over a text's terms is close to its strongest cue.
        cubed = with_data(with_label, share * share * share * (share > WEAKEST_CUE))
        cubed.eliminate_zeros()
        return largest_in_rows(cubed, TERMS_A_LABEL)

    return stacked(block, by_label.shape[0], BLOCK).T.tocsr()
