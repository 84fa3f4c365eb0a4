"""The categories' part of a model, which is refitted whenever the model or the hierarchy in service changes."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from django.utils.translation import gettext_noop

from classifier.categories import CategoryModel, Support
from classifier.files import UnreadableModelError
from classifier.matrices import Sparse, one_blas_thread
from classifier.model import Model
from ontology.hierarchy.occurrences import incidence
from verbetacao.corpus.models import PUBLISHED, Acordao
from verbetacao.corpus.vocabulary import Vocabulary, current_vocabulary
from verbetacao.hierarchy import placement
from verbetacao.hierarchy.categories import Categories
from verbetacao.jobs.kinds import Nothing
from verbetacao.jobs.running import Run
from verbetacao.learning import storage
from verbetacao.learning.jobs import SUGGEST, TRAIN, SuggestingArguments, TrainingArguments
from verbetacao.learning.models import CategoryVersion, ModelVersion

Ranking = Sequence[tuple[int, float]]


def refit(run: Run, asked: Nothing) -> dict[str, Any]:
    run.progress(gettext_noop("Learning the categories"), 0)
    if version := ModelVersion.objects.filter(current=True).first():
        try:
            model = storage.fetch(Model, version.folder)
        except UnreadableModelError as error:
            ModelVersion.objects.filter(pk=version.pk).update(unreadable=str(error))
            run.hand_over(TRAIN, TrainingArguments())  # which learns the categories too
            return {}
        fit(version, model)
        run.then(SUGGEST, SuggestingArguments(everything=True))
    return {}


def _columns(hierarchy: Categories) -> dict[int, int]:
    """Each category's place in the model's arrays. Fitting and ranking must agree on it."""
    return {category: column for column, category in enumerate(hierarchy.names)}


def truth(hierarchy: Categories) -> dict[int, list[int]]:
    """Each published decision's categories, as places in the hierarchy's list of them."""
    columns = _columns(hierarchy)
    rows = Acordao.objects.filter(PUBLISHED).values_list("pk", "verbete_ids", "category_verdicts")
    return {
        pk: [columns[each] for each in hierarchy.of_decision(ids, verdicts)]
        for pk, ids, verdicts in rows.iterator(10_000)
    }


def fit(version: ModelVersion, model: Model) -> None:
    """It learns each decision's categories as they are today, editors' verdicts included."""
    vocabulary = current_vocabulary()
    hierarchy = placement.serving_categories(vocabulary)
    if not hierarchy.version_id or not hierarchy.names or not len(model.example_ids):
        return
    columns = _columns(hierarchy)
    in_categories = truth(hierarchy)
    leads = {
        label: [columns[each] for each in hierarchy.of_verbetes(vocabulary.current_ids([label]))]
        for label in model.label_ids.tolist()
    }
    examples = model.example_ids.tolist()
    with one_blas_thread():
        fitted = CategoryModel.fit(
            model,
            leads,
            incidence([in_categories.get(pk, ()) for pk in examples], columns.values()),
            [pk in in_categories for pk in examples],
        )
    folder = storage.store(fitted, f"{version.folder}/categories")
    CategoryVersion.objects.update_or_create(
        model=version, hierarchy_id=hierarchy.version_id, defaults={"folder": folder}
    )


@lru_cache(maxsize=1)
def _stored(folder: str) -> CategoryModel | None:
    try:
        return storage.fetch(CategoryModel, folder)
    except UnreadableModelError:
        return None


@dataclass(frozen=True)
class Categoriser:
    hierarchy: Categories
    model: CategoryModel | None  # until it is fitted, the verbetes' probabilities stand in

    def rank(self, vectors: Sparse, rankings: Sequence[Ranking]) -> list[list[tuple[int, float]]]:
        """Every category with its probability, best first, for each text."""
        ids = list(self.hierarchy.names)
        columns = _columns(self.hierarchy)
        leads = {
            verbete: [columns[each] for each in self.hierarchy.of_verbete(verbete)]
            for verbete in {verbete for ranking in rankings for verbete, _ in ranking}
        }
        support = Support.of(
            [[(leads[verbete], chance) for verbete, chance in ranking] for ranking in rankings], len(ids)
        )
        chances = self.model.probabilities(vectors, support) if self.model else support.any
        return [sorted(zip(ids, row, strict=True), key=lambda pair: -pair[1]) for row in chances.tolist()]


def categoriser(version: ModelVersion, vocabulary: Vocabulary) -> Categoriser | None:
    hierarchy = placement.serving_categories(vocabulary)
    if hierarchy.version_id is None:
        return None
    folder = (
        CategoryVersion.objects.filter(model__folder=version.folder, hierarchy=hierarchy.version_id)
        .order_by("-pk")
        .values_list("folder", flat=True)
        .first()
    )
    return Categoriser(hierarchy, _stored(folder) if folder else None)
