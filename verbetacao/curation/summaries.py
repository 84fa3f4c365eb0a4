"""How the archive falls into a hierarchy's categories, and how two hierarchies differ."""

from collections import defaultdict
from dataclasses import dataclass
from typing import Any

import numpy as np
from django.db.models import Q

from ontology.clustering import cohesions
from ontology.concepts import WordLists
from ontology.occurrences import Occurrences
from ontology.tree import Tree
from verbetacao.corpus import vocabulary
from verbetacao.corpus.models import PUBLISHED, Acordao
from verbetacao.curation.placement import Placement, holding

EXAMPLES = 5
MOST_MEASURED = 150  # roots of a category, for its cohesion


def headers() -> list[list[int]]:
    return list(Acordao.objects.filter(PUBLISHED).order_by("pk").values_list("verbete_ids", flat=True))


def occurrences(lists: WordLists) -> Occurrences:
    return Occurrences.count(headers(), vocabulary.current().offered, lists)


def summarise(tree: Tree, found: Occurrences) -> dict[str, Any]:
    """As of now, by verbetes alone: editors' verdicts are not counted."""
    terms, placement = vocabulary.current(), Placement(0, tree)
    members = defaultdict(list)
    for verbete in sorted(terms.offered, key=lambda each: -terms.terms[each].uses):
        for category in placement.of_label(terms.label(verbete)):
            members[category].append(terms.label(verbete))
    by_category = found.by_category(tree)
    roots = [(key, category) for category in tree.categories for key in tree.roots(category)[:MOST_MEASURED]]
    groups = np.array([category for _, category in roots])
    cohesion = cohesions(found.association([key for key, _ in roots]), groups)
    return {
        "decisions": by_category.shape[0],
        "uncategorised": int((by_category.sum(1) == 0).sum()),
        "categories": {
            str(category): {
                "decisions": int(decisions),
                "verbetes": len(members[category]),
                "examples": members[category][:EXAMPLES],
                "cohesion": float(cohesion[groups == category].mean()) if (groups == category).sum() > 1 else None,
            }
            for category, decisions in zip(tree.categories, by_category.sum(0), strict=True)
        },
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
    terms, placements = vocabulary.current(), (Placement(0, old), Placement(0, new))
    renamed = {
        each
        for each in old.categories.keys() & new.categories.keys()
        if old.categories[each].name != new.categories[each].name
    }
    touched = []
    for term in terms.terms.values():
        before, after = (each.of_label(term.label) for each in placements)
        if before != after or before & renamed:
            touched.append(term.id)
    candidates = Acordao.objects.filter(PUBLISHED).filter(holding(touched) | ~Q(category_verdicts={}))
    changed = []
    for pk, verbete_ids, verdicts in candidates.values_list("pk", "verbete_ids", "category_verdicts").iterator(10_000):
        was, now = (each.of_decision(verbete_ids, verdicts, terms) for each in placements)
        if was != now or was & renamed:
            changed.append(pk)
    return changed
