"""The training job."""

import time
from functools import partial

from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from classifier import training
from classifier.encoder.recipe import Recipe
from classifier.evaluation import f1_at_5
from classifier.model import Model
from classifier.training import Stage
from verbetacao.core.errors import UserError
from verbetacao.corpus.verbetes.vocabulary import current_vocabulary
from verbetacao.hierarchy import building
from verbetacao.jobs.running import Run
from verbetacao.learning import storage
from verbetacao.learning.encoder.tuning import has_torch
from verbetacao.learning.jobs import (
    ADD_TRANSFORMER,
    CARRY_TRANSFORMER,
    SUGGEST,
    CarryArguments,
    SuggestingArguments,
    TrainingArguments,
    TrainingResult,
)
from verbetacao.learning.models import ModelVersion, Policy
from verbetacao.learning.suggesting import serving
from verbetacao.learning.training import categories, doubts, promotion, schedule
from verbetacao.learning.training.examples import TrainingSet, training_set

STAGES = {
    Stage.READING: gettext_noop("Reading the decisions"),
    Stage.COMPARING: gettext_noop("Finding similar decisions"),
    Stage.LEARNING: gettext_noop("Learning each verbete"),
    Stage.RANKING: gettext_noop("Learning to rank suggestions"),
}


def train(run: Run, asked: TrainingArguments) -> TrainingResult:
    if asked.scheduled and not (schedule.is_due() and current_vocabulary().offered):
        return TrainingResult(skipped=True)
    started = time.monotonic()
    data = _read(run)
    model = _fit(run, data)

    run.progress(gettext_noop("Saving the model"), 0.9)
    version = _store_and_score(model, data, started)
    earlier_with_transformer = ModelVersion.objects.filter(current=True).exclude(transformer_folder="").first()
    promotion.save_and_consider(version, partial(_score_model_in_service, version, data))
    promotion.prune()

    if version.current:
        run.progress(gettext_noop("Learning the categories"), 0.92)
        doubts.record(model.held_out, data)
        building.ensure_provisional(version.decisions)
        categories.fit_and_store(version, model)
        run.then(SUGGEST, SuggestingArguments())
        _follow_with_a_transformer(run, earlier_with_transformer)
    return TrainingResult(model=version.pk, verdict=version.verdict, decisions=version.decisions, scores=version.scores)


def _read(run: Run) -> TrainingSet:
    run.progress(STAGES[Stage.READING], 0)
    data = training_set()
    if not data.labels:
        raise UserError(_("There is nothing to learn from. Import decisions that have headers, or a list of verbetes."))
    return data


def _fit(run: Run, data: TrainingSet) -> Model:
    def progress(stage: Stage) -> None:
        run.progress(STAGES[stage], stage.value)

    return training.train(data.examples, data.labels, data.listed, progress=progress)


def _store_and_score(model: Model, data: TrainingSet, started: float) -> ModelVersion:
    """Write the model's files, and make its row without saving it."""
    headers = {example.id: set(example.labels) for example in data.examples}
    results = model.held_out.judge(headers)
    f1_by_decision = zip(results.ids.tolist(), results.f1_at_5().round(4).tolist(), strict=True)
    return ModelVersion(
        folder=storage.store(model, storage.MODELS),
        decisions=len(data.examples),
        verbetes=len(data.labels),
        last_change=data.last_change,
        seconds=time.monotonic() - started,
        scores=results.scores(),
        weakest=model.held_out.weakest(headers),
        f1_by_decision={str(pk): f1 for pk, f1 in f1_by_decision},
    )


def _score_model_in_service(version: ModelVersion, data: TrainingSet) -> dict[str, float]:
    """Its F1@5 on each of the new version's held-out decisions that it did not learn from."""
    try:
        engine = serving.engine()
    except serving.NoModelError:
        return {}
    learned_ids = set(engine.model.example_ids.tolist())
    held_out = [example for example in data.examples if str(example.id) in version.f1_by_decision]
    unseen = [example for example in held_out if example.id not in learned_ids]
    proposals = engine.propose([example.document for example in unseen])
    return {
        str(example.id): f1_at_5([verbete_id for verbete_id, _ in proposal.ranked], set(example.labels))
        for example, proposal in zip(unseen, proposals, strict=True)
    }


def _follow_with_a_transformer(run: Run, earlier: ModelVersion | None) -> None:
    """Fine-tune a new one if the admins asked for that after every retraining, or else try the earlier one."""
    recipe = Policy.load().transformer
    if run.in_worker and recipe is not None:
        run.then(ADD_TRANSFORMER, Recipe(**recipe))
    elif earlier and has_torch():
        run.then(CARRY_TRANSFORMER, CarryArguments(earlier.pk))
    elif earlier:
        run.hand_over(CARRY_TRANSFORMER, CarryArguments(earlier.pk))  # to a worker that has torch
