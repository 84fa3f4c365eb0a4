"""Scores on decisions that a model did not learn from."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self, TypeAlias, TypeVar

import numpy as np

from ontology.arrays import Array

DEPTH = 10
WEAKEST = 15
COMMONEST = 300  # labels among which the weakest are sought
MIN_USES = 3

Headers: TypeAlias = Mapping[int, Collection[int]]  # each decision's true labels, by its id
Scores: TypeAlias = dict[str, float]  # by the name of the measure
Count = TypeVar("Count", float, Array)


def _f1(right: Count, suggested: Count, relevant: Count) -> Count:
    return 2 * right / (suggested + relevant)


class LabelScore(NamedTuple):
    label_id: int
    uses: int
    proposed: int
    right: int

    @property
    def f1(self) -> float:
        return _f1(self.right, self.proposed, self.uses)


@dataclass(frozen=True)
class Results:
    ids: Array  # (decisions,)
    hits: Array  # (decisions, slots), as are the next two
    probabilities: Array
    proposed: Array
    relevant: Array  # (decisions,): the true header's size

    def f1_at_5(self) -> Array:
        """One value a decision."""
        suggested = np.count_nonzero(self.probabilities[:, :5], 1)
        return _f1(self.hits[:, :5].sum(1), suggested, self.relevant)

    def scores(self) -> Scores:
        """Empty if no decision was held out."""
        if not len(self.ids):
            return {}
        scores = {
            "p@1": self.hits[:, 0].mean(),
            "f1@5": self.f1_at_5().mean(),
            "ndcg@10": self._ndcg().mean(),
            "recall@10": (self.hits[:, :DEPTH].sum(1) / self.relevant).mean(),
            "micro_f1": _f1((self.hits & self.proposed).sum(), self.proposed.sum(), self.relevant.sum()),
            "calibration_error": self._calibration_error(),
        }
        return {"decisions": len(self.ids)} | {name: round(float(value), 4) for name, value in scores.items()}

    def _ndcg(self) -> Array:
        gains = 1 / np.log2(np.arange(DEPTH) + 2)
        ideal = np.cumsum(gains)[np.minimum(self.relevant, DEPTH) - 1]
        return self.hits[:, :DEPTH] @ gains / ideal

    def _calibration_error(self) -> float:
        """How far the probabilities in each tenth of their range are from their hits, for each suggestion."""
        probabilities = self.probabilities[:, :DEPTH]
        tenths = np.minimum(probabilities * 10, 9).astype(int).ravel()
        errors = np.bincount(tenths, (probabilities - self.hits[:, :DEPTH]).ravel())
        return np.abs(errors).sum() / max(np.count_nonzero(probabilities), 1)


@dataclass(frozen=True)
class HeldOut:
    """What the model suggested, before its final refit, for decisions whose headers the sources had not seen."""

    ids: Array  # (decisions,)
    labels: Array  # (decisions, slots), the caller's ids, best first
    probabilities: Array  # zero in an empty slot
    proposed: Array  # true for the labels of the proposed header
    folds: Array  # (decisions,): those of one fold were held out together
    scored: Array  # (decisions,): the ranker did not see these either

    def select(self, rows: Array) -> Self:
        return type(self)(**{name: values[rows] for name, values in vars(self).items()})

    def weakest(self, headers: Headers) -> list[LabelScore]:
        """The labels with the lowest F1 among the well used."""
        uses = Counter[int]()
        proposed = Counter[int]()
        right = Counter[int]()
        for decision_id, labels, in_header in zip(self.ids.tolist(), self.labels, self.proposed, strict=True):
            header = set(labels[in_header].tolist())
            uses.update(headers[decision_id])
            proposed.update(header)
            right.update(header.intersection(headers[decision_id]))
        common = [label for label, count in uses.most_common(COMMONEST) if count >= MIN_USES]
        scores = [LabelScore(label, uses[label], proposed[label], right[label]) for label in common]
        return sorted(scores, key=lambda score: score.f1)[:WEAKEST]

    def judge(self, headers: Headers) -> Results:
        """Compare the scored decisions that are in `headers` with them."""
        judged = self.select(self.scored & np.isin(self.ids, list(headers)))
        sizes = np.array([len(headers[decision_id]) for decision_id in judged.ids.tolist()])
        return Results(judged.ids, judged.hits(headers), judged.probabilities, judged.proposed, sizes)

    def hits(self, headers: Headers) -> Array:
        """(decisions, slots): which suggestions are right."""
        rows = zip(self.ids.tolist(), self.labels.tolist(), strict=True)
        hits = [[label in headers[decision_id] for label in labels] for decision_id, labels in rows]
        return np.array(hits, bool).reshape(self.probabilities.shape) & (self.probabilities > 0)


def f1_at_5(ranked_labels: Sequence[int], header: Collection[int]) -> float:
    """As `Results.f1_at_5`, for one decision."""
    first_five = ranked_labels[:5]
    hits = sum(label in header for label in first_five)
    return _f1(hits, len(first_five), len(header))
