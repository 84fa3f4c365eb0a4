"""The tree as its pages show it: a card for each category, and a chip to drag for each concept."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from ontology.hierarchy.tree import Concept, Tree
from ontology.text.folding import fold
from verbetacao.hierarchy.models import CategorySummary, Summary

ROOTS_ON_A_CARD = 14
UNCATEGORISED_SHOWN = 3 * ROOTS_ON_A_CARD  # their card is as wide as three
MATCHES_SHOWN = 60


@dataclass(frozen=True)
class Chip:
    key: str
    concept: Concept
    parent_word: str = ""  # where the page does not otherwise show what it is under


@dataclass(frozen=True)
class Card:
    id: int  # of its category
    name: str
    roots: list[Chip]
    roots_left_out: int
    summary: CategorySummary
    share: float  # of all decisions


@dataclass(frozen=True)
class Match:
    chip: Chip
    category_name: str  # empty if it has no category


@dataclass(frozen=True)
class Branch:
    root: Chip
    below: list[Chip]


def category_cards(tree: Tree, summary: Summary) -> list[Card]:
    """In alphabetical order."""
    cards = []
    for category_id, name in tree.by_name():
        roots = tree.roots(category_id)
        shown = _chips(tree, roots[:ROOTS_ON_A_CARD])
        its_summary = summary.categories[category_id]
        share = its_summary.decisions / max(summary.decisions, 1)
        cards.append(Card(category_id, name, shown, len(roots) - len(shown), its_summary, share))
    return cards


def uncategorised_roots(tree: Tree) -> list[Chip]:
    return _chips(tree, tree.roots(None)[:UNCATEGORISED_SHOWN])


def search(tree: Tree, typed: str) -> list[Match]:
    """The concepts that have a word starting with what was typed, or that it stems to."""
    query = fold(typed)
    if not query:
        return []
    stems = tree.lists.concepts(query)
    keys = [key for key, concept in tree.concepts.items() if key in stems or f" {query}" in f" {fold(concept.word)}"]
    matches = []
    for chip in _chips(tree, keys[:MATCHES_SHOWN]):
        category_id = tree.category_of(chip.key)
        category_name = tree.categories[category_id].name if category_id else ""
        matches.append(Match(chip, category_name))
    return matches


def branches(tree: Tree, roots: Iterable[str]) -> list[Branch]:
    children = defaultdict(list)
    for key in sorted(tree.concepts, key=lambda key: -tree.concepts[key].count):
        if parent := tree.concepts[key].parent:
            children[parent].append(key)
    return [Branch(root, below=_descendants(tree, root.key, children)) for root in _chips(tree, roots)]


def _descendants(tree: Tree, root: str, children: Mapping[str, list[str]]) -> list[Chip]:
    """Level by level."""
    level = _chips(tree, children.get(root, []))
    found = []
    while level:
        found += level
        level = [
            Chip(key, tree.concepts[key], parent_word=parent.concept.word)
            for parent in level
            for key in children.get(parent.key, [])
        ]
    return found


def _chips(tree: Tree, keys: Iterable[str]) -> list[Chip]:
    return [Chip(key, tree.concepts[key]) for key in keys]
