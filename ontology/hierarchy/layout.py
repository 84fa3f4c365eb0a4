"""Where each clustered root is drawn on the map of the categories."""

import numpy as np

from ontology.arrays import Array
from ontology.hierarchy.clustering import TINY, directions

MAP_ROOM = 1.7  # the distance kept between categories is this, over the square root of their number
CATEGORY_RADIUS = 0.38  # of the largest category, as a share of that distance
JITTER = 0.01  # so that categories in the very same place can be pushed apart
PUSHES = 200
PUSH_STRENGTH = 0.3
GOLDEN_ANGLE = 2.4  # radians


def map_positions(points: Array, groups: Array) -> Array:
    """(roots, 2): categories that are alike lie near each other, with their roots around them."""
    points = directions(points)
    _, category_of_root, sizes = np.unique(groups, return_inverse=True, return_counts=True)
    members = [category_of_root == category for category in range(len(sizes))]
    means = np.stack([points[its_roots].mean(0) for its_roots in members])
    spacing = MAP_ROOM / np.sqrt(len(sizes))
    # The principal plane heaps most categories in the middle.
    centres = _pushed_apart(_principal_plane(directions(means)), spacing)
    positions = centres[category_of_root]
    for its_roots, size in zip(members, sizes, strict=True):
        positions[its_roots] += _spiral(size, sizes.max(), CATEGORY_RADIUS * spacing)
    return positions


def _principal_plane(points: Array) -> Array:
    """(points, 2), between -1 and 1."""
    left, strengths, _ = np.linalg.svd(points - points.mean(0), full_matrices=False)
    # There may be fewer than two components.
    padded = np.pad(left * strengths, ((0, 0), (0, 2)))
    plane = padded[:, :2]
    return plane / max(np.abs(plane).max(), TINY)


def _pushed_apart(centres: Array, spacing: float) -> Array:
    centres = centres.copy()
    centres += JITTER * np.random.default_rng(0).standard_normal(centres.shape)
    for _ in range(PUSHES):
        offsets = centres[:, None] - centres
        distances = np.linalg.norm(offsets, axis=2, keepdims=True) + TINY
        overlaps = np.maximum(spacing - distances, 0)
        centres += PUSH_STRENGTH * (offsets / distances * overlaps).sum(1)
    return centres


def _spiral(size: int, largest_size: int, largest_radius: float) -> Array:
    """(size, 2) offsets as in a sunflower, with the first, the commonest root, in the middle."""
    turns = np.arange(size)
    radii = largest_radius * np.sqrt(turns / max(largest_size - 1, 1))
    angles = GOLDEN_ANGLE * turns
    return np.stack([radii * np.cos(angles), radii * np.sin(angles)], axis=1)
