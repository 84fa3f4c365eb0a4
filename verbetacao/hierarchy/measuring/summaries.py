"""How the archive falls into a hierarchy's categories, and how two hierarchies differ."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from ontology.hierarchy.clustering import cohesions
from ontology.hierarchy.concepts import WordLists
from ontology.hierarchy.occurrences import Occurrences, association, incidence
from ontology.hierarchy.tree import Tree
from verbetacao.corpus.models import PUBLISHED, Acordao
from verbetacao.corpus.vocabulary import Vocabulary, current_vocabulary
from verbetacao.hierarchy import header_matrix
from verbetacao.hierarchy.placement import Placement

EXAMPLES = 5
MOST_MEASURED = 150
MEASURED_ON = 25_000  # roots of a category, and decisions, for its cohesion


def occurrences(lists: WordLists) -> Occurrences:
    found = header_matrix.current()
    labels = current_vocabulary().offered
    return Occurrences.of(found.matrix(max(labels, default=0) + 1)[:, list(labels)], list(labels.values()), lists)


@lru_cache(maxsize=2)
def _concepts(vocabulary: Vocabulary, lists: WordLists) -> tuple[csr_array, list[str]]:
    """(verbete ids, concepts), and the concepts' keys."""
    parts: list[dict[str, str]] = [{}] * (max(vocabulary.verbetes, default=0) + 1)
    for term in vocabulary.verbetes.values():
        parts[term.id] = lists.concepts(term.label)
    keys = list({key for each in parts for key in each})
    return incidence(parts, keys), keys


def _leads(tree: Tree, categories: Sequence[int], vocabulary: Vocabulary) -> csr_array:
    """(verbete ids, categories): `Tree.place`, for every verbete at once."""
    concepts, keys = _concepts(vocabulary, tree.lists)
    homes = [[tree.category_of(key)] if key in tree.concepts else [] for key in keys]
    return (concepts @ incidence(homes, categories)).sign()


def summarise(tree: Tree) -> dict[str, Any]:
    """As of now, by verbetes alone: editors' verdicts are not counted."""
    found = header_matrix.current()
    vocabulary = current_vocabulary()
    leads = _leads(tree, list(tree.categories), vocabulary)
    matrix = found.matrix(leads.shape[0])
    by_category = matrix @ leads
    sizes = np.bincount(by_category.indices, minlength=leads.shape[1]).tolist()

    offered = np.fromiter(vocabulary.offered, np.int64)
    by_use = offered[np.argsort(-np.bincount(matrix.indices, minlength=matrix.shape[1])[offered], kind="stable")]
    members = leads[by_use].T.tocsr()

    concepts, keys = _concepts(vocabulary, tree.lists)
    roots = {key: category for category in tree.categories for key in tree.roots(category)[:MOST_MEASURED]}
    sample = matrix[:: matrix.shape[0] // MEASURED_ON + 1]
    groups = np.array(list(roots.values()))
    to_roots = concepts @ incidence([[key] for key in keys], roots)
    cohesion = cohesions(association((sample @ to_roots).sign()), groups)

    def described(column: int, category: int) -> dict[str, Any]:
        its = by_use[members.indices[members.indptr[column] : members.indptr[column + 1]]].tolist()
        return {
            "decisions": sizes[column],
            "verbetes": len(its),
            "examples": list(map(vocabulary.label, its[:EXAMPLES])),
            "cohesion": float(cohesion[groups == category].mean()) if (groups == category).sum() > 1 else None,
        }

    return {
        "decisions": matrix.shape[0],
        "uncategorised": int((np.diff(by_category.indptr) == 0).sum()),
        "categories": {str(category): described(column, category) for column, category in enumerate(tree.categories)},
    }


@dataclass(frozen=True)
class Difference:
    added: list[str]
    removed: list[tuple[str, str]]  # and the category that it was merged into, if any
    renamed: list[tuple[str, str]]
    moved: list[tuple[str, int, str, str]]  # concept, its decisions, from and to; commonest first
    decisions: int  # whose categories change


def difference(old: Tree, new: Tree) -> Difference:
    def name(tree: Tree, category: int | None) -> str:
        return tree.categories[category].name if category else ""

    def where(tree: Tree, key: str) -> tuple[int | None, str | None]:
        return (tree.category_of(key), tree.concepts[key].parent) if key in tree.concepts else (None, None)

    def written(tree: Tree, key: str) -> str:
        category, parent = where(tree, key)
        return " › ".join(filter(None, [name(tree, category), parent and tree.concepts[parent].word]))

    concepts = old.concepts | new.concepts
    moved = [
        (concept.word, concept.count, written(old, key), written(new, key))
        for key, concept in concepts.items()
        if old.categories and where(old, key) != where(new, key)
    ]
    kept = [category for category in new.categories if category in old.categories]
    return Difference(
        [each.name for category, each in new.categories.items() if category not in old.categories],
        [
            (each.name, name(new, new.heir(category)))
            for category, each in old.categories.items()
            if category not in new.categories
        ],
        [(name(old, each), name(new, each)) for each in kept if name(old, each) != name(new, each)],
        sorted(moved, key=lambda move: -move[1]),
        len(changed_decisions(old, new)),
    )


def changed_decisions(old: Tree, new: Tree) -> list[int]:
    """Published decisions whose categories, or their names, differ."""
    found = header_matrix.current()
    vocabulary = current_vocabulary()
    renamed = {
        each
        for each in old.categories.keys() & new.categories.keys()
        if old.categories[each].name != new.categories[each].name
    }
    categories = list(old.categories | new.categories)
    before, after = (_leads(tree, categories, vocabulary) for tree in (old, new))
    is_renamed = np.isin(categories, list(renamed))
    # Only the categories that differ need looking at.
    differing = np.flatnonzero(abs(before - after).sum(0) + is_renamed)
    matrix = found.matrix(before.shape[0])
    was, now = (matrix @ leads[:, differing].toarray() > 0 for leads in (before, after))
    changed = set(found.ids[((was != now) | (was & is_renamed[differing])).any(1)].tolist())

    placements = [Placement(0, tree).categories(vocabulary) for tree in (old, new)]
    judged = Acordao.objects.filter(PUBLISHED).exclude(category_verdicts={})
    for pk, verbete_ids, verdicts in judged.values_list("pk", "verbete_ids", "category_verdicts").iterator(10_000):
        had, has = (each.of_decision(verbete_ids, verdicts) for each in placements)
        (changed.add if had != has or had & renamed else changed.discard)(pk)
    return list(changed)
