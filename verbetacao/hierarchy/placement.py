"""The hierarchy of stems: a verbete is in the categories of its label's concepts, so no placement is stored."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import lru_cache

from django.db.models import Q

from ontology.hierarchy.tree import Tree
from verbetacao.corpus.vocabulary import Vocabulary
from verbetacao.hierarchy.categories import Categories, NoCategories, decisions_with_any
from verbetacao.hierarchy.models import Hierarchy, Status


@dataclass(frozen=True, eq=False)
class Placement:
    """One version of the tree, to be read and never changed."""

    id: int
    tree: Tree
    _placed: dict[str, frozenset[int]] = field(default_factory=dict)

    def of_label(self, label: str) -> frozenset[int]:
        if label not in self._placed:
            self._placed[label] = frozenset(self.tree.place(label))
        return self._placed[label]

    def categories(self, vocabulary: Vocabulary) -> Categories:
        tree = self.tree
        names = {category_id: category.name for category_id, category in tree.categories.items()}
        heirs = {ever: heir for ever in (*tree.categories, *tree.fates) if (heir := tree.heir(ever))}
        return StemCategories(self.id, names, heirs, vocabulary, self)

    def decisions_under(self, concept_key: str, vocabulary: Vocabulary) -> Q:
        tree = self.tree
        below = {key for key in tree.concepts if concept_key in tree.path(key)}
        verbetes = vocabulary.verbetes.values()
        return decisions_with_any(
            [verbete.id for verbete in verbetes if not below.isdisjoint(tree.lists.concepts(verbete.label))]
        )


@dataclass(frozen=True, eq=False)
class StemCategories(Categories):
    placement: Placement

    def of_verbete(self, verbete_id: int) -> frozenset[int]:
        return self.placement.of_label(self.vocabulary.label(verbete_id))

    def of_new_label(self, label: str) -> frozenset[int]:
        return self.placement.of_label(label)


@lru_cache(maxsize=4)
def of_version(version_id: int) -> Placement:
    """As it is stored."""
    return Placement(version_id, Tree.from_json(Hierarchy.objects.values_list("tree", flat=True).get(pk=version_id)))


def as_shown(version_id: int, public_names: Mapping[str, str]) -> Placement:
    """With the names that stand in for those that hold hidden decisions' words."""
    stored = of_version(version_id)
    if not public_names:
        return stored
    categories = {
        number: replace(category, name=public_names.get(str(number), category.name))
        for number, category in stored.tree.categories.items()
    }
    return replace(stored, tree=replace(stored.tree, categories=categories))


def _first_of(*statuses: Status) -> Placement | None:
    versions = Hierarchy.objects.filter(status__in=statuses).values_list("status", "pk", "public_names")
    found = {status: (pk, names) for status, pk, names in versions}
    return next((as_shown(*found[status]) for status in statuses if status in found), None)


def published() -> Placement | None:
    """What exports carry."""
    return _first_of(Status.PUBLISHED)


def serving() -> Placement | None:
    """What editors see."""
    return _first_of(Status.PUBLISHED, Status.PROVISIONAL)


def working() -> Placement | None:
    """What admins edit."""
    return _first_of(Status.DRAFT, Status.PUBLISHED, Status.PROVISIONAL)


def published_categories(vocabulary: Vocabulary) -> Categories:
    return _categories(published(), vocabulary)


def serving_categories(vocabulary: Vocabulary) -> Categories:
    return _categories(serving(), vocabulary)


def working_categories(vocabulary: Vocabulary) -> Categories:
    return _categories(working(), vocabulary)


def _categories(placement: Placement | None, vocabulary: Vocabulary) -> Categories:
    return placement.categories(vocabulary) if placement else NoCategories(vocabulary)
