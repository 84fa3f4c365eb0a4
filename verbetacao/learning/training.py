"""The training job."""

import time
from typing import Any

from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from classifier import training as engine
from classifier.training import Stage
from verbetacao.errors import UserError
from verbetacao.jobs.running import Run
from verbetacao.learning import promotion, storage
from verbetacao.learning.examples import training_set
from verbetacao.learning.models import ModelVersion

STAGES = {
    Stage.READING: gettext_noop("Reading the decisions"),
    Stage.COMPARING: gettext_noop("Finding similar decisions"),
    Stage.LEARNING: gettext_noop("Learning each verbete"),
    Stage.RANKING: gettext_noop("Learning to rank suggestions"),
}


def train(run: Run) -> dict[str, Any]:
    started = time.monotonic()
    run.progress(STAGES[Stage.READING], 0)
    data = training_set()
    if not data.labels:
        raise UserError(_("There is nothing to learn from. Import decisions that have headers, or a list of verbetes."))
    model = engine.train(
        data.examples, data.labels, data.listed, progress=lambda stage: run.progress(STAGES[stage], stage.value)
    )

    run.progress(gettext_noop("Saving the model"), 0.95)
    results = model.held_out.judge({example.id: set(example.labels) for example in data.examples})
    version = ModelVersion(
        folder=storage.store(model, "models"),
        decisions=len(data.examples),
        verbetes=len(data.labels),
        last_change=data.last_change,
        seconds=time.monotonic() - started,
        scores=results.scores(),
        f1_by_decision=dict(zip(map(str, results.ids.tolist()), results.f1_at_5().round(4).tolist(), strict=True)),
    )
    promotion.consider(version)
    promotion.prune()
    if version.current:
        run.then("suggest")
    return {"model": version.pk, "verdict": version.verdict, "decisions": version.decisions, "scores": version.scores}
