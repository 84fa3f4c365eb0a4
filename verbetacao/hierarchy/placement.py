"""Which categories a verbete, and so a decision, is in. It follows from labels and the tree, so none of it is stored."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import lru_cache

from django.db.models import BooleanField, Max, Q
from django.db.models.expressions import RawSQL

from ontology.hierarchy.tree import Tree
from verbetacao.corpus.vocabulary import Vocabulary
from verbetacao.hierarchy.models import Hierarchy, Status


@dataclass(frozen=True, eq=False)
class Placement:
    """One version of the hierarchy, to be read and never changed."""

    id: int
    tree: Tree
    _placed: dict[str, frozenset[int]] = field(default_factory=dict)

    def of_label(self, label: str) -> frozenset[int]:
        if label not in self._placed:
            self._placed[label] = frozenset(self.tree.place(label))
        return self._placed[label]

    def verdicts(self, stored: Mapping[str, bool]) -> dict[int, bool]:
        """A verdict follows its category through a merge, where an acceptance wins, and lapses with a split."""
        now: dict[int, bool] = {}
        for category, accepted in stored.items():
            if heir := self.tree.heir(int(category)):
                now[heir] = accepted or now.get(heir, False)
        return now

    def of_decision(self, verbete_ids: Iterable[int], stored: Mapping[str, bool], vocabulary: Vocabulary) -> set[int]:
        """Those that its verbetes lead to, plus those an editor accepted, less those rejected."""
        led = {category for verbete in verbete_ids for category in self.of_label(vocabulary.label(verbete))}
        if not stored:
            return led
        verdicts = self.verdicts(stored)
        return {category for category in led | verdicts.keys() if verdicts.get(category, True)}

    def names(self, categories: Iterable[int]) -> list[str]:
        return sorted(self.tree.categories[category].name for category in categories)

    def members(self, category: int, vocabulary: Vocabulary) -> list[int]:
        return [
            term.id
            for term in vocabulary.verbetes.values()
            if not term.successors and category in self.of_label(term.label)
        ]

    def in_category(self, category: int, vocabulary: Vocabulary) -> Q:
        """`of_decision`, as a condition on decisions."""
        ids = [str(each) for each in (*self.tree.categories, *self.tree.fates) if self.tree.heir(each) == category]
        accepted, rejected = (Q(pk=None) for _ in range(2))
        for each in ids:
            accepted |= Q(category_verdicts__contains={each: True})
            rejected |= Q(category_verdicts__contains={each: False})
        return (holding(self.members(category, vocabulary)) & ~rejected) | accepted

    def under_concept(self, key: str, vocabulary: Vocabulary) -> Q:
        tree = self.tree
        below = {each for each in tree.concepts if key in tree.path(each)}
        return holding(
            [term.id for term in vocabulary.verbetes.values() if not below.isdisjoint(tree.lists.concepts(term.label))]
        )

    def lapsed(self) -> Q:
        """Decisions with a verdict on a category that has since been split or dissolved."""
        ever = range(Hierarchy.objects.aggregate(last=Max("last_id"))["last"] + 1)
        return ~Q(category_verdicts={}) & Q(
            category_verdicts__has_any_keys=[str(each) for each in ever if not self.tree.heir(each)]
        )


def holding(verbetes: list[int]) -> Q:
    """Decisions with any of the verbetes. For many, hashing them once beats comparing two arrays in every row."""
    if len(verbetes) < 100:
        return Q(verbete_ids__overlap=verbetes)
    sql = "EXISTS (SELECT FROM unnest(verbete_ids) AS held WHERE held = ANY(%s::int[]))"
    return Q(RawSQL(sql, [verbetes], BooleanField()))  # noqa: S611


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
