"""Categories, from the verbetes' probabilities and from one SVM a category. They are refitted without the engine.

Here a category is its column, and `leads` gives the columns that each label leads to.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Self, TypeAlias

import numpy as np
from scipy.sparse import csr_array
from scipy.special import expit

from classifier.features import as_matrix, require_same_features
from classifier.linear import Linear
from classifier.matrices import Sparse, sparse
from classifier.model import SUGGESTIONS, Model
from classifier.ranking.network import Network, Rows
from classifier.records import Document, Scored
from ontology.arrays import Array

MIN_DECISIONS = 80
ENOUGH_DECISIONS = 3000
MOST_LEARNED_FROM = 40_000
CUT = 0.44
LEAST_LIKELIEST = 0.1
# After these, the network has one input a category, which says which one it is looking at.
FEATURES = ("any_log_odds", "best_log_odds", "any", "best", "svm", "svm_root", "mean_svm", "mean_any")

Leads: TypeAlias = Mapping[int, Sequence[int]]


@dataclass(frozen=True)
class Support:
    """(texts, categories): what the suggested verbetes that lead to each category say about it."""

    any: Array  # that at least one is right, were they independent
    best: Array

    @classmethod
    def of(cls, rankings: Sequence[Sequence[Scored]], leads: Leads, category_count: int) -> Self:
        entries = [
            (row, column, probability)
            for row, ranking in enumerate(rankings)
            for label, probability in ranking
            for column in leads.get(label, ())
        ]
        rows, columns, probabilities = np.fromiter(chain.from_iterable(entries), float).reshape(-1, 3).T
        cells = (rows.astype(int), columns.astype(int))
        all_wrong = np.ones((len(rankings), category_count))
        best = np.zeros((len(rankings), category_count))
        np.multiply.at(all_wrong, cells, 1 - probabilities)
        np.maximum.at(best, cells, probabilities)
        return cls(1 - all_wrong, best)


def chosen(probabilities: Array) -> Array:
    """Which categories to propose: the likely ones, or else the likeliest."""
    is_likeliest = probabilities == probabilities.max(-1, keepdims=True, initial=0)
    return (probabilities >= CUT) | (is_likeliest & (probabilities > LEAST_LIKELIEST))


@dataclass(frozen=True)
class _HeldOutFold:
    ids: Array  # (decisions,)
    features: Array  # (decisions, categories, features)
    truth: Array  # (decisions, categories)


@dataclass(frozen=True)
class CategoryModel:
    svms: Linear
    networks: tuple[Network, ...]  # one, unless too few decisions were held out
    held_out_ids: Array  # the decisions that the network learned from
    held_out_probabilities: Array  # and what it made of them
    feature_names: tuple[str, ...] = FEATURES

    @classmethod
    def fit(cls, model: Model, leads: Leads, truth: Sparse, has_truth: Sequence[bool], seed: int = 0) -> Self:
        """`truth` is (the model's examples, categories), and counts only where `has_truth`."""
        known = np.array(has_truth, bool)
        folds = _held_out_folds(model, leads, truth, known, seed)
        svms = _fit_svms(model.index.vectors, truth, known, seed)
        if not _are_enough(folds):
            return cls(svms, (), model.held_out.ids[:0], np.zeros((0, truth.shape[1])))
        ids = np.concatenate([fold.ids for fold in folds])
        features = np.concatenate([fold.features for fold in folds])
        answers = np.concatenate([fold.truth for fold in folds])
        network = Network.fit(Rows.alike(features.reshape(answers.size, -1), answers.ravel()), seed)
        return cls(svms, (network,), ids, expit(network.log_odds(features)))

    def check(self) -> None:
        require_same_features(self.feature_names, FEATURES)

    def probabilities(self, vectors: Sparse, support: Support) -> Array:
        """(texts, categories)."""
        if not self.networks:
            return support.any
        features = _features(support, self.svms.scores(vectors))
        return expit(self.networks[0].log_odds(features))


def _held_out_folds(model: Model, leads: Leads, truth: Sparse, known: Array, seed: int) -> list[_HeldOutFold]:
    """The model's held-out decisions, described by SVMs that did not learn from them either."""
    held_out = model.held_out
    vectors = model.index.vectors
    row_of = {example_id: row for row, example_id in enumerate(model.example_ids.tolist())}
    rows = np.array([row_of[example_id] for example_id in held_out.ids.tolist()], int)
    folds: list[_HeldOutFold] = []
    for number in np.unique(held_out.folds):
        if sum(len(fold.ids) for fold in folds) >= ENOUGH_DECISIONS:
            break
        in_fold = held_out.folds == number
        outside_fold = ~np.isin(np.arange(len(known)), rows[in_fold])
        svms = _fit_svms(vectors, truth, known & outside_fold, seed)

        taken = in_fold & known[rows]
        labels = held_out.labels[taken, :SUGGESTIONS].tolist()
        probabilities = held_out.probabilities[taken, :SUGGESTIONS].tolist()
        rankings = [list(zip(*row, strict=True)) for row in zip(labels, probabilities, strict=True)]
        features = _features(Support.of(rankings, leads, truth.shape[1]), svms.scores(vectors[rows[taken]]))
        folds.append(_HeldOutFold(held_out.ids[taken], features, truth[rows[taken]].toarray() > 0))
    return folds


def _are_enough(folds: list[_HeldOutFold]) -> bool:
    """To fit a network, which also needs both right and wrong answers."""
    if sum(len(fold.ids) for fold in folds) < MIN_DECISIONS:
        return False
    return len(np.unique(np.concatenate([fold.truth for fold in folds]))) == 2


def _fit_svms(vectors: Sparse, truth: Sparse, used: Array, seed: int) -> Linear:
    rows = np.random.default_rng(seed).permutation(np.flatnonzero(used))[:MOST_LEARNED_FROM]
    signs = 2 * truth[rows].toarray().T - 1
    categories, places = np.indices(signs.shape).reshape(2, -1)
    targets = sparse(categories, rows[places], signs.ravel(), (truth.shape[1], truth.shape[0]))
    return Linear.fit(vectors, targets, seed)


def _features(support: Support, svm_scores: Array) -> Array:
    """(texts, categories, features)."""
    features = {
        "any_log_odds": _log_odds(support.any),
        "best_log_odds": _log_odds(support.best),
        "any": support.any,
        "best": support.best,
        "svm": svm_scores,
        "svm_root": np.maximum(svm_scores, 0) ** 0.5,
        "mean_svm": svm_scores.mean(1, keepdims=True),
        "mean_any": support.any.mean(1, keepdims=True),
    }
    category_count = svm_scores.shape[1]
    matrix = np.empty((*svm_scores.shape, len(FEATURES) + category_count), np.float32)
    matrix[..., : len(FEATURES)] = as_matrix(features, FEATURES, svm_scores.shape)
    matrix[..., len(FEATURES) :] = np.eye(category_count, dtype=np.float32)
    return matrix


def _log_odds(probabilities: Array) -> Array:
    """Finite even at zero and one."""
    return np.log((probabilities + 0.003) / (1.003 - probabilities))


def categorise(model: Model, leads: Leads, truth: Array, documents: Sequence[Document]) -> Array:
    """For experiments: fit on (the model's examples, categories), and say which categories each document is in."""
    fitted = CategoryModel.fit(model, leads, csr_array(truth, dtype=np.float32), list(truth.sum(1) > 0))
    rankings = [prediction.ranked for prediction in model.predict(documents)]
    support = Support.of(rankings, leads, truth.shape[1])
    return chosen(fitted.probabilities(model.read(documents).vectors, support))
