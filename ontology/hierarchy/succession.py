"""Carry what people did to one hierarchy over to a newly clustered one."""

from copy import deepcopy
from dataclasses import replace

import numpy as np
from scipy.optimize import linear_sum_assignment

from ontology.hierarchy.tree import Category, Tree

RECOGNISABLE = 0.35  # the share of two categories' concepts, weighted by use, that makes them the same one


def inherit(fresh: Tree, old: Tree) -> Tree:
    """The fresh tree with the old one's ids where categories are the same, and all of its admins' names and moves."""
    tree = Tree(deepcopy(fresh.concepts), lists=fresh.lists, fates=dict(old.fates), last_id=old.last_id)
    same = _same_categories(fresh, old)
    ids = {number: same.get(number) or tree.create("") for number in fresh.categories}
    for number, category in fresh.categories.items():
        before = old.categories.get(ids[number])
        tree.categories[ids[number]] = replace(before if before and before.named else category)
    for concept in tree.concepts.values():
        concept.category = ids.get(concept.category or 0)

    placed = {key: concept for key, concept in old.concepts.items() if concept.pinned}
    for number, category in old.categories.items():
        if number not in tree.categories and category.named:
            placed |= {key: old.concepts[key] for key in old.roots(number)}
        if number not in tree.categories and (
            category.named or any(each.category == number for each in placed.values())
        ):
            tree.categories[number] = replace(category)
    for key in placed:
        # It may have become too rare to be built, and so may the concept that it was put under.
        for needed in filter(None, (key, placed[key].parent)):
            category_id = old.category_of(needed)
            tree.concepts.setdefault(
                needed,
                replace(
                    old.concepts[needed], parent=None, category=category_id if category_id in tree.categories else None
                ),
            )
    for key, concept in placed.items():
        if concept.parent:
            _cut_path(tree, concept.parent, key, set(placed))
        moved = tree.concepts[key]
        moved.parent = concept.parent
        moved.category = concept.category
        moved.pinned = concept.pinned

    for number, category in list(tree.categories.items()):
        _settle(tree, number, category)
    tree.fates |= dict.fromkeys(old.categories.keys() - tree.categories.keys())
    return tree


def _settle(tree: Tree, number: int, category: Category) -> None:
    roots = tree.roots(number)
    if not roots and not category.named:
        del tree.categories[number]
    elif not category.named and not category.others:
        category.name = tree.name_from(roots)


def _cut_path(tree: Tree, lower: str, upper: str, placed: set[str]) -> None:
    """If `lower` is now under `upper`, cut an automatic link between them, so that `upper` can go under `lower`."""
    path = list(tree.path(lower))
    if upper in path:
        between = path[: path.index(upper)]
        loose = next(key for key in between if not (key in placed and tree.concepts[key].pinned))
        tree.concepts[loose].category = tree.category_of(loose)
        tree.concepts[loose].parent = None


def _same_categories(fresh: Tree, old: Tree) -> dict[int, int]:
    """Fresh ids to old ones, one to one."""
    rows, columns = ({number: place for place, number in enumerate(tree.categories)} for tree in (fresh, old))
    shared = np.zeros((len(rows) + 1, len(columns) + 1))
    for key in fresh.concepts.keys() & old.concepts.keys():
        shared[rows.get(fresh.category_of(key) or 0, -1), columns.get(old.category_of(key) or 0, -1)] += fresh.concepts[
            key
        ].count
    likeness = (shared / np.maximum(shared.sum(1, keepdims=True) + shared.sum(0) - shared, 1))[:-1, :-1]
    pairs = zip(*linear_sum_assignment(-likeness), strict=True)
    return {list(rows)[row]: list(columns)[column] for row, column in pairs if likeness[row, column] >= RECOGNISABLE}
