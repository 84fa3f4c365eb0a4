"""Keep out of a hierarchy, as others see it, the words that only hidden decisions' labels have.

A hierarchy is built from published headers, but a seal can come afterwards.
"""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from functools import lru_cache
from itertools import chain

from ontology.hierarchy.concepts import WordLists
from ontology.hierarchy.tree import Tree
from ontology.text.folding import fold
from verbetacao.corpus.models import HIDDEN_SPELLING, Acordao, Spelling
from verbetacao.corpus.vocabulary import Vocabulary, current_vocabulary
from verbetacao.corpus.writes import log_changes
from verbetacao.hierarchy import placement
from verbetacao.hierarchy.models import Hierarchy, Status

NAMELESS = "Categoria {}"


@lru_cache(maxsize=2)
def _public_words(vocabulary: Vocabulary, lists: WordLists) -> dict[str, set[str]]:
    """For each concept, the words that stand for it in public labels."""
    found = defaultdict(set)
    for term in vocabulary.verbetes.values():
        if term.public:
            for key, word in lists.concepts(term.label).items():
                found[key].add(word)
    return found


def _stand_ins(tree: Tree, keys: Iterable[str]) -> dict[str, str | None]:
    """For those of the concepts whose word only hidden decisions' labels have: a public form of it, if there is one."""
    public = _public_words(current_vocabulary(), tree.lists)
    unseen = {}
    for key in keys:
        word = tree.concepts[key].word
        forms = public.get(key, set())
        if word not in forms and fold(word) not in map(fold, forms):
            unseen[key] = min(forms, default=None)
    if not unseen:
        return {}
    hidden = Spelling.objects.filter(HIDDEN_SPELLING).values_list("text", "verbete__label")
    sealed = {key for label in set(chain.from_iterable(hidden)) for key in tree.lists.concepts(label)}
    return {key: form for key, form in unseen.items() if key in sealed}


def public_tree(tree: Tree) -> Tree:
    """A copy without those words. What was under a concept that has gone hangs from the next above, or is a root."""
    words = _stand_ins(tree, tree.concepts)
    if not words:
        return tree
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
    spaced = {key: f" {fold(concept.word)} " for key, concept in tree.concepts.items()}
    withheld = [spaced[key] for key in _stand_ins(tree, (key for key, word in spaced.items() if word in names))]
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
                log_changes(
                    Acordao.objects.filter(hierarchy.categories(current_vocabulary()).decisions_in(int(category)))
                )
