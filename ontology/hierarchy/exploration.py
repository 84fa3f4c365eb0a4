"""The paper's exploratory analysis of an archive."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain, combinations, pairwise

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


def explore(decisions: Sequence[tuple[str, Sequence[str]]], uses: Iterable[int]) -> Exploration:
    """From (ementa, labels in order) of some decisions, and from every verbete's count of headers."""
    # With a space at each end, `in` finds whole words only.
    texts = [f" {fold(ementa)} " for ementa, _ in decisions]
    headers = [labels for _, labels in decisions]
    lengths = [text.count(" ") - 1 for text in texts]
    sizes = [len(labels) for labels in headers]
    return Exploration(
        lengths=_histogram(lengths, [0, 25, 50, 75, 100, 125, 150, 200, 300, 500]),
        sizes=_histogram(sizes, range(1, 16)),
        presence=_histogram(_percent_present(texts, headers), range(0, 101, 20), closed=True),
        frequencies=_histogram(list(uses), [1, 2, 3, 5, 10, 20, 50, 100, 500]),
        order=_histogram(_percent_in_usual_order(headers), range(50, 101, 10), closed=True),
    )


def _percent_present(texts: Sequence[str], headers: Sequence[Sequence[str]]) -> list[float]:
    """For each header, how much of it is in its text, word for word."""
    phrases = {label: f" {fold(label)} " for label in set(chain.from_iterable(headers))}
    percents = []
    for text, labels in zip(texts, headers, strict=True):
        present = sum(phrases[label] in text for label in labels)
        percents.append(100 * present / len(labels))
    return percents


def _percent_in_usual_order(headers: Sequence[Sequence[str]]) -> list[float]:
    """For each pair of verbetes that is common enough, how often it is in the commoner of its two orders."""
    counts = Counter(pair for labels in headers for pair in combinations(labels, 2))
    percents = []
    for (first, second), in_order in counts.items():
        reversed_order = counts[second, first]
        total = in_order + reversed_order
        # The labels break a tie, so that the pair is counted once.
        if total >= MIN_PAIR and (in_order, first) > (reversed_order, second):
            percents.append(100 * in_order / total)
    return percents


def _histogram(values: Sequence[float], edges: Sequence[int], closed: bool = False) -> Histogram:
    """Bins from each edge to the next. The last has no end, unless `closed`."""
    counts, _ = np.histogram(values, [*edges, np.inf])
    names = [str(low) if high == low + 1 else f"{low}–{high - 1}" for low, high in pairwise(edges)]
    names.append(str(edges[-1]) if closed else f"{edges[-1]}+")
    return dict(zip(names, counts.tolist(), strict=True))
