"""Scores on decisions that a model did not learn from."""

from collections import Counter
from collections.abc import Collection, Mapping
from dataclasses import dataclass

import numpy as np

from classifier.matrices import Array

DEPTH = 10


@dataclass(frozen=True)
class HeldOut:
    """What the model suggested, before its final refit, for decisions whose headers the sources had not seen."""

    ids: Array  # (decisions,)
    labels: Array  # (decisions, slots), the caller's ids, best first
    probabilities: Array  # zero in an empty slot
    proposed: Array
    folds: Array  # (decisions,): those of one fold were held out together
    scored: Array  # (decisions,): the ranker did not see these either

    def select(self, rows: Array) -> "HeldOut":
        return HeldOut(*(column[rows] for column in vars(self).values()))

    def weakest(self, headers: Mapping[int, Collection[int]], count: int = 15) -> list[tuple[int, int, int, int]]:
        """The labels with the lowest F1 among the well used: each with its uses, times proposed and times right."""
        uses = Counter[int]()
        proposed = Counter[int]()
        right = Counter[int]()
        for decision, labels, chosen in zip(self.ids.tolist(), self.labels, self.proposed, strict=True):
            header = set(labels[chosen].tolist())
            uses.update(headers[decision])
            proposed.update(header)
            right.update(header.intersection(headers[decision]))
        common = [label for label, _ in uses.most_common(20 * count) if uses[label] >= 3]
        common.sort(key=lambda label: right[label] / (uses[label] + proposed[label]))
        return [(label, uses[label], proposed[label], right[label]) for label in common[:count]]

    def judge(self, headers: Mapping[int, Collection[int]]) -> "Results":
        """Compare the scored decisions that are in `headers` with them."""
        rows = np.flatnonzero(self.scored & np.isin(self.ids, list(headers)))
        truths = [headers[each] for each in self.ids[rows].tolist()]
        hits = [
            [label in truth for label in row] for row, truth in zip(self.labels[rows].tolist(), truths, strict=True)
        ]
        probabilities = self.probabilities[rows]
        return Results(
            self.ids[rows],
            np.array(hits, bool).reshape(probabilities.shape) & (probabilities > 0),
            probabilities,
            self.proposed[rows],
            np.array([len(truth) for truth in truths]),
        )


@dataclass(frozen=True)
class Results:
    ids: Array
    hits: Array
    probabilities: Array
    proposed: Array
    relevant: Array  # (decisions,): the true header's size

    def f1_at_5(self) -> Array:
        """One value a decision."""
        return 2 * self.hits[:, :5].sum(1) / (np.count_nonzero(self.probabilities[:, :5], 1) + self.relevant)

    def scores(self) -> dict[str, float]:
        """Empty if no decision was held out."""
        if not len(self.ids):
            return {}
        hits = self.hits[:, :DEPTH]
        probabilities = self.probabilities[:, :DEPTH]
        gains = 1 / np.log2(np.arange(DEPTH) + 2)
        deciles = np.minimum(probabilities * 10, 9).astype(int).ravel()
        errors = np.bincount(deciles, (probabilities - hits).ravel())
        scores = {
            "p@1": hits[:, 0].mean(),
            "f1@5": self.f1_at_5().mean(),
            "ndcg@10": (hits @ gains / np.cumsum(gains)[np.minimum(self.relevant, DEPTH) - 1]).mean(),
            "recall@10": (hits.sum(1) / self.relevant).mean(),
            "micro_f1": 2 * (self.hits & self.proposed).sum() / (self.proposed.sum() + self.relevant.sum()),
            "calibration_error": np.abs(errors).sum() / max(np.count_nonzero(probabilities), 1),
        }
        return {"decisions": len(self.ids)} | {name: round(float(value), 4) for name, value in scores.items()}
