"""Fit the categories' part of a model, as is done whenever the model or the hierarchy in service changes."""

from django.utils.translation import gettext_noop

from classifier.categories import CategoryModel, Leads
from classifier.matrices import one_blas_thread
from classifier.model import Model
from classifier.storage.files import UnreadableModelError
from ontology.hierarchy.occurrences import incidence
from verbetacao.corpus.models import PUBLISHED, Acordao
from verbetacao.corpus.verbetes.vocabulary import current_vocabulary
from verbetacao.hierarchy import placement
from verbetacao.hierarchy.categories import Categories
from verbetacao.jobs.kinds import Nothing
from verbetacao.jobs.running import Run
from verbetacao.learning import storage
from verbetacao.learning.jobs import SUGGEST, TRAIN, SuggestingArguments, TrainingArguments
from verbetacao.learning.models import CategoryVersion, ModelVersion
from verbetacao.learning.suggesting.categories import columns_of
from verbetacao.learning.training import promotion


def refit(run: Run, asked: Nothing) -> Nothing:
    """The job, for the model in service."""
    run.progress(gettext_noop("Learning the categories"), 0)
    version = ModelVersion.objects.filter(current=True).first()
    if version is None:
        return Nothing()
    try:
        model = storage.fetch(Model, version.folder)
    except UnreadableModelError as error:
        promotion.record_unreadable(version, str(error))
        run.hand_over(TRAIN, TrainingArguments())  # which learns the categories too
        return Nothing()
    fit_and_store(version, model)
    run.then(SUGGEST, SuggestingArguments(everything=True))
    return Nothing()


def fit_and_store(version: ModelVersion, model: Model) -> None:
    """It learns each decision's categories as they are today, editors' verdicts included."""
    categories = placement.serving_categories(current_vocabulary())
    if not categories.version_id or not categories.names or not len(model.example_ids):
        return
    of_decision = columns_by_decision(categories)
    example_ids = model.example_ids.tolist()
    truth = incidence([of_decision.get(pk, ()) for pk in example_ids], range(len(categories.names)))
    is_published = [pk in of_decision for pk in example_ids]
    with one_blas_thread():
        fitted = CategoryModel.fit(model, _leads(model, categories), truth, is_published)
    folder = storage.store(fitted, f"{version.folder}/categories")
    CategoryVersion.objects.update_or_create(
        model=version, hierarchy_id=categories.version_id, defaults={"folder": folder}
    )


def columns_by_decision(categories: Categories) -> dict[int, list[int]]:
    """Each published decision's categories."""
    columns = columns_of(categories)
    rows = Acordao.objects.filter(PUBLISHED).values_list("pk", "verbete_ids", "category_verdicts")
    return {
        pk: [columns[category_id] for category_id in categories.of_decision(verbete_ids, verdicts)]
        for pk, verbete_ids, verdicts in rows.iterator(10_000)
    }


def _leads(model: Model, categories: Categories) -> Leads:
    """A verbete that has been merged or split leads wherever those that it became do."""
    columns = columns_of(categories)
    leads = {}
    for verbete_id in model.label_ids.tolist():
        category_ids = categories.of_verbetes(categories.vocabulary.current_ids([verbete_id]))
        leads[verbete_id] = [columns[category_id] for category_id in category_ids]
    return leads
