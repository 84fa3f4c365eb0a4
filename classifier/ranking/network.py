"""A small neural network for log-odds: fitted by scikit-learn, kept and run as plain arrays."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from ontology.arrays import Array

HIDDEN = (64, 32)
EPOCHS = 6
LARGEST_BATCH = 1024
FEWEST_BATCHES = 80  # in an epoch
LEARNING_RATE = 0.005
PENALTY = 0.4
SNAPSHOTS_AN_EPOCH = 4


@dataclass(frozen=True)
class Rows:
    """What a network learns from."""

    features: Array  # (rows, features)
    truth: Array  # (rows,)
    importance: Array  # (rows,)

    @classmethod
    def alike(cls, features: Array, truth: Array) -> Self:
        """All of the same importance."""
        return cls(features, truth, np.ones(len(truth), np.float32))

    @classmethod
    def joined(cls, parts: Sequence["Rows"]) -> Self:
        return cls(
            np.concatenate([part.features for part in parts]),
            np.concatenate([part.truth for part in parts]),
            np.concatenate([part.importance for part in parts]),
        )


@dataclass(frozen=True)
class Network:
    lowest: Array  # (features,): the range seen in training
    highest: Array
    weights: tuple[Array, ...]  # one a layer
    biases: tuple[Array, ...]

    @classmethod
    def fit(cls, rows: Rows, seed: int) -> Self:
        mean = rows.features.mean(0, dtype=np.float64).astype(np.float32)
        scaled = rows.features - mean
        deviation = np.sqrt(np.einsum("ij,ij->j", scaled, scaled) / len(scaled))
        # A feature that never varied teaches nothing, and must not act when it later does.
        scale = np.where(deviation > 1e-4, 1 / np.maximum(deviation, 0.1), 0).astype(np.float32)
        scaled *= scale
        weights, biases = _fit_layers(replace(rows, features=scaled), seed)
        # The first layer takes over the scaling, so that the network runs on the features as they come.
        weights[0] = weights[0] * scale[:, None]
        biases[0] = biases[0] - mean @ weights[0]
        return cls(rows.features.min(0), rows.features.max(0), tuple(weights), tuple(biases))

    def log_odds(self, features: Array) -> Array:
        """(..., features) to (...). Inputs are held to the range seen in training."""
        values = np.maximum(features.reshape(-1, features.shape[-1]), self.lowest)
        np.minimum(values, self.highest, out=values)
        for layer, (weights, bias) in enumerate(zip(self.weights, self.biases, strict=True)):
            if layer > 0:
                np.maximum(values, 0, out=values)
            values = values @ weights
            values += bias
        return values.reshape(features.shape[:-1])


def _fit_layers(rows: Rows, seed: int) -> tuple[list[Array], list[Array]]:
    """Each layer's weights, and each one's biases."""
    # Imported here because it takes most of a second, and suggesting does not need it.
    from sklearn import config_context
    from sklearn.neural_network import MLPClassifier

    count = len(rows.truth)
    network = MLPClassifier(
        HIDDEN,
        batch_size=min(LARGEST_BATCH, max(count // FEWEST_BATCHES, 1)),
        learning_rate_init=LEARNING_RATE,
        alpha=PENALTY,
        shuffle=False,
        random_state=seed,
    )
    # Averaging the weights along the second half of the run does the work of a falling learning rate.
    weight_snapshots = []
    bias_snapshots = []
    random = np.random.default_rng(seed)
    with config_context(assume_finite=True):
        for epoch in range(EPOCHS):
            for some in np.array_split(random.permutation(count), SNAPSHOTS_AN_EPOCH):
                network.partial_fit(rows.features[some], rows.truth[some], rows.importance[some], classes=[False, True])
                if epoch >= EPOCHS // 2:
                    weight_snapshots.append([layer.copy() for layer in network.coefs_])
                    bias_snapshots.append([layer.copy() for layer in network.intercepts_])
    return _averaged(weight_snapshots), _averaged(bias_snapshots)


def _averaged(snapshots: list[list[Array]]) -> list[Array]:
    return [np.mean(layer, 0) for layer in zip(*snapshots, strict=True)]
