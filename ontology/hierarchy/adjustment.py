"""The ontological adjustment of Serras and Finger (2021): from headers to a hierarchy. See docs/hierarchy.md."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

from ontology.arrays import Array
from ontology.hierarchy import clustering, layout
from ontology.hierarchy.concepts import WordLists
from ontology.hierarchy.occurrences import Occurrences, association
from ontology.hierarchy.parameters import Method, Parameters, SettledParameters, min_occurrences, parent_lift, settle
from ontology.hierarchy.quality import Quality
from ontology.hierarchy.tree import Concept, Tree

MOST_ROOTS = 2000  # that are clustered
OTHERS = "Outros"
COMPARED = [(method, dimensions) for method in Method for dimensions in (10, 25, 50, 100)]


class TooLittleError(ValueError):
    """Fewer than two roots are frequent enough to cluster."""


@dataclass(frozen=True)
class Adjustment:
    tree: Tree
    parameters: SettledParameters
    quality: Quality


class Trial(NamedTuple):
    method: Method
    dimensions: int
    quality: Quality


@dataclass(frozen=True)
class _Forest:
    """The concepts with their parents, before there are any categories."""

    concepts: dict[str, Concept]
    frequent_roots: list[int]  # their columns in the occurrences
    parameters: SettledParameters


@dataclass(frozen=True)
class _Clusters:
    points: Array  # (frequent roots, dimensions)
    groups: Array  # each frequent root's cluster
    quality: Quality


def adjust(occurrences: Occurrences, lists: WordLists, asked: Parameters) -> Adjustment:
    """`occurrences` must have been counted with `lists`."""
    forest = _forest(occurrences, asked)
    clusters = _cluster(occurrences, forest.frequent_roots, forest.parameters)
    tree = Tree(forest.concepts, lists=lists)
    root_keys = [occurrences.keys[column] for column in forest.frequent_roots]
    _add_categories(tree, root_keys, clusters.groups.tolist())
    _add_map_points(tree, root_keys, clusters)
    if forest.parameters.keep_others:
        _add_others(tree)
    return Adjustment(tree, forest.parameters, clusters.quality)


def compare(occurrences: Occurrences, asked: Parameters) -> Iterator[Trial]:
    """The comparison of methods and sizes by which the paper chose its own."""
    forest = _forest(occurrences, asked)
    for method, dimensions in COMPARED:
        parameters = replace(forest.parameters, method=method, dimensions=dimensions)
        clusters = _cluster(occurrences, forest.frequent_roots, parameters)
        yield Trial(method, dimensions, clusters.quality)


def _forest(occurrences: Occurrences, asked: Parameters) -> _Forest:
    decisions = occurrences.matrix.shape[0]
    all_counts = occurrences.matrix.sum(0).astype(int)
    # The columns are commonest first, so these are the first of them.
    counts = all_counts[all_counts >= min_occurrences(asked, decisions)]
    parents = _parents(occurrences, counts, asked.parent_share, parent_lift(asked))

    concepts = {}
    for column, parent in enumerate(parents):
        parent_key = None if parent is None else occurrences.keys[parent]
        concepts[occurrences.keys[column]] = Concept(occurrences.words[column], int(counts[column]), parent_key)

    roots = [column for column, parent in enumerate(parents) if parent is None]
    parameters = settle(asked, decisions, counts[roots].tolist())
    frequent_roots = [column for column in roots if counts[column] >= parameters.grouping_threshold]
    if len(frequent_roots) < 2:
        raise TooLittleError
    return _Forest(concepts, frequent_roots[:MOST_ROOTS], parameters)


def _parents(occurrences: Occurrences, counts: Array, least_share: float, least_lift: float) -> list[int | None]:
    """For each counted column, the column that it occurs with most, if that is often enough to be its parent."""
    decisions = occurrences.matrix.shape[0]
    counted = occurrences.matrix[:, : len(counts)]
    together = (counted.T @ counted).tocsr()
    parents: list[int | None] = []
    for child, child_count in enumerate(counts):
        row = slice(together.indptr[child], together.indptr[child + 1])
        others = together.indices[row]
        shared = together.data[row]
        # Only an earlier, and so more frequent, concept can be a parent. That rules out cycles.
        is_earlier = others < child
        is_likelier = shared / child_count >= least_lift * counts[others] / decisions
        eligible = is_earlier & is_likelier
        most_shared = shared[eligible].max(initial=0)
        if most_shared > least_share * child_count:
            best = others[eligible & (shared == most_shared)]
            parents.append(int(best.min()))
        else:
            parents.append(None)
    return parents


def _cluster(occurrences: Occurrences, roots: list[int], parameters: SettledParameters) -> _Clusters:
    by_root = occurrences.matrix[:, roots]
    points = clustering.vectors(by_root, parameters.dimensions, parameters.seed)
    groups = clustering.cluster(points, parameters.categories, parameters.method, parameters.restarts, parameters.seed)
    quality = clustering.quality(points, groups, association(by_root), parameters.method)
    return _Clusters(points, groups, quality)


def _add_categories(tree: Tree, root_keys: list[str], groups: list[int]) -> None:
    members: dict[int, list[str]] = {}
    for key, group in zip(root_keys, groups, strict=True):
        members.setdefault(group, []).append(key)
    for keys in members.values():
        category_id = tree.create(tree.name_from(keys), named_by_admin=False)
        for key in keys:
            tree.concepts[key].category = category_id


def _add_map_points(tree: Tree, root_keys: list[str], clusters: _Clusters) -> None:
    positions = layout.map_positions(clusters.points, clusters.groups).round(3)
    for key, (x, y) in zip(root_keys, positions.tolist(), strict=True):
        tree.concepts[key].point = (x, y)


def _add_others(tree: Tree) -> None:
    rare_roots = tree.roots(None)
    if not rare_roots:
        return
    category_id = tree.create(OTHERS, named_by_admin=False)
    tree.categories[category_id].is_others = True
    for key in rare_roots:
        tree.concepts[key].category = category_id
