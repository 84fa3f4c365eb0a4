"""The jobs that add a fine-tuned encoder to the model in service, if that makes it better."""

import time
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import numpy as np
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop
from scipy.sparse import hstack

from classifier import files
from classifier.categories import CategoryModel, chosen
from classifier.encoder.recipe import Recipe
from classifier.evaluation import HeldOut
from classifier.matrices import Array, Sparse
from classifier.metrics import measures
from classifier.ranking.blending import Blend, Blends
from classifier.records import Example
from ontology.hierarchy.occurrences import incidence
from verbetacao.core.errors import UserError
from verbetacao.corpus.models import VISIBLE, Acordao
from verbetacao.jobs.running import Run
from verbetacao.learning import storage
from verbetacao.learning.encoder import reranking, tuning
from verbetacao.learning.jobs import (
    SUGGEST,
    CarryArguments,
    SuggestingArguments,
)
from verbetacao.learning.suggesting import categories, serving
from verbetacao.learning.suggesting.serving import Engine
from verbetacao.learning.training import promotion
from verbetacao.learning.training.examples import training_set

if TYPE_CHECKING:
    from classifier.encoder.network import Network

MIN_USES = 5
MOST_VERBETES = 2000
MIN_HELD_OUT = 30
MIN_GAIN = 0.002  # in F1@5; it must also be over its standard error


@dataclass(frozen=True)
class Trial:
    """The encoder learns without the first fold that the engine held out, and both are then judged on that fold."""

    engine: Engine
    held: HeldOut
    taught: list[Example]
    tested: list[Example]
    in_categories: dict[int, list[int]]
    started: float

    @classmethod
    def begin(cls, unfit: Sequence[int] = ()) -> Self:
        """`unfit` decisions are not judged: an earlier encoder learned them, in the fold that they then had."""
        started = time.monotonic()
        engine = serving.engine()
        examples = {example.id: example for example in training_set().examples}
        held = engine.model.held_out
        first_fold = held.folds == held.folds.min(initial=99)
        kept = first_fold & np.isin(held.ids, list(examples)) & ~np.isin(held.ids, unfit)
        if min(kept.sum(), 6 * (kept & held.scored).sum(), 2 * (kept & ~held.scored).sum()) < MIN_HELD_OUT:
            raise _too_few()
        held, aside = held.select(kept), set(held.ids[first_fold].tolist())
        # Only those that the engine learned from: a newer one could be a twin of a held-out text.
        taught = [examples[pk] for pk in engine.model.example_ids.tolist() if pk in examples and pk not in aside]
        in_categories = categories.truth(engine.categoriser.hierarchy) if engine.categoriser else {}
        return cls(engine, held, taught, [examples[pk] for pk in held.ids.tolist()], in_categories, started)

    @property
    def hierarchy_id(self) -> int:
        return (self.engine.categoriser.hierarchy.version_id or 0) if self.engine.categoriser else 0

    def categories_of(self, examples: list[Example]) -> Sparse:
        width = len(self.engine.categoriser.hierarchy.names) if self.engine.categoriser else 0
        return incidence([self.in_categories.get(each.id, ()) for each in examples], range(width))


@dataclass(frozen=True)
class Tuned:
    network: "Network"
    encoder: str
    verbetes: Array  # its outputs are for these, and then for the hierarchy's categories
    hierarchy: int
    taught: Array


def _too_few() -> UserError:
    return UserError(_("Too few decisions are approved to tell whether a transformer helps."))


def _texts(examples: list[Example]) -> list[str]:
    return [each.document.text for each in examples]


def add(run: Run, options: dict[str, Any]) -> dict[str, Any]:
    trial = Trial.begin()
    recipe = Recipe(**options, thresholds=())
    uses = Counter(label for example in trial.taught for label in set(example.labels))
    verbetes = sorted(label for label, count in uses.most_common(MOST_VERBETES) if count >= MIN_USES)
    if not verbetes:
        raise _too_few()

    def targets(some: list[Example]) -> Array:
        by_verbete = incidence([each.labels for each in some], verbetes)
        return hstack([by_verbete, trial.categories_of(some)]).astype(bool).toarray()

    with tuning.fine_tuning(run) as checkpoint:
        from classifier.encoder.fitting import FineTuning

        fitting = FineTuning(recipe, _texts(trial.taught), targets(trial.taught), checkpoint)
        validation = [each for each, scored in zip(trial.tested, trial.held.scored, strict=True) if not scored][:1000]
        fitting.run(_texts(validation), targets(validation), lambda history: tuning.show(run, history))
        taught = np.array([each.id for each in trial.taught])
        tuned = Tuned(fitting.best_network(), recipe.encoder, np.array(verbetes), trial.hierarchy_id, taught)
        return _weigh(run, trial, tuned)


def carry_over(run: Run, asked: CarryArguments) -> dict[str, Any]:
    """After a retraining: try an earlier version's encoder, as it is, with the new model."""
    if serving.engine().version.transformer_folder:
        return {}
    earlier = promotion.usable(asked.version)
    with tuning.using_an_encoder(run):
        network, blends = reranking.load(earlier.transformer_folder)
        if Acordao.objects.filter(pk__any=blends.taught.tolist()).exclude(VISIBLE).exists():
            run.warn(_("The transformer learned from a decision that is now secret or withdrawn. Add a new one."))
            return {}
        tuned = Tuned(network, earlier.encoder, blends.verbetes.ids, blends.hierarchy, blends.taught)
        return _weigh(run, Trial.begin(unfit=blends.taught.tolist()), tuned)


def _weigh(run: Run, trial: Trial, tuned: Tuned) -> dict[str, Any]:
    run.progress(gettext_noop("Comparing with the model in service"), 0.99)
    engine = trial.engine
    held = trial.held
    tested = trial.tested
    network = tuned.network
    outputs = network.log_odds(network.tokenise(_texts(tested)))
    headers = {each.id: set(each.labels) for each in tested}
    learn = ~held.scored
    hits = np.array([np.isin(labels, each.labels) for labels, each in zip(held.labels, tested, strict=True)])
    blend = Blend.fit(tuned.verbetes, 0, held.labels[learn], held.probabilities[learn], outputs[learn], hits[learn])
    labels, chances = blend.rerank(held.labels, held.probabilities, outputs)
    blended = replace(held, labels=labels, probabilities=chances, proposed=engine.model.style.proposed(chances))
    before = held.judge(headers)
    after = blended.judge(headers)
    result = run.job.result | {"before": before.scores(), "after": after.scores()}
    if not _helps(after.f1_at_5() - before.f1_at_5()):
        run.warn(_("The transformer does not clearly improve the model in service, which goes on without it."))
        return result

    fitted = engine.categoriser and tuned.hierarchy == trial.hierarchy_id and engine.categoriser.model
    of_categories = _category_blend(fitted, held, outputs, trial.categories_of(tested).toarray() > 0) if fitted else ()

    def write(folder: Path) -> None:
        network.save(folder)
        files.save(Blends(blend, of_categories, tuned.hierarchy, tuned.taught), folder)

    folder = storage.store_files(write, f"{engine.version.folder}/transformer")
    version = promotion.add_transformer(
        engine.version.pk, tuned.encoder, folder, result["before"], result["after"], time.monotonic() - trial.started
    )
    run.warn(_("The transformer was added, as model %d.") % version.pk)
    if version.current:
        run.then(SUGGEST, SuggestingArguments())
    return result | {"model": version.pk}


def _helps(gains: Array) -> bool:
    return bool(gains.mean() > max(MIN_GAIN, gains.std(ddof=1) / len(gains) ** 0.5))


def _category_blend(fitted: CategoryModel, held: HeldOut, outputs: Array, truth: Array) -> tuple[Blend, ...]:
    """One, if it improves the categories' micro-F1."""
    _ids, ours, theirs = np.intersect1d(held.ids, fitted.held_ids, return_indices=True)
    outputs = outputs[ours]
    truth = truth[ours]
    learn = ~held.scored[ours]
    chances = fitted.held_probabilities[theirs]
    if len(np.unique(truth[learn])) < 2:
        return ()
    columns = np.arange(truth.shape[1])
    slots = np.broadcast_to(columns, truth.shape)
    blend = Blend.fit(
        columns, outputs.shape[1] - len(columns), slots[learn], chances[learn], outputs[learn], truth[learn]
    )
    before, after = (
        measures(truth[~learn], chosen(each[~learn]))["f1_micro"]
        for each in (chances, blend.probabilities(slots, chances, outputs))
    )
    return (blend,) if after > before else ()
