"""The paper's exploratory analysis of an archive."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import combinations, pairwise

import numpy as np

from ontology.text.folding import fold

MIN_PAIR = 5  # headers with both verbetes, for their order to mean anything

Histogram = dict[str, int]


@dataclass(frozen=True)
class Exploration:
    lengths: Histogram  # of ementas, in words
    sizes: Histogram  # of headers
    presence: Histogram  # the share of a header that is in its ementa, in percent
    frequencies: Histogram  # of verbetes, in headers
    order: Histogram  # how often a pair of verbetes is in its usual order, in percent


def _histogram(values: Sequence[float], edges: Sequence[int], closed: bool = False) -> Histogram:
    """Bins from each edge to the next. The last has no end, unless `closed`."""
    counts = np.histogram(values, [*edges, np.inf])[0].tolist()
    names = [str(low) if high == low + 1 else f"{low}–{high - 1}" for low, high in pairwise(edges)]
    return dict(zip([*names, str(edges[-1]) if closed else f"{edges[-1]}+"], counts, strict=True))


def explore(decisions: Sequence[tuple[str, Sequence[str]]], uses: Iterable[int]) -> Exploration:
    """From (ementa, labels in order) of some decisions, and from every verbete's count of headers."""
    texts = [f" {fold(text)} " for text, _ in decisions]
    headers = [labels for _, labels in decisions]
    phrases = {label: f" {fold(label)} " for label in {label for labels in headers for label in labels}}
    present = [
        100 * sum(phrases[label] in text for label in labels) / len(labels)
        for text, labels in zip(texts, headers, strict=True)
    ]
    before = Counter(pair for labels in headers for pair in combinations(labels, 2))
    orders = [
        100 * count / (count + before[second, first])
        for (first, second), count in before.items()
        if count + before[second, first] >= MIN_PAIR and (count, first) > (before[second, first], second)
    ]
    return Exploration(
        _histogram([text.count(" ") - 1 for text in texts], [0, 25, 50, 75, 100, 125, 150, 200, 300, 500]),
        _histogram(list(map(len, headers)), range(1, 16)),
        _histogram(present, range(0, 101, 20), closed=True),
        _histogram(list(uses), [1, 2, 3, 5, 10, 20, 50, 100, 500]),
        _histogram(orders, range(50, 101, 10), closed=True),
    )
