"""The categories' part of a model, as it answers. `training.categories` fits it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from operator import itemgetter
from typing import Self

from classifier.categories import CategoryModel, Leads, Support
from classifier.matrices import Sparse
from classifier.records import Scored
from classifier.storage.files import UnreadableModelError
from verbetacao.corpus.verbetes.vocabulary import Vocabulary
from verbetacao.hierarchy import placement
from verbetacao.hierarchy.categories import Categories
from verbetacao.learning import storage
from verbetacao.learning.models import CategoryVersion, ModelVersion


def columns_of(categories: Categories) -> dict[int, int]:
    """Each category's place in a model's arrays, by its id. Fitting and ranking must agree on it."""
    return {category_id: column for column, category_id in enumerate(categories.names)}


@lru_cache(maxsize=1)
def _stored(folder: str) -> CategoryModel | None:
    try:
        return storage.fetch(CategoryModel, folder)
    except UnreadableModelError:
        return None


@dataclass(frozen=True)
class Categoriser:
    hierarchy_id: int
    categories: Categories
    model: CategoryModel | None  # until it is fitted, the verbetes' probabilities stand in
    _known_leads: dict[int, list[int]] = field(default_factory=dict)

    @classmethod
    def of(cls, version: ModelVersion, vocabulary: Vocabulary) -> Self | None:
        """For the hierarchy in service, if there is one."""
        categories = placement.serving_categories(vocabulary)
        if categories.version_id is None:
            return None
        # By folder, since a version with a transformer shares the fits of the version that it was added to.
        fits = CategoryVersion.objects.filter(model__folder=version.folder, hierarchy=categories.version_id)
        folder = fits.order_by("-pk").values_list("folder", flat=True).first()
        return cls(categories.version_id, categories, _stored(folder) if folder else None)

    def rank(self, vectors: Sparse, rankings: Sequence[Sequence[Scored]]) -> list[list[Scored]]:
        """For each text and its ranked verbetes: every category with its probability, best first."""
        category_ids = list(self.categories.names)
        verbete_ids = {verbete_id for ranking in rankings for verbete_id, _ in ranking}
        support = Support.of(rankings, self._leads(verbete_ids), len(category_ids))
        probabilities = self.model.probabilities(vectors, support) if self.model else support.any
        return [
            sorted(zip(category_ids, row, strict=True), key=itemgetter(1), reverse=True)
            for row in probabilities.tolist()
        ]

    def _leads(self, verbete_ids: set[int]) -> Leads:
        """For these verbetes at least. They are kept, since block after block of texts brings the same ones."""
        columns = columns_of(self.categories)
        for verbete_id in verbete_ids:
            if verbete_id not in self._known_leads:
                category_ids = self.categories.of_verbete(verbete_id)
                self._known_leads[verbete_id] = [columns[category_id] for category_id in category_ids]
        return self._known_leads
