"""A small neural network for log-odds: fitted by scikit-learn, kept and run as plain arrays."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from classifier.matrices import Array

HIDDEN = (64, 32)
EPOCHS = 6
BATCH = 1024
LEARNING_RATE = 0.005
PENALTY = 0.4
SNAPSHOTS_AN_EPOCH = 4


@dataclass(frozen=True)
class Network:
    lowest: Array
    highest: Array
    weights: tuple[Array, ...]
    biases: tuple[Array, ...]

    @classmethod
    def fit(cls, features: Array, truth: Array, importance: Array, seed: int) -> Self:
        # Imported here because it takes most of a second, and suggesting does not need it.
        from sklearn import config_context
        from sklearn.neural_network import MLPClassifier

        mean = features.mean(0, dtype=np.float64).astype(np.float32)
        scaled = features - mean
        deviation = np.sqrt(np.einsum("ij,ij->j", scaled, scaled) / len(scaled))
        # A feature that never varied teaches nothing, and must not act when it later does.
        scale = np.where(deviation > 1e-4, 1 / np.maximum(deviation, 0.1), 0).astype(np.float32)
        scaled *= scale
        network = MLPClassifier(
            HIDDEN,
            batch_size=min(BATCH, max(len(truth) // 80, 1)),
            learning_rate_init=LEARNING_RATE,
            alpha=PENALTY,
            shuffle=False,
            random_state=seed,
        )
        # Averaging the weights along the second half of the run does the work of a falling learning rate.
        snapshots = []
        random = np.random.default_rng(seed)
        with config_context(assume_finite=True):
            for epoch in range(EPOCHS):
                for rows in np.array_split(random.permutation(len(truth)), SNAPSHOTS_AN_EPOCH):
                    network.partial_fit(scaled[rows], truth[rows], importance[rows], classes=[False, True])
                    if epoch >= EPOCHS // 2:
                        snapshots.append([layer.copy() for layer in network.coefs_ + network.intercepts_])
        layers = [np.mean(layer, 0) for layer in zip(*snapshots, strict=True)]
        weights = layers[: len(HIDDEN) + 1]
        biases = layers[len(HIDDEN) + 1 :]
        weights[0] = weights[0] * scale[:, None]
        biases[0] = biases[0] - mean @ weights[0]
        return cls(features.min(0), features.max(0), tuple(weights), tuple(biases))

    def log_odds(self, features: Array) -> Array:
        """(..., features) to (...). Inputs are held to the range seen in training."""
        values = np.maximum(features.reshape(-1, features.shape[-1]), self.lowest)
        np.minimum(values, self.highest, out=values)
        for layer, (weights, bias) in enumerate(zip(self.weights, self.biases, strict=True)):
            values = (np.maximum(values, 0, out=values) if layer else values) @ weights
            values += bias
        return values.reshape(features.shape[:-1])
