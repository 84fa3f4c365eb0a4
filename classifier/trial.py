"""Whether a re-ranker improves a model, judged on decisions that neither of them learned from."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np

from classifier.categories import CategoryModel, chosen
from classifier.evaluation import Headers, HeldOut, Scores
from classifier.header.style import Style
from classifier.metrics import measures
from classifier.model import Model
from classifier.records import Example
from classifier.reranking.interface import Batch, Shortlist
from ontology.arrays import Array
from ontology.hierarchy.occurrences import incidence

MIN_HELD_OUT = 30
MIN_SCORED = 5
MIN_FOR_FITTING = 15
MIN_GAIN = 0.002  # in F1@5; it must also be over its standard error


class TooFewDecisionsError(ValueError):
    """There are too few to tell whether a re-ranker helps."""


@dataclass(frozen=True)
class Categories:
    """One hierarchy's categories. Here a category is its column, from zero."""

    hierarchy_id: int = 0
    names: Sequence[str] = ()
    of_decision: Mapping[int, Sequence[int]] = field(default_factory=dict)
    model: CategoryModel | None = None

    @property
    def count(self) -> int:
        return len(self.names)

    def truth(self, examples: Sequence[Example]) -> Array:
        """(examples, categories)."""
        rows = [self.of_decision.get(example.id, ()) for example in examples]
        return incidence(rows, range(self.count)).astype(bool).toarray()


@dataclass(frozen=True)
class Comparison:
    before: Scores
    after: Scores
    helps: bool


@dataclass(frozen=True)
class CategoryTrial:
    """The tested decisions that the categories' model also held out."""

    rows: Array  # among the tested decisions
    shortlist: Shortlist  # every category, in the order of their columns
    truth: Array  # (rows, categories)
    for_fitting: Array  # (rows,)

    def is_improved_by(self, probabilities: Array) -> bool:
        """In micro-F1."""
        return self._f1(probabilities) > self._f1(self.shortlist.probabilities)

    def _f1(self, probabilities: Array) -> float:
        scored = ~self.for_fitting
        return measures(self.truth[scored], chosen(probabilities[scored]))["f1_micro"]


@dataclass(frozen=True)
class Trial:
    """A re-ranker learns from `training`, which lacks the model's first held-out fold, and is tested on that fold.

    The tested decisions that are `for_fitting` may choose its epoch and fit its blend. The rest decide.
    """

    training: list[Example]
    tested: list[Example]
    held_out: HeldOut  # what the model suggested for the tested decisions
    vocabulary: Mapping[int, str]
    style: Style
    categories: Categories

    @classmethod
    def of(
        cls,
        model: Model,
        examples: Sequence[Example],
        vocabulary: Mapping[int, str],
        categories: Categories | None = None,
        already_learned: Collection[int] = (),
    ) -> Self:
        """Decisions that the re-ranker `already_learned`, beside an earlier model, are not tested."""
        by_id = {example.id: example for example in examples}
        held_out = model.held_out
        if not len(held_out.ids):
            raise TooFewDecisionsError
        in_first_fold = held_out.folds == held_out.folds.min()
        testable = np.isin(held_out.ids, list(by_id)) & ~np.isin(held_out.ids, list(already_learned))
        on_trial = held_out.select(in_first_fold & testable)
        scored = on_trial.scored
        if len(scored) < MIN_HELD_OUT or scored.sum() < MIN_SCORED or (~scored).sum() < MIN_FOR_FITTING:
            raise TooFewDecisionsError

        # Only those that the model learned from: a newer one could be a twin of a held-out text.
        first_fold = set(held_out.ids[in_first_fold].tolist())
        training_ids = [pk for pk in model.example_ids.tolist() if pk in by_id and pk not in first_fold]
        return cls(
            training=[by_id[pk] for pk in training_ids],
            tested=[by_id[pk] for pk in on_trial.ids.tolist()],
            held_out=on_trial,
            vocabulary=vocabulary,
            style=model.style,
            categories=categories or Categories(),
        )

    @property
    def for_fitting(self) -> Array:
        """(tested,)."""
        return ~self.held_out.scored

    @property
    def batch(self) -> Batch:
        """The tested decisions, with the model's candidates for them."""
        labels = Shortlist(self.held_out.labels, self.held_out.probabilities, self.vocabulary)
        return Batch([example.document for example in self.tested], labels)

    def hits(self) -> Array:
        """(tested, slots): which of the batch's labels are right."""
        return self.held_out.hits(self._headers())

    def compare(self, reranked: Shortlist) -> Comparison:
        """The model's own scores, and those of the batch's labels as a re-ranker left them."""
        proposed = self.style.proposed(reranked.probabilities)
        revised = replace(self.held_out, labels=reranked.ids, probabilities=reranked.probabilities, proposed=proposed)
        headers = self._headers()
        before = self.held_out.judge(headers)
        after = revised.judge(headers)
        return Comparison(before.scores(), after.scores(), is_clear_gain(after.f1_at_5() - before.f1_at_5()))

    def of_categories(self) -> CategoryTrial | None:
        """None unless there are right and wrong answers to fit a blend on."""
        model = self.categories.model
        if model is None:
            return None
        _ids, rows, their_rows = np.intersect1d(self.held_out.ids, model.held_out_ids, return_indices=True)
        truth = self.categories.truth(self.tested)[rows]
        for_fitting = self.for_fitting[rows]
        if len(np.unique(truth[for_fitting])) < 2:
            return None
        columns = np.broadcast_to(np.arange(self.categories.count), truth.shape)
        shortlist = Shortlist(columns, model.held_out_probabilities[their_rows], dict(enumerate(self.categories.names)))
        return CategoryTrial(rows, shortlist, truth, for_fitting)

    def _headers(self) -> Headers:
        return {example.id: set(example.labels) for example in self.tested}


def is_clear_gain(gains: Array) -> bool:
    standard_error = gains.std(ddof=1) / len(gains) ** 0.5
    return bool(gains.mean() > max(MIN_GAIN, standard_error))
