"""Approved headers that the model, not having learned from them, finds probably wrong or incomplete."""

from typing import Any

from django.db import transaction
from django.utils.translation import gettext_noop

from classifier import training as engine
from classifier.evaluation import HeldOut
from verbetacao.core.db.bulk import insert
from verbetacao.jobs.kinds import Nothing
from verbetacao.jobs.running import Run
from verbetacao.learning.models import Doubt
from verbetacao.learning.training.examples import TrainingSet, training_set

MISSING = 0.8  # a verbete this likely that the header lacks
UNLIKELY = 0.05
RIVAL = 0.5  # a header with nothing above the first, beside a verbete above the second


def record(held_out: HeldOut, data: TrainingSet) -> int:
    """Replaces the doubts about the decisions that were held out."""
    examples = {example.id: example for example in data.examples}
    doubts = []
    for pk, labels, chances in zip(
        held_out.ids.tolist(), held_out.labels.tolist(), held_out.probabilities.tolist(), strict=True
    ):
        example = examples[pk]
        ranked = [(label, round(chance, 4)) for label, chance in zip(labels, chances, strict=True) if chance]
        own = max((chance for label, chance in ranked if label in example.labels), default=0)
        rival = max(
            (chance for label, chance in ranked if label not in example.labels and label not in example.rejected),
            default=0,
        )
        wrong = own < UNLIKELY and rival >= RIVAL
        if wrong or rival >= MISSING:
            doubts.append(
                Doubt(acordao_id=pk, verbete_ids=sorted(set(example.labels)), strength=rival + wrong, ranked=ranked)
            )
    with transaction.atomic():
        Doubt.objects.filter(pk__any=held_out.ids.tolist()).delete()
        insert(doubts)
    return len(doubts)


def audit(run: Run, asked: Nothing) -> dict[str, Any]:
    """A training holds out only part of a large archive. This job holds out each part in turn."""
    stage = gettext_noop("Checking the approved headers")
    run.progress(stage, 0)
    data = training_set()
    if not data.examples:
        return {"checked": 0, "doubts": 0}
    model = engine.train(
        data.examples, data.labels, data.listed, progress=lambda step: run.progress(stage, step.value), every_fold=True
    )
    return {"checked": len(model.held_out.ids), "doubts": record(model.held_out, data)}
