"""Gather each text's candidate labels from the sources, and describe each pair to the ranker."""

from dataclasses import dataclass

import numpy as np

from classifier.matrices import Array, from_slots, kernel, padded, parts, product, submatrices, take, top
from classifier.sources.archive import HABITS, YEAR_ZERO, Sources
from classifier.sources.lexicon import WHOLE, Lexicon
from classifier.sources.neighbours import Neighbours
from classifier.sources.texts import Origins, Texts

CANDIDATES = 64
UNKNOWN_GAP = 20  # years between two decisions when either has no date

Features = dict[str, Array]  # each (texts, slots), or broadcastable to it


@dataclass(frozen=True)
class Candidates:
    labels: Array  # (texts, slots)
    filled: Array  # (texts, slots)
    features: Array  # (texts, slots, features)
    prior: Array  # (texts, slots): log-odds by rule of thumb, for a site with too few headers to train a ranker
    neighbours: Neighbours


def as_matrix(features: Features, shape: tuple[int, ...]) -> Array:
    planes = np.empty((len(features), *shape), np.float32)
    for plane, feature in zip(planes, features.values(), strict=True):
        plane[:] = feature
    return planes.transpose(1, 2, 0)


def _log_odds(hits: Array, trials: Array, usual: float) -> Array:
    """Of a rate, smoothed by two imaginary trials at the usual one."""
    return np.log((hits + 2 * usual) / (np.maximum(trials - hits, 0) + 2 * (1 - usual)))


@kernel
def _merit(scores: tuple[Array, Array, Array, Array, Array], trust: Array, base: Array, out: Array) -> None:
    """A rough mix of the sources, good enough to choose whom the ranker sees."""
    linear, vote, centroid, words, pairs = scores
    for row in range(len(out)):
        for label in range(out.shape[1]):
            learned = (
                max(linear[row, label], np.float32(0))
                + np.sqrt(vote[row, label])
                + np.float32(2) * centroid[row, label]
            )
            literal = words[row, label] * words[row, label] * trust[label] + np.float32(0.2) * pairs[row, label]
            out[row, label] = learned + literal + base[label]


@kernel
def _over_words(
    label_words: tuple[Array, Array, Array], labels: Array, scores: Array, mean: Array, least: Array
) -> None:
    starts, words, shares = label_words
    for row in range(len(labels)):
        for slot in range(labels.shape[1]):
            label = labels[row, slot]
            if label < len(starts) - 1:
                for i in range(starts[label], starts[label + 1]):
                    score = scores[row, words[i]]
                    mean[row, slot] += shares[i] * score
                    least[row, slot] = score if i == starts[label] else min(least[row, slot], score)


@dataclass(frozen=True)
class Gatherer:
    sources: Sources
    lexicon: Lexicon
    origins: Origins  # of the training set
    eligible: Array  # (labels,): which may be suggested

    def gather(self, texts: Texts, near: Neighbours, required: Array | None = None) -> Candidates:
        """`required` labels are among the candidates whatever the sources say."""
        sources = self.sources
        width = len(self.eligible)
        linear = sources.linear.scores(texts.vectors, width)
        vote = product(from_slots(near.rows, near.weights(2), max(sources.headers.shape[0], 1)), sources.headers, width)
        centroid = product(texts.vectors, sources.centroids, width)
        words = self.lexicon.word_coverage(texts.tokens)
        pairs = self.lexicon.pair_coverage(texts.tokens)

        habits = dict(zip(HABITS, sources.habits.T, strict=True))
        trust = 0.2 + (habits["used_with_words"] + 0.3) / (habits["with_words"] + 3)
        base = np.where(self.eligible, 0.001 + 0.02 * np.log1p(habits["uses"]), np.float32(-1000))
        if required is not None:
            base[required] = 1000
        merit = np.empty_like(linear)
        _merit((linear, vote, centroid, words, pairs), trust, base, merit)
        labels, best = top(merit, CANDIDATES)

        habits = sources.habits_of(labels)
        features = (
            self._votes(texts, near, labels)
            | self._learned(texts, labels, take(linear, labels), take(centroid, labels))
            | self._literal(texts, labels, take(words, labels), take(pairs, labels), habits)
            | self._period(texts, habits)
            | {
                "merit": best - base[labels],
                "rank": np.log1p(np.arange(CANDIDATES)),
                "uses": np.log(np.maximum(habits["uses"], 1)),
                "used_once": habits["uses"] <= 1,
                "unused": habits["uses"] == 0,
                "its_header_size": np.log((habits["header_sizes"] + 5) / (habits["uses"] + 1)),
                "text_length": np.log1p(texts.tokens.lengths)[:, None],
            }
        )
        return Candidates(labels, best > 0, as_matrix(features, labels.shape), _rule_of_thumb(features), near)

    def _year(self, texts: Texts) -> Array:
        """A decision newer than the whole archive is treated as one of the archive's last."""
        return np.minimum(texts.origins.years, self.origins.years.max(initial=0))[:, None]

    def _votes(self, texts: Texts, near: Neighbours, labels: Array) -> Features:
        year = self._year(texts)
        court = texts.origins.courts[:, None]
        years = padded(self.origins.years, 1)[near.rows]
        courts = padded(self.origins.courts, 1)[near.rows]
        gap = np.where((year > 0) & (years > 0), np.abs(year - years), UNKNOWN_GAP)
        same_court = (court > 0) & (courts == court)
        place = np.arange(near.rows.shape[1])
        ballots = {
            "vote": near.weights(2),
            "sharp_vote": near.weights(6),
            "absolute_vote": near.similarity**3,
            "nearest_vote": near.similarity * (place == 0),
            "five_votes": near.similarity * (place < 5),
            "period_vote": near.weights(2, 1 / np.sqrt(0.3 + gap)),
            "season_vote": near.similarity**2 / (1 + 6 * gap),
            "court_vote": near.weights(2, 0.2 + same_court),
        }
        votes = np.stack(list(ballots.values()), 1, dtype=np.float32) @ submatrices(
            self.sources.headers, near.rows, labels
        )
        return dict(zip(ballots, np.sqrt(votes).transpose(1, 0, 2), strict=True)) | {
            "log_vote": np.log(votes[:, 0] + 0.002),
            "nearest": near.similarity[:, :1],
            "density": near.similarity[:, :10].mean(1, keepdims=True),
            "header_size": np.log1p((ballots["vote"] * self.sources.header_sizes(near)).sum(1, keepdims=True)),
            "has_court": court > 0,
            "same_court": same_court.mean(1, keepdims=True),
        }

    def _learned(self, texts: Texts, labels: Array, linear: Array, centroid: Array) -> Features:
        sources = self.sources
        mean = np.zeros(labels.shape, np.float32)
        least = np.zeros(labels.shape, np.float32)
        _over_words(parts(sources.label_words), labels, sources.word_linear.scores(texts.vectors), mean, least)
        return {
            "linear": linear,
            "linear_margin": linear - linear.max(1, keepdims=True),
            "linear_bias": sources.linear.bias[labels],
            "word_linear": mean,
            "weakest_word": least,
            "centroid": np.sqrt(centroid),
            "centroid_margin": centroid / np.maximum(centroid.max(1, keepdims=True), 1e-6),
            "cue": np.cbrt(take(product(texts.vectors.sign(), sources.cues, len(self.eligible)), labels)),
        }

    def _literal(self, texts: Texts, labels: Array, words: Array, pairs: Array, habits: Features) -> Features:
        match = self.lexicon.matches(texts.tokens, labels)
        has_words = words > WHOLE
        has_phrase = match["phrases"] > 0
        word_trust = _log_odds(habits["used_with_words"], habits["with_words"], 0.2)
        phrase_trust = _log_odds(habits["used_with_phrase"], habits["with_phrase"], 0.3)
        weight = self.lexicon.weight[labels]
        return (
            match
            | {name: np.log1p(match[name]) for name in ("phrases", "verbatim", "free", "rarest")}
            | {
                "words": words,
                "pairs": pairs,
                "has_words": has_words,
                "has_phrase": has_phrase,
                "word_trust": word_trust,
                "phrase_trust": phrase_trust,
                "trusted_words": word_trust * has_words,
                "trusted_phrase": phrase_trust * has_phrase,
                "literalness": _log_odds(habits["used_with_words"], np.maximum(habits["uses"], 1), 0.4),
                "commonness": np.log1p(habits["with_words"]),
                "label_length": np.log1p(self.lexicon.labels.lengths[labels]),
                "found_weight": np.log1p(weight * words),
                "missing_weight": np.log1p(weight * np.maximum(1 - words, 0)),
            }
        )

    def _period(self, texts: Texts, habits: Features) -> Features:
        """Verbetes come into use and fall out of it: how far the decision is from each one's years."""
        year = self._year(texts)
        dated = habits["dated"]
        mean = habits["years"] / np.maximum(dated, 1)
        spread = np.sqrt((np.maximum(habits["squared_years"] - dated * mean**2, 0) + 30) / (dated + 1))
        offset = (year - YEAR_ZERO - mean) * ((year > 0) & (dated > 0)) / spread
        return {
            "has_year": year > 0,
            "year_offset": np.tanh(offset / 2),
            "year_distance": np.log1p(np.abs(offset)),
            "age": np.log1p(self.origins.years.max(initial=0) - year) * (year > 0),
        }


def _rule_of_thumb(features: Features) -> Array:
    """Rounded from a logistic regression on archives of up to 60 decisions."""
    weights = {
        "vote": 3.0,
        "linear": 1.1,
        "uses": 0.4,
        "has_phrase": 0.4,
        "verbatim": 0.3,
        "free": 0.9,
        "forms": 0.9,
        "early": 0.1,
        "found_weight": 0.2,
        "missing_weight": -0.8,
        "text_length": -0.3,
        "label_length": 0.6,
    }
    return np.asarray(sum(weight * features[name] for name, weight in weights.items()) - 3.8, np.float32)
