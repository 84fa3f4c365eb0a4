"""Which categories a verbete, and so a decision, is in, whatever kind of hierarchy stands behind them."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from django.db.models import BooleanField, Q
from django.db.models.expressions import RawSQL

from ontology.text import folding
from verbetacao.corpus.verbetes.vocabulary import Vocabulary
from verbetacao.hierarchy.models import last_category_id

if TYPE_CHECKING:
    from scipy.sparse import csr_array

StoredVerdicts = Mapping[str, bool]  # `Acordao.category_verdicts`: whether an editor accepted each category, by its id
MANY_VERBETES = 100
NO_DECISION = Q(pk=None)


@dataclass(frozen=True, eq=False)
class Categories(ABC):
    """One version of a hierarchy. A kind of hierarchy says where verbetes go, and the rest follows from that."""

    version_id: int | None  # None while the site has no hierarchy
    names: Mapping[int, str]  # by category id, in an order that a version keeps
    heirs: Mapping[int, int]  # for each category and each that was merged into one: the category that it is today
    vocabulary: Vocabulary

    @abstractmethod
    def of_verbete(self, verbete_id: int) -> frozenset[int]:
        """The ids of the categories that it leads to."""

    @abstractmethod
    def of_new_label(self, label: str) -> frozenset[int]:
        """Those that a verbete would lead to, if one were made of this label."""

    @property
    def exist(self) -> bool:
        return self.version_id is not None

    def of_verbetes(self, verbete_ids: Iterable[int]) -> set[int]:
        return {category_id for verbete_id in verbete_ids for category_id in self.of_verbete(verbete_id)}

    def of_decision(self, verbete_ids: Iterable[int], stored: StoredVerdicts) -> set[int]:
        """Those that its verbetes lead to, plus those an editor accepted, less those rejected."""
        led_to = self.of_verbetes(verbete_ids)
        if not stored:
            return led_to
        verdicts = self.current_verdicts(stored)
        return {category_id for category_id in led_to | verdicts.keys() if verdicts.get(category_id, True)}

    def decisions_in(self, category_id: int) -> Q:
        """`of_decision`, as a condition on decisions."""
        accepted = NO_DECISION
        rejected = NO_DECISION
        for stored_id, heir in self.heirs.items():
            if heir == category_id:
                accepted |= Q(category_verdicts__contains={str(stored_id): True})
                rejected |= Q(category_verdicts__contains={str(stored_id): False})
        led_to = decisions_with_any(self.verbetes_in(category_id))
        return (led_to & ~rejected) | accepted

    def matrix(self, category_ids: Sequence[int]) -> "csr_array":
        """`of_verbete` for all at once: (verbete ids, these categories). A kind may have a quicker way to the same."""
        from ontology.hierarchy.occurrences import incidence  # SciPy is slow to import, and most pages need none

        rows: list[frozenset[int]] = [frozenset()] * (max(self.vocabulary.verbetes, default=0) + 1)
        for verbete_id in self.vocabulary.verbetes:
            rows[verbete_id] = self.of_verbete(verbete_id)
        return incidence(rows, category_ids)

    def verbetes_in(self, category_id: int) -> list[int]:
        in_use = [verbete.id for verbete in self.vocabulary.verbetes.values() if not verbete.successors]
        return [verbete_id for verbete_id in in_use if category_id in self.of_verbete(verbete_id)]

    def current_verdicts(self, stored: StoredVerdicts) -> dict[int, bool]:
        """A verdict follows its category through a merge, where an acceptance wins, and lapses with a split."""
        verdicts: dict[int, bool] = {}
        for stored_id, accepted in stored.items():
            if heir := self.heirs.get(int(stored_id)):
                verdicts[heir] = accepted or verdicts.get(heir, False)
        return verdicts

    def decisions_with_lapsed_verdicts(self) -> Q:
        """Those with a verdict on a category that has since been split or dissolved."""
        if not self.exist:
            return NO_DECISION
        ever_used = range(last_category_id() + 1)
        gone = [str(category_id) for category_id in ever_used if category_id not in self.heirs]
        return ~Q(category_verdicts={}) & Q(category_verdicts__has_any_keys=gone)

    def names_of(self, category_ids: Iterable[int]) -> list[str]:
        return sorted(self.names[category_id] for category_id in category_ids)

    def alphabetical(self) -> list[tuple[int, str]]:
        """Each category's id and name."""
        return folding.alphabetical(self.names)


class NoCategories(Categories):
    """Those of a site that has no hierarchy yet."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        super().__init__(version_id=None, names={}, heirs={}, vocabulary=vocabulary)

    def of_verbete(self, verbete_id: int) -> frozenset[int]:
        return frozenset()

    def of_new_label(self, label: str) -> frozenset[int]:
        return frozenset()


def decisions_with_any(verbete_ids: list[int]) -> Q:
    """For many verbetes, hashing them once beats comparing two arrays in every row."""
    if len(verbete_ids) < MANY_VERBETES:
        return Q(verbete_ids__overlap=verbete_ids)
    sql = "EXISTS (SELECT FROM unnest(verbete_ids) AS verbete_id WHERE verbete_id = ANY(%s::int[]))"
    return Q(RawSQL(sql, [verbete_ids], BooleanField()))  # noqa: S611
