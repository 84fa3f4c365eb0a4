"""Keep out of a hierarchy, as others see it, the words that only hidden decisions' labels have.

A hierarchy is built from published headers, but a seal can come afterwards.
"""

from collections import defaultdict
from dataclasses import replace
from functools import lru_cache

from ontology.concepts import WordLists
from ontology.folding import fold
from ontology.tree import Tree
from verbetacao.corpus import spellings, vocabulary
from verbetacao.corpus.models import Acordao
from verbetacao.corpus.vocabulary import Vocabulary
from verbetacao.corpus.writes import announce
from verbetacao.curation import placement
from verbetacao.curation.models import Hierarchy, Status

NAMELESS = "Categoria {}"


@lru_cache(maxsize=2)
def _public_words(terms: Vocabulary, lists: WordLists) -> dict[str, dict[str, str]]:
    """For each concept, the words that stand for it in public labels, by their folded form."""
    found: dict[str, dict[str, str]] = defaultdict(dict)
    for term in terms.terms.values():
        if term.public:
            for key, word in lists.concepts(term.label).items():
                found[key].setdefault(fold(word), word)
    return found


def _sealed_concepts(tree: Tree) -> set[str]:
    """Those that some label of hidden decisions alone has."""
    labels = {label for pair in spellings.sealed_alone().values_list("text", "verbete__label") for label in pair}
    return {key for label in labels for key in tree.lists.concepts(label)} & tree.concepts.keys()


def _public_word(tree: Tree, key: str) -> str | None:
    """The concept's own word if a public label has it, or else another form of it that one has."""
    forms = _public_words(vocabulary.current(), tree.lists).get(key, {})
    word = tree.concepts[key].word
    return word if fold(word) in forms else next(iter(forms.values()), None)


def public_tree(tree: Tree) -> Tree:
    """A copy without those concepts. What was under one hangs from the next above it, or becomes a root."""
    words = {key: _public_word(tree, key) for key in _sealed_concepts(tree)}
    gone = {key for key, word in words.items() if word is None}
    concepts = {}
    for key, concept in tree.concepts.items():
        if key not in gone:
            parent = next((above for above in tree.path(key) if above != key and above not in gone), None)
            category = None if parent else tree.category_of(key)
            concepts[key] = replace(concept, word=words.get(key) or concept.word, parent=parent, category=category)
    return replace(tree, concepts=concepts)


def public_names(tree: Tree) -> dict[str, str]:
    """By category id, a stand-in for each automatic name that has such a word. An admin's own names stay."""
    automatic = {number: f" {fold(each.name)} " for number, each in tree.categories.items() if not each.named}
    names = "".join(automatic.values())
    in_names = {key for key in _sealed_concepts(tree) if f" {fold(tree.concepts[key].word)} " in names}
    withheld = [
        f" {fold(tree.concepts[key].word)} " for key in in_names if _public_word(tree, key) != tree.concepts[key].word
    ]
    spoiled = [number for number, name in automatic.items() if any(word in name for word in withheld)]
    if not spoiled:
        return {}
    shown = public_tree(tree)
    return {
        str(number): shown.name_from(roots) if (roots := shown.roots(number)) else NAMELESS.format(number)
        for number in spoiled
    }


def refresh_names() -> None:
    """Of the hierarchy in service, and tell the feed of the decisions whose categories read differently."""
    for version in Hierarchy.objects.filter(status__in=(Status.PUBLISHED, Status.PROVISIONAL)):
        hierarchy = placement.of_version(version.pk)
        before = version.public_names
        after = public_names(hierarchy.tree)
        if after == before:
            continue
        Hierarchy.objects.filter(pk=version.pk).update(public_names=after)
        if version.status == Status.PUBLISHED:
            for category in {category for category, _name in before.items() ^ after.items()}:
                announce(Acordao.objects.filter(hierarchy.in_category(int(category), vocabulary.current())))
