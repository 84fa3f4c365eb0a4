"""The training job."""

import time
from typing import Any

from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from classifier import training as engine
from classifier.training import Stage
from verbetacao.core.errors import UserError
from verbetacao.corpus.vocabulary import current_vocabulary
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
)
from verbetacao.learning.models import ModelVersion, Policy
from verbetacao.learning.suggesting import categories
from verbetacao.learning.training import doubts, promotion, schedule
from verbetacao.learning.training.examples import training_set

STAGES = {
    Stage.READING: gettext_noop("Reading the decisions"),
    Stage.COMPARING: gettext_noop("Finding similar decisions"),
    Stage.LEARNING: gettext_noop("Learning each verbete"),
    Stage.RANKING: gettext_noop("Learning to rank suggestions"),
}


def train(run: Run, asked: TrainingArguments) -> dict[str, Any]:
    if asked.scheduled and not (schedule.is_due() and current_vocabulary().offered):
        return {"skipped": True}
    started = time.monotonic()
    run.progress(STAGES[Stage.READING], 0)
    data = training_set()
    if not data.labels:
        raise UserError(_("There is nothing to learn from. Import decisions that have headers, or a list of verbetes."))
    model = engine.train(
        data.examples, data.labels, data.listed, progress=lambda stage: run.progress(STAGES[stage], stage.value)
    )

    run.progress(gettext_noop("Saving the model"), 0.9)
    headers = {example.id: set(example.labels) for example in data.examples}
    results = model.held_out.judge(headers)
    version = ModelVersion(
        folder=storage.store(model, "models"),
        decisions=len(data.examples),
        verbetes=len(data.labels),
        last_change=data.last_change,
        seconds=time.monotonic() - started,
        scores=results.scores(),
        weakest=model.held_out.weakest(headers),
        f1_by_decision=dict(zip(map(str, results.ids.tolist()), results.f1_at_5().round(4).tolist(), strict=True)),
    )
    with_transformer = ModelVersion.objects.filter(current=True).exclude(transformer_folder="").first()
    promotion.consider(version)
    promotion.prune()
    if version.current:
        run.progress(gettext_noop("Learning the categories"), 0.92)
        doubts.record(model.held_out, data)
        building.provide(version.decisions)
        categories.fit(version, model)
        run.then(SUGGEST, SuggestingArguments())
        if run.job.queue and (recipe := Policy.load().transformer) is not None:
            run.then(ADD_TRANSFORMER, recipe)
        elif with_transformer:
            (run.then if has_torch() else run.hand_over)(CARRY_TRANSFORMER, CarryArguments(with_transformer.pk))
    return {"model": version.pk, "verdict": version.verdict, "decisions": version.decisions, "scores": version.scores}
