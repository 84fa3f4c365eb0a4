"""Approved headers that the model, not having learned from them, finds probably wrong or incomplete."""

from django.db import transaction
from django.utils.translation import gettext_noop

from classifier import training
from classifier.evaluation import HeldOut
from classifier.records import Example, Scored
from classifier.training import Stage
from verbetacao.core.db.bulk import insert
from verbetacao.jobs.kinds import Nothing
from verbetacao.jobs.running import Run
from verbetacao.learning.jobs import AuditResult
from verbetacao.learning.models import Doubt
from verbetacao.learning.training.examples import TrainingSet, training_set

# A rival is a verbete that a header lacks, and that no editor rejected.
SURE_RIVAL = 0.8  # one this probable makes a header look incomplete
LIKELY_RIVAL = 0.5  # one this probable makes it look wrong, if all of its own verbetes are unlikely
UNLIKELY = 0.05


def audit(run: Run, asked: Nothing) -> AuditResult:
    """A training holds out only part of a large archive. This job holds out each part in turn."""

    def progress(stage: Stage) -> None:
        run.progress(gettext_noop("Checking the approved headers"), stage.value)

    progress(Stage.READING)
    data = training_set()
    if not data.examples:
        return AuditResult(checked=0, doubts=0)
    model = training.train(data.examples, data.labels, data.listed, progress=progress, every_fold=True)
    return AuditResult(checked=len(model.held_out.ids), doubts=record(model.held_out, data))


def record(held_out: HeldOut, data: TrainingSet) -> int:
    """Replace the doubts about the decisions that were held out, and return how many there are."""
    examples = {example.id: example for example in data.examples}
    rows = zip(held_out.ids.tolist(), held_out.labels.tolist(), held_out.probabilities.tolist(), strict=True)
    doubts = []
    for pk, verbete_ids, probabilities in rows:
        slots = zip(verbete_ids, probabilities, strict=True)
        ranked = [(verbete_id, round(probability, 4)) for verbete_id, probability in slots if probability]
        if doubt := _doubt_about(examples[pk], ranked):
            doubts.append(doubt)
    with transaction.atomic():
        Doubt.objects.filter(pk__any=held_out.ids.tolist()).delete()
        insert(doubts)
    return len(doubts)


def _doubt_about(example: Example, ranked: list[Scored]) -> Doubt | None:
    own_ids = set(example.labels)
    judged_ids = own_ids.union(example.rejected)
    best_own = max((probability for verbete_id, probability in ranked if verbete_id in own_ids), default=0)
    best_rival = max((probability for verbete_id, probability in ranked if verbete_id not in judged_ids), default=0)
    if best_own < UNLIKELY and best_rival >= LIKELY_RIVAL:
        strength = 1 + best_rival  # so that wrong headers come before all the incomplete ones
    elif best_rival >= SURE_RIVAL:
        strength = best_rival
    else:
        return None
    return Doubt(acordao_id=example.id, verbete_ids=sorted(own_ids), strength=strength, ranked=ranked)
