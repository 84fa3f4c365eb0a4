"""Keep out of a hierarchy, as others see it, the words that only hidden decisions' labels have.

A hierarchy is built from published headers, but a seal can come afterwards.
"""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from functools import lru_cache
from itertools import chain

from msgspec import structs

from ontology.hierarchy.concepts import WordLists
from ontology.hierarchy.tree import Tree
from ontology.text.folding import fold
from verbetacao.corpus.models import Acordao
from verbetacao.corpus.verbetes.models import HIDDEN_SPELLING, Spelling
from verbetacao.corpus.verbetes.vocabulary import Vocabulary, current_vocabulary
from verbetacao.corpus.writes import log_changes
from verbetacao.hierarchy import placement
from verbetacao.hierarchy.models import IN_SERVICE, Hierarchy, Status

NAMELESS = "Categoria {}"


def public_tree(tree: Tree) -> Tree:
    """A copy without those words. What was under a concept that has gone hangs from the next above, or is a root."""
    stand_ins = _stand_ins(tree, tree.concepts)
    if not stand_ins:
        return tree
    gone = {key for key, word in stand_ins.items() if word is None}
    concepts = {}
    for key, concept in tree.concepts.items():
        if key in gone:
            continue
        _itself, *above = tree.path(key)
        parent = next((higher for higher in above if higher not in gone), None)
        category_id = None if parent else tree.category_of(key)
        word = stand_ins.get(key) or concept.word
        concepts[key] = structs.replace(concept, word=word, parent=parent, category=category_id)
    return replace(tree, concepts=concepts)


def public_names(tree: Tree) -> dict[str, str]:
    """By category id, a stand-in for each automatic name that has such a word. An admin's own names stay."""
    category_ids = _named_with_hidden_words(tree)
    if not category_ids:
        return {}
    shown = public_tree(tree)
    names = {}
    for category_id in category_ids:
        roots = shown.roots(category_id)
        names[str(category_id)] = shown.name_from(roots) if roots else NAMELESS.format(category_id)
    return names


def refresh_names() -> None:
    """Store the public names of the hierarchy in service, and tell the feed of the decisions that they change."""
    for version in Hierarchy.objects.filter(status__in=IN_SERVICE):
        stored = placement.of_version(version.pk)
        before = version.public_names
        after = public_names(stored.tree)
        if after == before:
            continue
        Hierarchy.objects.filter(pk=version.pk).update(public_names=after)
        if version.status == Status.PUBLISHED:
            categories = stored.categories(current_vocabulary())
            renamed_ids = {int(category_id) for category_id, _name in before.items() ^ after.items()}
            for category_id in renamed_ids:
                log_changes(Acordao.objects.filter(categories.decisions_in(category_id)))


def _named_with_hidden_words(tree: Tree) -> list[int]:
    automatic_names = {
        category_id: _spaced(category.name)
        for category_id, category in tree.categories.items()
        if not category.named_by_admin
    }
    all_names = "".join(automatic_names.values())
    in_a_name = [key for key, concept in tree.concepts.items() if _spaced(concept.word) in all_names]
    hidden_words = [_spaced(tree.concepts[key].word) for key in _stand_ins(tree, in_a_name)]
    return [category_id for category_id, name in automatic_names.items() if any(word in name for word in hidden_words)]


def _spaced(text: str) -> str:
    """Folded, with a space at each end, so that `in` finds whole words only."""
    return f" {fold(text)} "


def _stand_ins(tree: Tree, keys: Iterable[str]) -> dict[str, str | None]:
    """For those of the concepts whose word only hidden decisions' labels have: a public form of it, if there is one."""
    public_words = _public_words(current_vocabulary(), tree.lists)
    not_public = {}
    for key in keys:
        word = tree.concepts[key].word
        public_forms = public_words.get(key, set())
        if word not in public_forms and fold(word) not in map(fold, public_forms):
            not_public[key] = min(public_forms, default=None)
    if not not_public:
        return {}
    # A word can also have left the public labels by a rename or a correction, and then it is no secret.
    hidden_keys = _concepts_of_hidden_labels(tree.lists)
    return {key: stand_in for key, stand_in in not_public.items() if key in hidden_keys}


def _concepts_of_hidden_labels(lists: WordLists) -> set[str]:
    spellings_and_labels = Spelling.objects.filter(HIDDEN_SPELLING).values_list("text", "verbete__label")
    labels = set(chain.from_iterable(spellings_and_labels))
    return {key for label in labels for key in lists.concepts(label)}


@lru_cache(maxsize=2)
def _public_words(vocabulary: Vocabulary, lists: WordLists) -> dict[str, set[str]]:
    """For each concept, the words that stand for it in public labels."""
    found = defaultdict(set)
    for verbete in vocabulary.verbetes.values():
        if verbete.public:
            for key, word in lists.concepts(verbete.label).items():
                found[key].add(word)
    return found
