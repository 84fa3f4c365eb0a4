"""A transformer as one more source: a last pass that weighs its opinion against the engine's."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.special import expit, logit

from classifier.matrices import Array, locate, take


def _features(probabilities: Array, opinions: Array, known: Array) -> Array:
    engine = logit(np.clip(probabilities, 1e-4, 1 - 1e-4))
    return np.stack([engine, engine * known, known, opinions * known, expit(opinions) * known], -1)


@dataclass(frozen=True)
class Blend:
    """For verbetes, or for categories."""

    ids: Array  # those that the transformer predicts, sorted
    first_output: int  # where they start among its outputs
    usual: Array  # each one's mean log-odds, which says how common it is and nothing about a text
    weights: Array

    def _inputs(self, labels: Array, probabilities: Array, outputs: Array) -> Array:
        columns, known = locate(self.ids, labels)
        opinions = take(outputs, columns + self.first_output)
        return np.concatenate([_features(probabilities, opinions, known), (self.usual[columns] * known)[..., None]], -1)

    @classmethod
    def fit(
        cls, ids: Array, first_output: int, labels: Array, probabilities: Array, outputs: Array, hits: Array
    ) -> Self:
        """`labels`, `probabilities` and `hits` are (texts, slots), from texts that neither had learned from."""
        from sklearn.linear_model import LogisticRegression

        usual = outputs[:, first_output : first_output + len(ids)].mean(0)
        filled = probabilities > 0
        fitted = LogisticRegression(max_iter=500).fit(
            cls(ids, first_output, usual, usual)._inputs(labels, probabilities, outputs)[filled], hits[filled]
        )
        return cls(ids, first_output, usual, np.append(fitted.coef_[0], fitted.intercept_))

    def probabilities(self, labels: Array, probabilities: Array, outputs: Array) -> Array:
        """In the slots of `probabilities`, which may no longer be in order."""
        return expit(self._inputs(labels, probabilities, outputs) @ self.weights[:-1] + self.weights[-1]) * (
            probabilities > 0
        )

    def rerank(self, labels: Array, probabilities: Array, outputs: Array) -> tuple[Array, Array]:
        blended = self.probabilities(labels, probabilities, outputs)
        order = np.argsort(-blended, kind="stable")
        return take(labels, order), take(blended, order)


@dataclass(frozen=True)
class Blends:
    verbetes: Blend
    categories: tuple[Blend, ...]  # one, if it improved them
    hierarchy: int  # whose categories those are
    taught: Array  # the decisions that the transformer learned from
