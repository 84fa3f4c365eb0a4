"""Group the root concepts into categories, and measure how good the groups are."""

import warnings

import numpy as np
from scipy.sparse import csr_array

from ontology.arrays import Array
from ontology.hierarchy.parameters import Method
from ontology.hierarchy.quality import Quality

TINY = 1e-9  # stands in for zero in a divisor


def vectors(occurrences: csr_array, dimensions: int, seed: int) -> Array:
    """From (decisions, roots): each root's TF-IDF vector over decisions, reduced by truncated SVD."""
    from sklearn.feature_extraction.text import TfidfTransformer
    from sklearn.utils.extmath import randomized_svd

    weighted = TfidfTransformer().fit_transform(occurrences.T.tocsr())
    # The roots' Gram matrix has the same singular vectors, and its size does not grow with the archive.
    gram = weighted @ weighted.T
    components = min(dimensions, gram.shape[0])
    left, squared_strengths, _ = randomized_svd(gram, components, n_iter=12, random_state=seed)
    return left * np.sqrt(squared_strengths)


def directions(points: Array) -> Array:
    """Each row scaled to length one, so that only where it points counts."""
    lengths = np.linalg.norm(points, axis=1, keepdims=True)
    return points / np.maximum(lengths, TINY)


def _as_method_sees(points: Array, method: Method) -> Array:
    return points if method == Method.PAPER else directions(points)


def cluster(points: Array, count: int, method: Method, restarts: int, seed: int) -> Array:
    """Each point's cluster, of at most `count`."""
    from sklearn.cluster import AgglomerativeClustering, KMeans
    from sklearn.exceptions import ConvergenceWarning
    from threadpoolctl import threadpool_limits

    if count >= len(points):
        return np.arange(len(points))
    if method == Method.WARD:
        model = AgglomerativeClustering(count)
    else:
        model = KMeans(count, n_init=restarts, random_state=seed)
    # Identical roots can leave fewer clusters than were asked for, which is as it should be.
    with threadpool_limits(1), warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        return model.fit_predict(_as_method_sees(points, method))


def cohesions(association: Array, groups: Array) -> Array:
    """Each root's mean association with the others in its group. It is zero for a root that is alone."""
    same_group = groups[:, None] == groups
    others = same_group.sum(1) - 1
    return (association * same_group).sum(1) / np.maximum(others, 1)


def quality(points: Array, groups: Array, association: Array, method: Method) -> Quality:
    from sklearn.metrics import silhouette_score

    _, sizes = np.unique(groups, return_counts=True)
    shares = sizes / sizes.sum()
    entropy = -(shares * np.log(shares)).sum()
    most_entropy = np.log(max(len(sizes), 2))
    has_silhouette = 1 < len(sizes) < len(groups)
    silhouette = silhouette_score(_as_method_sees(points, method), groups) if has_silhouette else 0.0
    return Quality(
        cohesion=float(cohesions(association, groups).mean()),
        balance=float(entropy / most_entropy),
        silhouette=float(silhouette),
        singles=int((sizes == 1).sum()),
        largest=int(sizes.max()),
    )
