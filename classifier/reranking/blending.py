"""Weigh a re-ranker's opinion of each candidate against the engine's, by logistic regression."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.special import expit, logit

from classifier.features import as_matrix, require_same_features
from ontology.arrays import Array

FEATURES = ("engine", "known_engine", "known", "opinion", "opinion_probability", "usual")
SUREST = 1e-4  # the engine's probabilities are kept this far from zero and one


@dataclass(frozen=True)
class Opinions:
    """What a re-ranker makes of each candidate. Each is (documents, slots)."""

    log_odds: Array
    known: Array  # false where it has no opinion
    usual: Array  # its mean log-odds for that candidate, which says how common it is and nothing about a text


@dataclass(frozen=True)
class Blend:
    weights: Array  # one a feature, and then the intercept
    feature_names: tuple[str, ...] = FEATURES

    @classmethod
    def fit(cls, probabilities: Array, opinions: Opinions, hits: Array) -> Self:
        """All are (documents, slots), for documents that neither the engine nor the re-ranker learned from."""
        # Imported here because it takes most of a second, and suggesting does not need it.
        from sklearn.linear_model import LogisticRegression

        filled = probabilities > 0
        regression = LogisticRegression(max_iter=500).fit(_features(probabilities, opinions)[filled], hits[filled])
        return cls(np.append(regression.coef_[0], regression.intercept_))

    def check(self) -> None:
        require_same_features(self.feature_names, FEATURES)

    def probabilities(self, probabilities: Array, opinions: Opinions) -> Array:
        """In the slots of the engine's `probabilities`."""
        log_odds = _features(probabilities, opinions) @ self.weights[:-1] + self.weights[-1]
        return expit(log_odds) * (probabilities > 0)


def _features(probabilities: Array, opinions: Opinions) -> Array:
    engine = logit(np.clip(probabilities, SUREST, 1 - SUREST))
    known = opinions.known
    features = {
        "engine": engine,
        "known_engine": engine * known,
        "known": known,
        "opinion": opinions.log_odds * known,
        "opinion_probability": expit(opinions.log_odds) * known,
        "usual": opinions.usual * known,
    }
    dtype = np.result_type(engine, opinions.log_odds).type
    return np.ascontiguousarray(as_matrix(features, FEATURES, probabilities.shape, dtype))
