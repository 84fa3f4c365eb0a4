"""The jobs that add a fine-tuned encoder to the model in service, if that makes it better."""

import time
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from typing import Self

from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from classifier.encoder import weighing
from classifier.encoder.recipe import Recipe
from classifier.encoder.reranker import EncoderReranker
from classifier.encoder.weighing import TunedEncoder
from classifier.trial import Categories, TooFewDecisionsError, Trial
from verbetacao.core.errors import UserError
from verbetacao.corpus.models import VISIBLE, Acordao
from verbetacao.jobs.running import Run
from verbetacao.learning import storage
from verbetacao.learning.encoder import tuning
from verbetacao.learning.jobs import SUGGEST, CarryArguments, SuggestingArguments, TransformerResult
from verbetacao.learning.models import ModelVersion
from verbetacao.learning.suggesting import serving
from verbetacao.learning.suggesting.categories import Categoriser
from verbetacao.learning.training import promotion
from verbetacao.learning.training.categories import columns_by_decision
from verbetacao.learning.training.examples import training_set


def add(run: Run, recipe: Recipe) -> TransformerResult:
    with _needing_enough_decisions():
        attempt = _Attempt.begin()
        with tuning.fine_tuning(run) as checkpoint:
            encoder = weighing.fine_tune(attempt.trial, recipe, checkpoint, partial(tuning.show, run))
            return _add_if_it_helps(run, attempt, encoder, recipe.encoder)


def carry_over(run: Run, asked: CarryArguments) -> TransformerResult:
    """After a retraining: try an earlier version's encoder, as it is, with the new model."""
    if serving.engine().version.transformer_folder:
        return TransformerResult()
    earlier = promotion.usable(asked.version)
    with _needing_enough_decisions(), tuning.using_an_encoder(run):
        encoder = TunedEncoder.of(storage.fetch(EncoderReranker, earlier.transformer_folder))
        training_ids = encoder.training_ids.tolist()
        if Acordao.objects.filter(pk__any=training_ids).exclude(VISIBLE).exists():
            run.warn(_("The transformer learned from a decision that is now secret or withdrawn. Add a new one."))
            return TransformerResult()
        return _add_if_it_helps(run, _Attempt.begin(already_learned=training_ids), encoder, earlier.encoder)


@contextmanager
def _needing_enough_decisions() -> Iterator[None]:
    try:
        yield
    except TooFewDecisionsError as error:
        raise UserError(_("Too few decisions are approved to tell whether a transformer helps.")) from error


@dataclass(frozen=True)
class _Attempt:
    version: ModelVersion  # the one in service when it began
    trial: Trial
    started: float

    @classmethod
    def begin(cls, already_learned: Collection[int] = ()) -> Self:
        started = time.monotonic()
        engine = serving.engine()
        labels = {verbete_id: engine.vocabulary.label(verbete_id) for verbete_id in engine.model.columns}
        categories = _as_plain_data(engine.categoriser) if engine.categoriser else None
        trial = Trial.of(engine.model, training_set().examples, labels, categories, already_learned)
        return cls(engine.version, trial, started)


def _as_plain_data(categoriser: Categoriser) -> Categories:
    return Categories(
        hierarchy_id=categoriser.hierarchy_id,
        names=list(categoriser.categories.names.values()),
        of_decision=columns_by_decision(categoriser.categories),
        model=categoriser.model,
    )


def _add_if_it_helps(run: Run, attempt: _Attempt, encoder: TunedEncoder, encoder_name: str) -> TransformerResult:
    run.progress(gettext_noop("Comparing with the model in service"), 0.99)
    weighed = weighing.weigh(attempt.trial, encoder)
    comparison = weighed.comparison
    result = TransformerResult(run.job.result.get("history"), comparison.before, comparison.after)
    if not weighed.reranker:
        run.warn(_("The transformer does not clearly improve the model in service, which goes on without it."))
        return result

    folder = storage.store(weighed.reranker, f"{attempt.version.folder}/transformer")
    version = promotion.add_transformer(
        attempt.version.pk,
        encoder=encoder_name,
        folder=folder,
        scores=comparison.after,
        difference=comparison.after["f1@5"] - comparison.before["f1@5"],
        seconds=time.monotonic() - attempt.started,
    )
    run.warn(_("The transformer was added, as model %d.") % version.pk)
    if version.current:
        run.then(SUGGEST, SuggestingArguments())
    result.model = version.pk
    return result
