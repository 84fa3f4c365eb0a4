"""Fine-tune an encoder beside a trained model, and make it a re-ranker if it improves that model.

trial = Trial.of(model, examples, vocabulary)
weighing = weigh(trial, fine_tune(trial, Recipe()))
if weighing.reranker:
    model = model.with_reranker(weighing.reranker)
"""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import compress
from pathlib import Path
from typing import TYPE_CHECKING, Self

import numpy as np

from classifier.encoder.recipe import Recipe
from classifier.encoder.reranker import BlendedOutputs, EncoderReranker, LazyNetwork
from classifier.records import Example
from classifier.trial import Comparison, TooFewDecisionsError, Trial
from ontology.arrays import Array
from ontology.hierarchy.occurrences import incidence

if TYPE_CHECKING:
    from classifier.encoder.fitting import History

MIN_USES = 5
MOST_LABELS = 2000
MOST_VALIDATED = 1000


@dataclass(frozen=True)
class TunedEncoder:
    network: LazyNetwork
    label_ids: Array  # its outputs are for these, and then for the hierarchy's categories
    hierarchy_id: int
    training_ids: Array

    @classmethod
    def of(cls, reranker: EncoderReranker) -> Self:
        """To be weighed anew, against another model."""
        return cls(reranker.network, reranker.labels.ids, reranker.hierarchy_id, reranker.training_ids)


@dataclass(frozen=True)
class Weighing:
    comparison: Comparison
    reranker: EncoderReranker | None  # only if it helps


def learnable_labels(trial: Trial) -> list[int]:
    """The commonest labels, sorted. An encoder gets one output for each."""
    uses = Counter(label for example in trial.training for label in set(example.labels))
    label_ids = sorted(label for label, count in uses.most_common(MOST_LABELS) if count >= MIN_USES)
    if not label_ids:
        raise TooFewDecisionsError
    return label_ids


def fine_tune(
    trial: Trial,
    recipe: Recipe,
    checkpoint: Path | None = None,
    report: Callable[["History"], None] = lambda history: None,
) -> TunedEncoder:
    """It keeps the epoch with the lowest validation loss, so the recipe's thresholds play no part."""
    from classifier.encoder.fitting import FineTuning

    label_ids = learnable_labels(trial)

    def truth(examples: Sequence[Example]) -> Array:
        of_labels = incidence([example.labels for example in examples], label_ids).astype(bool).toarray()
        return np.hstack([of_labels, trial.categories.truth(examples)])

    validation = list(compress(trial.tested, trial.for_fitting))[:MOST_VALIDATED]
    tuning = FineTuning(replace(recipe, thresholds=()), _texts(trial.training), truth(trial.training), checkpoint)
    tuning.run(_texts(validation), truth(validation), report)
    network = tuning.best_network()
    training_ids = np.array([example.id for example in trial.training])
    return TunedEncoder(LazyNetwork(lambda: network), np.array(label_ids), trial.categories.hierarchy_id, training_ids)


def _texts(examples: Sequence[Example]) -> list[str]:
    return [example.document.text for example in examples]


def weigh(trial: Trial, encoder: TunedEncoder) -> Weighing:
    batch = trial.batch
    log_odds = encoder.network.log_odds(batch.documents)
    rows = trial.for_fitting
    labels = BlendedOutputs.fit(encoder.label_ids, 0, batch.labels.select(rows), log_odds[rows], trial.hits()[rows])
    comparison = trial.compare(labels.rescore(batch.labels, log_odds))
    if not comparison.helps:
        return Weighing(comparison, None)
    categories = _category_outputs(trial, encoder, log_odds)
    reranker = EncoderReranker(encoder.network, labels, categories, encoder.hierarchy_id, encoder.training_ids)
    return Weighing(comparison, reranker)


def _category_outputs(trial: Trial, encoder: TunedEncoder, tested_log_odds: Array) -> tuple[BlendedOutputs, ...]:
    """One, if the encoder learned the trial's categories and improves them."""
    if encoder.hierarchy_id != trial.categories.hierarchy_id:
        return ()
    on_trial = trial.of_categories()
    if on_trial is None:
        return ()
    log_odds = tested_log_odds[on_trial.rows]
    rows = on_trial.for_fitting
    columns = np.arange(trial.categories.count)
    shortlist = on_trial.shortlist
    first_output = len(encoder.label_ids)
    outputs = BlendedOutputs.fit(columns, first_output, shortlist.select(rows), log_odds[rows], on_trial.truth[rows])
    return (outputs,) if on_trial.is_improved_by(outputs.probabilities(shortlist, log_odds)) else ()
