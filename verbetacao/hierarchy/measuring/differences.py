"""How two versions of the hierarchy differ, and which decisions that changes."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ontology.hierarchy.tree import Tree
from verbetacao.corpus.models import PUBLISHED, Acordao
from verbetacao.corpus.verbetes.vocabulary import current_vocabulary
from verbetacao.hierarchy import header_matrix
from verbetacao.hierarchy.categories import Categories
from verbetacao.hierarchy.placement import Placement

ROWS_A_FETCH = 10_000


@dataclass(frozen=True)
class Removal:
    name: str
    merged_into: str  # empty if it was split or dissolved


@dataclass(frozen=True)
class Renaming:
    before: str
    after: str


@dataclass(frozen=True)
class Move:
    word: str
    decisions: int
    before: str  # its category, and its parent if it has one
    after: str


@dataclass(frozen=True)
class Difference:
    added: list[str]
    removed: list[Removal]
    renamed: list[Renaming]
    moved: list[Move]  # commonest first
    decisions: int  # whose categories change


class _Position(NamedTuple):
    category_id: int | None
    parent: str | None


def difference(old: Tree, new: Tree) -> Difference:
    vocabulary = current_vocabulary()
    before = Placement.unsaved(old).categories(vocabulary)
    after = Placement.unsaved(new).categories(vocabulary)
    added = [name for category_id, name in after.names.items() if category_id not in before.names]
    removed = [
        Removal(name, merged_into=_category_name(new, new.heir(category_id)))
        for category_id, name in before.names.items()
        if category_id not in after.names
    ]
    renamed = [Renaming(before.names[category_id], after.names[category_id]) for category_id in _renamed(before, after)]
    moved = _moves(old, new) if old.categories else []
    return Difference(added, removed, renamed, moved, decisions=len(changed_decisions(before, after)))


def _moves(old: Tree, new: Tree) -> list[Move]:
    moves = []
    for key, concept in (old.concepts | new.concepts).items():
        before = _position(old, key)
        after = _position(new, key)
        if before != after:
            moves.append(Move(concept.word, concept.count, _written(old, before), _written(new, after)))
    return sorted(moves, key=lambda move: -move.decisions)


def _position(tree: Tree, key: str) -> _Position:
    if key not in tree.concepts:
        return _Position(None, None)
    return _Position(tree.category_of(key), tree.concepts[key].parent)


def _written(tree: Tree, position: _Position) -> str:
    category = _category_name(tree, position.category_id)
    parent = tree.concepts[position.parent].word if position.parent else ""
    return " › ".join(part for part in (category, parent) if part)


def _category_name(tree: Tree, category_id: int | None) -> str:
    return tree.categories[category_id].name if category_id else ""


def _renamed(old: Categories, new: Categories) -> list[int]:
    return [category_id for category_id, name in new.names.items() if old.names.get(category_id, name) != name]


def changed_decisions(old: Categories, new: Categories) -> list[int]:
    """The ids of the published decisions whose categories, or their names, differ. Both have one vocabulary."""
    renamed = _renamed(old, new)
    changed = _changed_by_verbetes(old, new, renamed)
    # The few that have editors' verdicts are decided one by one.
    with_verdicts = Acordao.objects.filter(PUBLISHED).exclude(category_verdicts={})
    rows = with_verdicts.values_list("pk", "verbete_ids", "category_verdicts")
    for decision_id, verbete_ids, verdicts in rows.iterator(ROWS_A_FETCH):
        before = old.of_decision(verbete_ids, verdicts)
        after = new.of_decision(verbete_ids, verdicts)
        if before != after or not before.isdisjoint(renamed):
            changed.add(decision_id)
        else:
            changed.discard(decision_id)
    return list(changed)


def _changed_by_verbetes(old: Categories, new: Categories, renamed: list[int]) -> set[int]:
    """For all decisions at once, as if none had a verdict."""
    category_ids = list({**old.names, **new.names})
    old_matrix = old.matrix(category_ids)
    new_matrix = new.matrix(category_ids)
    is_renamed = np.isin(category_ids, renamed)
    has_other_verbetes = abs(old_matrix - new_matrix).sum(0) > 0
    # Only the categories that differ need looking at.
    columns = np.flatnonzero(has_other_verbetes | is_renamed)
    headers = header_matrix.current()
    by_verbete = headers.matrix(width=old_matrix.shape[0])
    was_in = by_verbete @ old_matrix[:, columns].toarray() > 0
    is_in = by_verbete @ new_matrix[:, columns].toarray() > 0
    differs = (was_in != is_in) | (was_in & is_renamed[columns])
    return set(headers.decision_ids[differs.any(1)].tolist())
