"""How a site writes its headers: their length, the order of verbetes, and which qualify which."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import combinations, pairwise
from typing import Self

import numpy as np

from classifier.matrices import Sparse, padded, sparse, submatrices
from classifier.records import Placed
from ontology.arrays import Array

MIN_DECISIONS = 100  # with fewer, a site's headers do not show its own cut and lengths, and the usual ones stand in
USUAL_CUT = 0.15
USUAL_SHORTEST = 3
USUAL_LONGEST = 6
WORTH_PROPOSING = 0.05  # from this probability on, labels below the cut fill a header up to its shortest
JOIN_FROM = 0.5  # the probability of qualifying another label


def best_cut(probabilities: Array, hits: Array, relevant: int) -> float:
    """The probability from which proposing labels gives the best micro-F1.

    For calibrated probabilities that is half the best F1 (Lipton et al., 2014), which is steadier than its place.
    """
    if len(probabilities) < MIN_DECISIONS or not hits.any():
        return USUAL_CUT
    best_first = np.argsort(-probabilities, axis=None, kind="stable")
    right = np.cumsum(hits.ravel()[best_first])
    proposed = np.arange(1, best_first.size + 1)
    half_f1 = right / (proposed + relevant)
    return float(half_f1.max())


@dataclass(frozen=True)
class Style:
    """Its labels are the model's columns."""

    cut: float
    shortest: int
    longest: int
    places: Array  # (labels,): usual position, from -0.5 (first) to 0.5 (last)
    precedes: Sparse  # (labels, labels): headers with one before the other
    joins: Sparse  # (labels, labels): headers in which the second qualifies the first
    qualifying: Array  # (labels,): how often it is a qualifier

    @classmethod
    def fit(cls, headers: Sequence[Sequence[Placed]], label_words: Sparse, cut: float) -> Self:
        label_count = label_words.shape[0]
        labels = np.array([label for header in headers for label, _ in header], int)
        qualifies = np.array([joins for header in headers for _, joins in header], float)
        places = np.array([(place + 0.5) / len(header) - 0.5 for header in headers for place in range(len(header))])
        uses = np.bincount(labels, minlength=label_count)
        place_sums = np.bincount(labels, places, label_count)
        qualifier_uses = np.bincount(labels, qualifies, label_count)
        # A rare label is expected where other labels with its words stand.
        place_of_word = (place_sums @ label_words) / (uses @ label_words + 1)
        place_by_words = label_words @ place_of_word

        ordered = [(one, other) for header in headers for (one, _), (other, _) in combinations(header, 2)]
        joined = [(head, label) for header in headers for (head, _), (label, joins) in pairwise(header) if joins]
        shortest, longest = _lengths([len(header) for header in headers])
        return cls(
            cut=cut,
            shortest=shortest,
            longest=longest,
            places=((place_sums + place_by_words) / (uses + 1)).astype(np.float32),
            precedes=_pair_counts(ordered, label_count),
            joins=_pair_counts(joined, label_count),
            qualifying=(qualifier_uses / (uses + 0.3)).astype(np.float32),
        )

    def label_counts(self) -> set[int]:
        return {len(self.places), self.precedes.shape[1], self.joins.shape[1], len(self.qualifying)}

    def widened(self, label_count: int) -> Self:
        """The same, with room for labels that it knows nothing about."""
        return replace(self, places=padded(self.places, label_count), qualifying=padded(self.qualifying, label_count))

    def proposed(self, probabilities: Array) -> Array:
        """(texts, slots), best first: which labels go in the header."""
        place = np.arange(probabilities.shape[1])
        cuts = np.where(place < self.shortest, min(WORTH_PROPOSING, self.cut), self.cut)
        return (probabilities >= cuts) & (place < self.longest)

    def arrange(self, ranked_labels: Array, proposed: Array) -> list[list[tuple[int, bool]]]:
        """Each row's proposed labels, which come first in it, as (its slot, qualifies) in the site's order."""
        sizes = proposed.sum(1)
        width = max(sizes.max(initial=0), 1)
        labels = ranked_labels[:, :width]
        proposed = proposed[:, :width]
        times_before = submatrices(self.precedes, labels, labels)
        times_together = times_before + times_before.transpose(0, 2, 1)

        places = self.places[labels]
        before_by_place = np.clip(0.5 + places[:, None, :] - places[:, :, None], 0, 1)
        chance_before = (times_before + 2 * before_by_place) / (times_together + 2)
        # A label's position is the expected number of labels before it.
        positions = (chance_before * proposed[:, :, None]).sum(1)
        orders = np.argsort(np.where(proposed, positions, np.inf), kind="stable")

        times_joined = submatrices(self.joins, labels, labels)
        chance_joined = (times_joined + 0.7 * self.qualifying[labels][:, None]) / (times_together + 1)
        rows = zip(orders.tolist(), sizes, chance_joined, strict=True)
        return [_join(order[:size], chances) for order, size, chances in rows]


def _lengths(sizes: list[int]) -> tuple[int, int]:
    """The shortest and the longest header to propose."""
    if len(sizes) < MIN_DECISIONS:
        return USUAL_SHORTEST, max([USUAL_LONGEST, *sizes])
    return max(int(np.percentile(sizes, 5)), 1), int(np.percentile(sizes, 98))


def _pair_counts(pairs: list[tuple[int, int]], label_count: int) -> Sparse:
    first, second = np.array(pairs, np.int32).reshape(-1, 2).T
    return sparse(first, second, 1, (label_count, label_count))


def _join(order: list[int], chance_joined: Array) -> list[tuple[int, bool]]:
    """Move each qualifier to just after the label it most probably qualifies, if that one ends a group."""
    if chance_joined.max() <= JOIN_FROM:
        return [(slot, False) for slot in order]
    groups: list[list[int]] = []
    for slot in order:
        group = max(reversed(groups), key=lambda group: chance_joined[group[-1], slot], default=None)
        if group and chance_joined[group[-1], slot] > JOIN_FROM:
            group.append(slot)
        else:
            groups.append([slot])
    return [(slot, place > 0) for group in groups for place, slot in enumerate(group)]
