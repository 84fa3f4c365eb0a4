"""The named numbers that describe a candidate to a network. A model stores the names that it was trained with."""

from collections.abc import Sequence
from typing import TypeAlias

import numpy as np

from classifier.storage.variants import require
from ontology.arrays import Array

Features: TypeAlias = dict[str, Array]  # by name, each (texts, slots) or broadcastable to it


def as_matrix(features: Features, names: Sequence[str], shape: tuple[int, ...], dtype: type = np.float32) -> Array:
    """(texts, slots, features), in the order of `names`."""
    if sorted(features) != sorted(names):
        odd = sorted(features.keys() ^ set(names)) or "a repeated name"
        raise ValueError(f"The features that are computed and those that are declared differ in {odd}.")
    planes: Array = np.empty((len(names), *shape), dtype)
    for plane, name in zip(planes, names, strict=True):
        plane[:] = features[name]
    return planes.transpose(1, 2, 0)


def require_same_features(stored: Sequence[str], computed: Sequence[str]) -> None:
    """A network knows a feature by its place alone, so any difference would silently give wrong scores."""
    unknown = ", ".join(name for name in stored if name not in computed)
    lacking = ", ".join(name for name in computed if name not in stored)
    require(not unknown, f"It was trained with features that this version does not have: {unknown}.")
    require(not lacking, f"It was trained without features that this version has: {lacking}.")
    require(tuple(stored) == tuple(computed), "It was trained with this version's features in another order.")
