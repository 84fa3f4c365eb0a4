"""A label's own words, looked for in the text. This needs no header, so it also serves brand-new labels."""

from dataclasses import dataclass
from functools import partial
from typing import Self

import numpy as np

from classifier.features import Features
from classifier.matrices import Sparse, kernel, take
from classifier.sources.archive import TrainingData
from classifier.sources.interface import Describe, Query, Source
from classifier.text.lexicon import WHOLE
from classifier.text.matching import MATCH_NAMES, matches
from ontology.arrays import Array

PAIR_STRENGTH = np.float32(0.2)
COUNTS = ("phrases", "verbatim", "free", "rarest")  # among the matches; the ranker gets their logarithms


@dataclass(frozen=True)
class LiteralMatches(Source):
    """What it learns is how often each label is used when its words are in the text."""

    KIND = "literal"
    FEATURES = (
        *MATCH_NAMES,
        "words",  # the share of the label's words that the text holds
        "pairs",  # and of its adjacent pairs
        "has_words",
        "has_phrase",
        "word_trust",  # the log-odds that a decision with its words has the label
        "phrase_trust",
        "trusted_words",  # those log-odds, if this text has the words
        "trusted_phrase",
        "literalness",  # the log-odds that a decision with the label has its words
        "commonness",  # how many decisions have its words
        "label_length",
        "found_weight",  # the rarity of the words that were found
        "missing_weight",  # and of those that were not
    )

    with_words: Array  # (labels,): how many decisions hold all of its words
    used_with_words: Array  # and how many of those have the label
    with_phrase: Array  # the same two, for its words in their order
    used_with_phrase: Array

    @classmethod
    def fit(cls, data: TrainingData, seed: int) -> Self:
        def by_label(decisions: Sparse) -> Array:
            return decisions.sum(0).astype(np.float32)

        return cls(
            with_words=by_label(data.with_words),
            used_with_words=by_label(data.with_words * data.headers),
            with_phrase=by_label(data.with_phrase),
            used_with_phrase=by_label(data.with_phrase * data.headers),
        )

    def label_counts(self) -> set[int]:
        return {len(self.with_words), len(self.used_with_words), len(self.with_phrase), len(self.used_with_phrase)}

    def propose(self, query: Query, strengths: Array) -> Describe:
        lexicon = query.archive.lexicon
        word_coverage = lexicon.word_coverage(query.texts.tokens)
        pair_coverage = lexicon.pair_coverage(query.texts.tokens)
        with_words = query.for_every_label(self.with_words)
        used_with_words = query.for_every_label(self.used_with_words)
        # A label's words count for more the more often they have meant it, and never for nothing.
        trust = 0.2 + (used_with_words + 0.3) / (with_words + 3)
        _add_strength(word_coverage, pair_coverage, trust, strengths)
        return partial(self._describe, query, word_coverage, pair_coverage)

    def _describe(self, query: Query, word_coverage: Array, pair_coverage: Array, labels: Array) -> Features:
        lexicon = query.archive.lexicon
        found = matches(query.texts.tokens, lexicon.labels, labels)
        words = take(word_coverage, labels)
        has_words = words > WHOLE
        has_phrase = found["phrases"] > 0

        with_words = query.for_every_label(self.with_words)[labels]
        used_with_words = query.for_every_label(self.used_with_words)[labels]
        with_phrase = query.for_every_label(self.with_phrase)[labels]
        used_with_phrase = query.for_every_label(self.used_with_phrase)[labels]
        word_trust = _log_odds(used_with_words, with_words, usual=0.2)
        phrase_trust = _log_odds(used_with_phrase, with_phrase, usual=0.3)

        weight = lexicon.weight[labels]
        found |= {name: np.log1p(found[name]) for name in COUNTS}
        return found | {
            "words": words,
            "pairs": take(pair_coverage, labels),
            "has_words": has_words,
            "has_phrase": has_phrase,
            "word_trust": word_trust,
            "phrase_trust": phrase_trust,
            "trusted_words": word_trust * has_words,
            "trusted_phrase": phrase_trust * has_phrase,
            "literalness": _log_odds(used_with_words, np.maximum(query.archive.uses[labels], 1), usual=0.4),
            "commonness": np.log1p(with_words),
            "label_length": np.log1p(lexicon.labels.lengths[labels]),
            "found_weight": np.log1p(weight * words),
            "missing_weight": np.log1p(weight * np.maximum(1 - words, 0)),
        }


@kernel
def _add_strength(words: Array, pairs: Array, trust: Array, strengths: Array) -> None:
    for row in range(len(strengths)):
        for label in range(strengths.shape[1]):
            strengths[row, label] += words[row, label] * words[row, label] * trust[label]
            strengths[row, label] += PAIR_STRENGTH * pairs[row, label]


def _log_odds(hits: Array, trials: Array, usual: float) -> Array:
    """Of a rate, smoothed by two imaginary trials at the usual one."""
    misses = np.maximum(trials - hits, 0)
    return np.log((hits + 2 * usual) / (misses + 2 * (1 - usual)))
