"""Categories, from the verbetes' probabilities and from one SVM a category. It is refitted without the engine."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.sparse import csr_array
from scipy.special import expit

from classifier.matrices import Array, Sparse, sparse
from classifier.model import SUGGESTIONS, Model
from classifier.ranking.network import Network
from classifier.records import Document
from classifier.sources.linear import Linear

MIN_DECISIONS = 80
ENOUGH_DECISIONS = 3000
MOST_LEARNED_FROM = 40_000
CUT = 0.44


@dataclass(frozen=True)
class Support:
    """(texts, categories): what the suggested verbetes that lead to each category say about it."""

    any: Array  # that at least one is right, were they independent
    best: Array

    @classmethod
    def of(cls, rankings: Sequence[Sequence[tuple[Sequence[int], float]]], width: int) -> Self:
        """Each ranking has, for each verbete, its categories' columns and its probability."""
        entries = [
            (row, column, chance)
            for row, ranking in enumerate(rankings)
            for columns, chance in ranking
            for column in columns
        ]
        rows, columns, chances = np.array(entries).reshape(-1, 3).T
        where = rows.astype(int), columns.astype(int)
        missed = np.ones((len(rankings), width))
        best = np.zeros((len(rankings), width))
        np.multiply.at(missed, where, 1 - chances)
        np.maximum.at(best, where, chances)
        return cls(1 - missed, best)


def _features(support: Support, direct: Array) -> Array:
    odds = [np.log((each + 0.003) / (1.003 - each)) for each in (support.any, support.best)]
    columns = [
        *odds,
        support.any,
        support.best,
        direct,
        np.maximum(direct, 0) ** 0.5,
        direct.mean(1, keepdims=True),
        support.any.mean(1, keepdims=True),
    ]
    which = np.broadcast_to(np.eye(direct.shape[1], dtype=np.float32), (*direct.shape, direct.shape[1]))
    return np.concatenate([np.stack(np.broadcast_arrays(*columns), -1), which], -1, dtype=np.float32)


def chosen(probabilities: Array) -> Array:
    """Which categories to propose: the likely ones, or else the likeliest."""
    return (probabilities >= CUT) | (
        (probabilities == probabilities.max(-1, keepdims=True, initial=0)) & (probabilities > 0.1)
    )


def _direct(vectors: Sparse, truth: Sparse, used: Array, seed: int) -> Linear:
    rows = np.random.default_rng(seed).permutation(np.flatnonzero(used))[:MOST_LEARNED_FROM]
    signs = 2 * truth[rows].toarray().T - 1
    categories, places = np.indices(signs.shape).reshape(2, -1)
    return Linear.fit(vectors, sparse(categories, rows[places], signs.ravel(), (truth.shape[1], truth.shape[0])), seed)


@dataclass(frozen=True)
class CategoryModel:
    direct: Linear
    networks: tuple[Network, ...]  # one, unless too few decisions were held out
    held_ids: Array  # the decisions that it was weighed on, and what it made of them
    held_probabilities: Array

    @classmethod
    def fit(
        cls, model: Model, leads: dict[int, list[int]], truth: Sparse, has_truth: Sequence[bool], seed: int = 0
    ) -> Self:
        """`leads` has each verbete's categories' columns. `truth` is (the model's examples, categories) where `has_truth`."""
        held = model.held_out
        vectors = model.index.vectors
        width = truth.shape[1]
        known = np.array(has_truth, bool)
        row_of = {example: row for row, example in enumerate(model.example_ids.tolist())}
        rows = np.array([row_of[example] for example in held.ids.tolist()], int)
        features: list[Array] = []
        answers: list[Array] = []
        ids = []
        for fold in np.unique(held.folds):
            if sum(map(len, answers)) < ENOUGH_DECISIONS:
                taken = (held.folds == fold) & known[rows]
                direct = _direct(
                    vectors, truth, known & ~np.isin(np.arange(len(known)), rows[held.folds == fold]), seed
                )
                ranked = zip(
                    held.labels[taken, :SUGGESTIONS].tolist(),
                    held.probabilities[taken, :SUGGESTIONS].tolist(),
                    strict=True,
                )
                rankings = [
                    [(leads.get(label, ()), chance) for label, chance in zip(*pair, strict=True)] for pair in ranked
                ]
                features.append(_features(Support.of(rankings, width), direct.scores(vectors[rows[taken]])))
                ids.append(held.ids[taken])
                answers.append(truth[rows[taken]].toarray() > 0)
        direct = _direct(vectors, truth, known, seed)
        if sum(map(len, answers)) < MIN_DECISIONS or len(np.unique(np.concatenate(answers))) < 2:
            return cls(direct, (), held.ids[:0], np.zeros((0, width)))
        seen = np.concatenate(features)
        right = np.concatenate(answers)
        network = Network.fit(seen.reshape(right.size, -1), right.ravel(), np.ones(right.size, np.float32), seed)
        return cls(direct, (network,), np.concatenate(ids), expit(network.log_odds(seen)))

    def probabilities(self, vectors: Sparse, support: Support) -> Array:
        """(texts, categories)."""
        if not self.networks:
            return support.any
        return expit(self.networks[0].log_odds(_features(support, self.direct.scores(vectors))))


def categorise(model: Model, leads: dict[int, list[int]], truth: Array, documents: Sequence[Document]) -> Array:
    """For experiments: fit on (the model's examples, categories), and say which categories each document is in."""
    fitted = CategoryModel.fit(model, leads, csr_array(truth, dtype=np.float32), list(truth.sum(1) > 0))
    rankings = [[(leads.get(label, ()), chance) for label, chance in each.ranked] for each in model.predict(documents)]
    return chosen(fitted.probabilities(model.read(documents).vectors, Support.of(rankings, truth.shape[1])))
