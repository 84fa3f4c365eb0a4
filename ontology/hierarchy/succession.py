"""Carry what people did to one hierarchy over to a newly clustered one."""

from collections.abc import Collection
from copy import deepcopy
from dataclasses import replace

import numpy as np
from msgspec import structs
from scipy.optimize import linear_sum_assignment

from ontology.hierarchy.tree import Concept, Tree

RECOGNISABLE = 0.35  # the share of two categories' concepts, weighted by use, that makes them the same one


def inherit(fresh: Tree, old: Tree) -> Tree:
    """The fresh tree with the old one's ids where categories are the same, and all of its admins' names and moves."""
    tree = _with_old_ids(fresh, old)
    placed = _placed_by_admins(old, tree)
    _restore_categories(tree, old, placed)
    _restore_concepts(tree, old, placed)
    _repeat_moves(tree, placed)
    _refresh_automatic_categories(tree)
    for category_id in old.categories.keys() - tree.categories.keys():
        tree.merged_into[category_id] = None
    return tree


def _with_old_ids(fresh: Tree, old: Tree) -> Tree:
    """A copy of the fresh tree. A category that the old one also has keeps its id, and any name that an admin gave."""
    tree = Tree(deepcopy(fresh.concepts), lists=fresh.lists, merged_into=dict(old.merged_into), last_id=old.last_id)
    old_ids = _same_categories(fresh, old)
    new_ids = {fresh_id: old_ids.get(fresh_id) or tree.create("") for fresh_id in fresh.categories}
    for fresh_id, category_id in new_ids.items():
        before = old.categories.get(category_id)
        category = before if before and before.named_by_admin else fresh.categories[fresh_id]
        tree.categories[category_id] = replace(category)
    for concept in tree.concepts.values():
        if concept.category is not None:
            concept.category = new_ids[concept.category]
    return tree


def _placed_by_admins(old: Tree, tree: Tree) -> dict[str, Concept]:
    """The old concepts that admins moved, and the roots of categories that they named and the clustering lost."""
    placed = {key: concept for key, concept in old.concepts.items() if concept.pinned}
    for category_id, category in old.categories.items():
        if category.named_by_admin and category_id not in tree.categories:
            placed |= {key: old.concepts[key] for key in old.roots(category_id)}
    return placed


def _restore_categories(tree: Tree, old: Tree, placed: dict[str, Concept]) -> None:
    """Those that the clustering lost, if an admin named them or put a concept in them."""
    in_use = {concept.category for concept in placed.values()}
    for category_id, category in old.categories.items():
        if category_id not in tree.categories and (category.named_by_admin or category_id in in_use):
            tree.categories[category_id] = replace(category)


def _restore_concepts(tree: Tree, old: Tree, placed: dict[str, Concept]) -> None:
    """A placed concept may have become too rare to be built, and so may the concept that it was put under."""
    for key, concept in placed.items():
        for needed in (key, concept.parent):
            if not needed or needed in tree.concepts:
                continue
            category_id = old.category_of(needed)
            if category_id not in tree.categories:
                category_id = None
            tree.concepts[needed] = structs.replace(old.concepts[needed], parent=None, category=category_id)


def _repeat_moves(tree: Tree, placed: dict[str, Concept]) -> None:
    for key, before in placed.items():
        if before.parent:
            _cut_path(tree, lower=before.parent, upper=key, placed=placed)
        concept = tree.concepts[key]
        concept.parent = before.parent
        concept.category = before.category
        concept.pinned = before.pinned


def _cut_path(tree: Tree, lower: str, upper: str, placed: Collection[str]) -> None:
    """If `lower` is under `upper`, cut an automatic link between them, so that `upper` can go under `lower`."""
    path = list(tree.path(lower))
    if upper not in path:
        return
    between = path[: path.index(upper)]
    automatic = next(key for key in between if not (key in placed and tree.concepts[key].pinned))
    tree.concepts[automatic].category = tree.category_of(automatic)
    tree.concepts[automatic].parent = None


def _refresh_automatic_categories(tree: Tree) -> None:
    """Of those that no admin named, drop the empty ones, and name the rest after the roots that they ended up with."""
    for category_id, category in list(tree.categories.items()):
        if category.named_by_admin or tree.roots(category_id):
            tree.refresh_automatic_name(category_id)
        else:
            del tree.categories[category_id]


def _same_categories(fresh: Tree, old: Tree) -> dict[int, int]:
    """Fresh ids to old ones, one to one."""
    fresh_ids = list(fresh.categories)
    old_ids = list(old.categories)
    # The last row and the last column are for the concepts that have no category.
    rows = {category_id: row for row, category_id in enumerate([*fresh_ids, None])}
    columns = {category_id: column for column, category_id in enumerate([*old_ids, None])}
    in_both = np.zeros((len(rows), len(columns)))
    for key in fresh.concepts.keys() & old.concepts.keys():
        row = rows[fresh.category_of(key)]
        column = columns[old.category_of(key)]
        in_both[row, column] += fresh.concepts[key].count
    in_either = in_both.sum(1, keepdims=True) + in_both.sum(0) - in_both
    likeness = (in_both / np.maximum(in_either, 1))[:-1, :-1]
    best_rows, best_columns = linear_sum_assignment(-likeness)
    return {
        fresh_ids[row]: old_ids[column]
        for row, column in zip(best_rows, best_columns, strict=True)
        if likeness[row, column] >= RECOGNISABLE
    }
