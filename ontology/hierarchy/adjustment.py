"""The ontological adjustment of Serras and Finger (2021): from headers to a hierarchy. See docs/hierarchy.md."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Any

from ontology.hierarchy import clustering
from ontology.hierarchy.clustering import Array, Method, Quality
from ontology.hierarchy.concepts import WordLists
from ontology.hierarchy.occurrences import Occurrences, association
from ontology.hierarchy.tree import Category, Concept, Tree

PAPER_DECISIONS = 24_000
MOST_ROOTS = 2000
ROOTS_A_CATEGORY = 2.5  # the least that a scaled threshold leaves


class Variant(StrEnum):
    STANDARD = "standard"
    DATASET_1 = "dataset-1"
    DATASET_2 = "dataset-2"


# A variant's grouping threshold at the paper's size, and its other parameters.
_PAPER = {"method": Method.PAPER.value, "dimensions": 50, "parent_lift": 0.0}
VARIANTS: dict[str, tuple[int, dict[str, Any]]] = {
    Variant.STANDARD: (70, {"method": Method.WARD.value, "dimensions": 25, "parent_lift": 3.0, "keep_others": False}),
    Variant.DATASET_1: (70, _PAPER | {"keep_others": True}),
    Variant.DATASET_2: (1000, _PAPER | {"keep_others": False}),
}


class TooLittleError(ValueError):
    """Fewer than two roots are frequent enough to cluster."""


@dataclass(frozen=True)
class Parameters:
    """What is None follows from the variant and the archive's size."""

    variant: str = Variant.STANDARD.value
    method: str | None = None
    categories: int | None = None
    min_occurrences: int | None = None
    grouping_threshold: int | None = None
    keep_others: bool | None = None
    parent_share: float = 0.5
    parent_lift: float | None = None  # how many times likelier the parent must be with the child than at large
    dimensions: int | None = None
    restarts: int = 100
    seed: int = 0


@dataclass(frozen=True)
class Adjustment:
    tree: Tree
    parameters: Parameters  # as they were settled
    quality: Quality


@dataclass(frozen=True)
class _Forest:
    concepts: dict[str, Concept]
    clustered: list[int]  # the frequent roots' columns
    categories: int
    parameters: Parameters


def _forest(found: Occurrences, asked: Parameters) -> _Forest:
    scaled, usual = VARIANTS[asked.variant]
    asked = replace(asked, **{name: value for name, value in usual.items() if getattr(asked, name) is None})
    decisions = found.matrix.shape[0]
    counts = found.matrix.sum(0).astype(int)
    least = asked.min_occurrences or (2 if decisions < 2000 else max(5, decisions // 10_000))
    kept = int((counts >= least).sum())
    concepts = {found.keys[each]: Concept(found.words[each], int(counts[each])) for each in range(kept)}
    together = (found.matrix[:, :kept].T @ found.matrix[:, :kept]).tocsr()
    for child in range(kept):
        row = slice(together.indptr[child], together.indptr[child + 1])
        # Only an earlier, and so more frequent, concept can be a parent. That rules out cycles.
        earlier = together.indices[row] < child
        earlier &= (
            together.data[row] / counts[child] >= (asked.parent_lift or 0) * counts[together.indices[row]] / decisions
        )
        others = together.indices[row][earlier]
        shared = together.data[row][earlier]
        if shared.max(initial=0) > asked.parent_share * counts[child]:
            concepts[found.keys[child]].parent = found.keys[others[shared == shared.max()].min()]

    roots = [each for each in range(kept) if concepts[found.keys[each]].parent is None]
    categories = asked.categories or max(2, min(25, round(decisions**0.5 / 1.5), len(roots) // 2))
    enough = counts[roots[: int(ROOTS_A_CATEGORY * categories)][-1]] if roots else 1
    threshold = asked.grouping_threshold or max(least, min(round(scaled * decisions / PAPER_DECISIONS), int(enough)))
    clustered = [each for each in roots if counts[each] >= threshold][:MOST_ROOTS]
    if len(clustered) < 2:
        raise TooLittleError
    settled = replace(
        asked,
        categories=categories,
        min_occurrences=least,
        grouping_threshold=threshold,
    )
    return _Forest(concepts, clustered, categories, settled)


def _clusters(found: Occurrences, forest: _Forest, method: Method, dimensions: int) -> tuple[Array, Array, Quality]:
    asked = forest.parameters
    roots = found.matrix[:, forest.clustered]
    points = clustering.vectors(roots, dimensions, asked.seed)
    groups = clustering.cluster(points, forest.categories, method, asked.restarts, asked.seed)
    return points, groups, clustering.quality(points, groups, association(roots), method)


def adjust(found: Occurrences, lists: WordLists, asked: Parameters) -> Adjustment:
    """`found` must have been counted with `lists`."""
    forest = _forest(found, asked)
    points, groups, quality = _clusters(
        found, forest, Method(str(forest.parameters.method)), forest.parameters.dimensions or 1
    )
    tree = Tree(forest.concepts, lists=lists)
    roots = [found.keys[each] for each in forest.clustered]
    for group in dict.fromkeys(groups.tolist()):
        members = [key for key, its_group in zip(roots, groups, strict=True) if its_group == group]
        category = tree.create(tree.name_from(members), named=False)
        for key in members:
            tree.concepts[key].category = category
    for key, (x, y) in zip(roots, clustering.flatten(points, groups).round(3).tolist(), strict=True):
        tree.concepts[key].point = (x, y)
    if forest.parameters.keep_others and (rare := tree.roots(None)):
        others = tree.create("", named=False)
        tree.categories[others] = Category("Outros", others=True)
        for key in rare:
            tree.concepts[key].category = others
    return Adjustment(tree, forest.parameters, quality)


COMPARED = [(method, dimensions) for method in Method for dimensions in (10, 25, 50, 100)]


def compare(found: Occurrences, asked: Parameters) -> Iterator[tuple[Method, int, Quality]]:
    """The comparison of methods and sizes by which the paper chose its own."""
    forest = _forest(found, asked)
    for method, dimensions in COMPARED:
        yield method, dimensions, _clusters(found, forest, method, dimensions)[2]
