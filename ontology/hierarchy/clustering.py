"""Group the root concepts into categories, and measure how good the groups are."""

import warnings
from dataclasses import dataclass
from enum import StrEnum

import numpy as np
from scipy.sparse import csr_array

from ontology.arrays import Array


class Method(StrEnum):
    WARD = "ward"  # Ward's agglomeration of the vectors' directions
    SPHERICAL = "spherical"  # K-means on the directions
    PAPER = "paper"  # K-means on the vectors as they are


@dataclass(frozen=True)
class Quality:
    cohesion: float  # the mean association of a root with the others in its category
    balance: float  # the entropy of the categories' sizes in roots, as a share of the most possible
    silhouette: float
    singles: int  # categories with one root
    largest: int  # roots in the largest


def vectors(occurrences: csr_array, dimensions: int, seed: int) -> Array:
    """From (decisions, roots): each root's TF-IDF vector over decisions, reduced by truncated SVD."""
    from sklearn.feature_extraction.text import TfidfTransformer
    from sklearn.utils.extmath import randomized_svd

    weighted = TfidfTransformer().fit_transform(occurrences.T.tocsr())
    # The roots' Gram matrix has the same singular vectors, and its size does not grow with the archive.
    left, squares, _ = randomized_svd(
        weighted @ weighted.T, min(dimensions, weighted.shape[0]), n_iter=12, random_state=seed
    )
    return left * np.sqrt(squares)


def _space(points: Array, method: Method) -> Array:
    return (
        points if method == Method.PAPER else points / np.maximum(np.linalg.norm(points, axis=1, keepdims=True), 1e-9)
    )


def cluster(points: Array, count: int, method: Method, restarts: int, seed: int) -> Array:
    from sklearn.cluster import AgglomerativeClustering, KMeans
    from sklearn.exceptions import ConvergenceWarning
    from threadpoolctl import threadpool_limits

    if count >= len(points):
        return np.arange(len(points))
    model = (
        AgglomerativeClustering(count) if method == Method.WARD else KMeans(count, n_init=restarts, random_state=seed)
    )
    # Identical roots can leave fewer clusters than were asked for, which is as it should be.
    with threadpool_limits(1), warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        return model.fit_predict(_space(points, method))


def cohesions(association: Array, groups: Array) -> Array:
    """For each root. One that is alone has none."""
    same = groups[:, None] == groups
    return (association * same).sum(1) / np.maximum(same.sum(1) - 1, 1)


def quality(points: Array, groups: Array, association: Array, method: Method) -> Quality:
    from sklearn.metrics import silhouette_score

    sizes = np.unique(groups, return_counts=True)[1]
    shares = sizes / sizes.sum()
    return Quality(
        float(cohesions(association, groups).mean()),
        float(-(shares * np.log(shares)).sum() / np.log(max(len(sizes), 2))),
        float(silhouette_score(_space(points, method), groups)) if 1 < len(sizes) < len(groups) else 0.0,
        int((sizes == 1).sum()),
        int(sizes.max()),
    )


def flatten(points: Array, groups: Array) -> Array:
    """(roots, 2) for a map: categories that are alike lie near each other, with their roots around them."""
    points = _space(points, Method.SPHERICAL)
    names, member = np.unique(groups, return_inverse=True)
    centres = _space(np.stack([points[member == each].mean(0) for each in range(len(names))]), Method.SPHERICAL)
    places = _plane(centres)
    places /= max(np.abs(places).max(), 1e-9)
    room = 1.7 / np.sqrt(len(names))
    # The principal plane heaps most categories in the middle, so push apart those that overlap.
    places += 0.01 * np.random.default_rng(0).standard_normal(places.shape)
    for _ in range(200):
        offsets = places[:, None] - places
        distances = np.linalg.norm(offsets, axis=2, keepdims=True) + 1e-9
        places += 0.3 * (offsets / distances * np.maximum(room - distances, 0)).sum(1)
    flat = places[member]
    for each in range(len(names)):
        # A sunflower's spiral, with the commonest root in the middle.
        turn = np.arange((member == each).sum())
        radius = 0.38 * room * np.sqrt(turn / max(np.bincount(member).max() - 1, 1))
        flat[member == each] += np.stack([radius * np.cos(2.4 * turn), radius * np.sin(2.4 * turn)], 1)
    return flat


def _plane(points: Array) -> Array:
    left, strengths, _ = np.linalg.svd(points - points.mean(0), full_matrices=False)
    return np.pad(left * strengths, ((0, 0), (0, 2)))[:, :2]
