"""The hierarchy of stems: a verbete is in the categories of its label's concepts, so no placement is stored."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple, Self

from django.db.models import Q

from ontology.hierarchy.concepts import WordLists
from ontology.hierarchy.tree import Tree
from verbetacao.corpus.verbetes.vocabulary import Vocabulary
from verbetacao.hierarchy.categories import Categories, NoCategories, decisions_with_any
from verbetacao.hierarchy.models import IN_SERVICE, Hierarchy, Status

if TYPE_CHECKING:
    # SciPy is slow to import, so the functions that make a matrix import what they need themselves.
    from scipy.sparse import csr_array


@dataclass(frozen=True, eq=False)
class Placement:
    """One version of the tree, to be read and never changed."""

    id: int
    tree: Tree
    _by_label: dict[str, frozenset[int]] = field(default_factory=dict)

    @classmethod
    def unsaved(cls, tree: Tree) -> Self:
        """For measuring a tree, whether or not it is a stored version."""
        return cls(0, tree)

    def of_label(self, label: str) -> frozenset[int]:
        if label not in self._by_label:
            self._by_label[label] = frozenset(self.tree.place(label))
        return self._by_label[label]

    def categories(self, vocabulary: Vocabulary) -> Categories:
        tree = self.tree
        names = {category_id: category.name for category_id, category in tree.categories.items()}
        ever_used = [*tree.categories, *tree.merged_into]
        heirs = {category_id: heir for category_id in ever_used if (heir := tree.heir(category_id))}
        return StemCategories(self.id, names, heirs, vocabulary, placement=self)

    def decisions_under(self, concept_key: str, vocabulary: Vocabulary) -> Q:
        """Those with a verbete that has this concept, or one below it."""
        tree = self.tree
        below = {key for key in tree.concepts if concept_key in tree.path(key)}
        verbetes = vocabulary.verbetes.values()
        verbete_ids = [verbete.id for verbete in verbetes if not below.isdisjoint(tree.lists.concepts(verbete.label))]
        return decisions_with_any(verbete_ids)


@dataclass(frozen=True, eq=False)
class StemCategories(Categories):
    placement: Placement

    def of_verbete(self, verbete_id: int) -> frozenset[int]:
        return self.placement.of_label(self.vocabulary.label(verbete_id))

    def of_new_label(self, label: str) -> frozenset[int]:
        return self.placement.of_label(label)

    def matrix(self, category_ids: Sequence[int]) -> "csr_array":
        """Every edit asks for this of a new tree. Verbetes' concepts stay the same, so only concepts are placed."""
        from ontology.hierarchy.occurrences import incidence

        tree = self.placement.tree
        concepts = verbete_concepts(self.vocabulary, tree.lists)
        concept_categories = [[tree.category_of(key)] if key in tree.concepts else [] for key in concepts.keys]
        return (concepts.matrix @ incidence(concept_categories, category_ids)).sign()


class VerbeteConcepts(NamedTuple):
    matrix: "csr_array"  # (verbete ids, concepts)
    keys: list[str]  # of its columns


@lru_cache(maxsize=2)
def verbete_concepts(vocabulary: Vocabulary, lists: WordLists) -> VerbeteConcepts:
    from ontology.hierarchy.occurrences import incidence

    rows: list[dict[str, str]] = [{}] * (max(vocabulary.verbetes, default=0) + 1)
    for verbete in vocabulary.verbetes.values():
        rows[verbete.id] = lists.concepts(verbete.label)
    keys = list({key for row in rows for key in row})
    return VerbeteConcepts(incidence(rows, keys), keys)


def read_tree(version_id: int) -> Tree:
    """A copy of the caller's own."""
    stored = Hierarchy.objects.values_list("tree", flat=True).get(pk=version_id)
    return Tree.from_json(stored)


@lru_cache(maxsize=4)
def of_version(version_id: int) -> Placement:
    """As it is stored."""
    return Placement(version_id, read_tree(version_id))


def as_shown(version_id: int, public_names: Mapping[str, str]) -> Placement:
    """With the names that stand in for those that hold hidden decisions' words."""
    stored = of_version(version_id)
    if not public_names:
        return stored
    categories = {
        category_id: replace(category, name=public_names.get(str(category_id), category.name))
        for category_id, category in stored.tree.categories.items()
    }
    return replace(stored, tree=replace(stored.tree, categories=categories))


def _first_of(*statuses: Status) -> Placement | None:
    versions = Hierarchy.objects.filter(status__in=statuses).values_list("status", "id", "public_names", named=True)
    by_status = {version.status: version for version in versions}
    for status in statuses:
        if version := by_status.get(status):
            return as_shown(version.id, version.public_names)
    return None


def published() -> Placement | None:
    """What exports carry."""
    return _first_of(Status.PUBLISHED)


def serving() -> Placement | None:
    """What editors see."""
    return _first_of(*IN_SERVICE)


def working() -> Placement | None:
    """What admins edit."""
    return _first_of(Status.DRAFT, *IN_SERVICE)


def working_lists() -> WordLists:
    found = working()
    return found.tree.lists if found else WordLists()


def published_categories(vocabulary: Vocabulary) -> Categories:
    return _categories(published(), vocabulary)


def serving_categories(vocabulary: Vocabulary) -> Categories:
    return _categories(serving(), vocabulary)


def working_categories(vocabulary: Vocabulary) -> Categories:
    return _categories(working(), vocabulary)


def _categories(placement: Placement | None, vocabulary: Vocabulary) -> Categories:
    return placement.categories(vocabulary) if placement else NoCategories(vocabulary)
