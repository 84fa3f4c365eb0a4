"""How a site writes its headers: their length, the order of verbetes, and which qualify which."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import combinations, pairwise
from typing import Self

import numpy as np

from classifier.matrices import Array, Sparse, padded, sparse, submatrices

USUAL_CUT = 0.15
USUAL_SHORTEST = 3
USUAL_LONGEST = 6  # until a site has enough headers to show its own
MIN_DECISIONS = 100
WORTH_PROPOSING = 0.05  # from this probability on, labels below the cut fill a header up to its shortest


def best_cut(probabilities: Array, hits: Array, relevant: int) -> float:
    """The probability from which proposing labels gives the best micro-F1.

    For calibrated probabilities that is half the best F1 (Lipton et al., 2014), which is steadier than its place.
    """
    if len(probabilities) < MIN_DECISIONS or not hits.any():
        return USUAL_CUT
    order = np.argsort(-probabilities, axis=None, kind="stable")
    return float((np.cumsum(hits.ravel()[order]) / (np.arange(1, order.size + 1) + relevant)).max())


def _pair_counts(pairs: list[tuple[int, int]], labels: int) -> Sparse:
    first, second = np.array(pairs, np.int32).reshape(-1, 2).T
    return sparse(first, second, 1, (labels, labels))


@dataclass(frozen=True)
class Style:
    cut: float
    shortest: int
    longest: int
    places: Array  # (labels,): usual position, from -0.5 (first) to 0.5 (last)
    precedes: Sparse  # (labels, labels): headers with one before the other
    joins: Sparse  # (labels, labels): headers in which the second qualifies the first
    qualifying: Array  # (labels,): how often it is a qualifier

    @classmethod
    def fit(cls, headers: Sequence[Sequence[tuple[int, bool]]], label_words: Sparse, cut: float) -> Self:
        labels = label_words.shape[0]
        entries = [
            (label, qualifies, (place + 0.5) / len(header) - 0.5)
            for header in headers
            for place, (label, qualifies) in enumerate(header)
        ]
        used, qualifies, places = np.array(entries).reshape(-1, 3).T
        uses, place_sums, qualifier_uses = (
            np.bincount(used.astype(int), each, labels) for each in (None, places, qualifies)
        )
        # A rare label is expected where other labels with its words stand.
        by_words = label_words @ ((place_sums @ label_words) / (uses @ label_words + 1))
        ordered = [pair for header in headers for pair in combinations([label for label, _ in header], 2)]
        joined = [(head, label) for header in headers for (head, _), (label, joins) in pairwise(header) if joins]
        sizes = [len(header) for header in headers]
        return cls(
            cut,
            max(int(np.percentile(sizes, 5)), 1) if len(sizes) >= MIN_DECISIONS else USUAL_SHORTEST,
            int(np.percentile(sizes, 98)) if len(sizes) >= MIN_DECISIONS else max([USUAL_LONGEST, *sizes]),
            ((place_sums + by_words) / (uses + 1)).astype(np.float32),
            _pair_counts(ordered, labels),
            _pair_counts(joined, labels),
            (qualifier_uses / (uses + 0.3)).astype(np.float32),
        )

    def widened(self, labels: int) -> Self:
        return replace(self, places=padded(self.places, labels), qualifying=padded(self.qualifying, labels))

    def proposed(self, probabilities: Array) -> Array:
        """(texts, slots), best first: which labels go in the header."""
        place = np.arange(probabilities.shape[1])
        return (probabilities >= np.where(place < self.shortest, min(WORTH_PROPOSING, self.cut), self.cut)) & (
            place < self.longest
        )

    def arrange(self, labels: Array, chosen: Array) -> list[list[tuple[int, bool]]]:
        """Each row's chosen labels, which come first in it, as (label, qualifies) in the site's order."""
        width = max(chosen.sum(1).max(initial=0), 1)
        labels = labels[:, :width]
        chosen = chosen[:, :width]
        before = submatrices(self.precedes, labels, labels)
        together = before + before.transpose(0, 2, 1)
        places = self.places[labels]
        expected = np.clip(0.5 + places[:, None, :] - places[:, :, None], 0, 1)
        # A label's position is the expected number of labels before it.
        positions = ((before + 2 * expected) / (together + 2) * chosen[:, :, None]).sum(1)
        orders = np.argsort(np.where(chosen, positions, np.inf), kind="stable")
        joining = (submatrices(self.joins, labels, labels) + 0.7 * self.qualifying[labels][:, None]) / (together + 1)
        return [
            [(row[slot], qualifies) for slot, qualifies in _join(order[:size], chances)]
            for row, order, size, chances in zip(labels.tolist(), orders.tolist(), chosen.sum(1), joining, strict=True)
        ]


def _join(order: list[int], joining: Array) -> list[tuple[int, bool]]:
    """Move each qualifier to just after the label it most probably qualifies, if that one ends a group."""
    if joining.max() <= 0.5:
        return [(slot, False) for slot in order]
    groups: list[list[int]] = []
    for slot in order:
        group = max(reversed(groups), key=lambda group: joining[group[-1], slot], default=None)
        if group and joining[group[-1], slot] > 0.5:
            group.append(slot)
        else:
            groups.append([slot])
    return [(slot, place > 0) for group in groups for place, slot in enumerate(group)]
