"""Turn candidates into probabilities, in two passes: each candidate alone, and then the best beside one another."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
from scipy.special import expit, logit

from classifier.features import as_matrix, require_same_features
from classifier.matrices import in_threads, take, top
from classifier.ranking import cooccurrence
from classifier.ranking.candidates import Candidates
from classifier.ranking.network import Network, Rows
from classifier.sources.archive import Archive
from ontology.arrays import Array

FINALISTS = 32
MIN_DECISIONS = 30
MIN_HITS = 30
HALF_TRUSTED_AT = 60  # decisions at which the networks count as much as the rule of thumb
ALWAYS_SAMPLED = 8
LARGEST_LOG_ODDS = 12
JUDGED_STANDING = 0.2  # a judged label competes to be a finalist as if it were at least this probable
SECOND_PASS_SHARE = 0.75
WITH_VERDICTS = 0.4  # the share of decisions on which the second pass learns from imagined verdicts
MOST_IMAGINED_VERDICTS = 6
ADDED_BY_HAND = 0.3  # the share of the right labels that an imagined editor adds, if any


class Ranking(NamedTuple):
    """Two (texts, FINALISTS) arrays, best first."""

    labels: Array
    probabilities: Array

    @classmethod
    def joined(cls, rankings: Sequence["Ranking"]) -> "Ranking":
        empty = cls(np.zeros((0, FINALISTS), np.int32), np.zeros((0, FINALISTS), np.float32))
        labels = np.concatenate([ranking.labels for ranking in (empty, *rankings)])
        probabilities = np.concatenate([ranking.probabilities for ranking in (empty, *rankings)])
        return cls(labels, probabilities)


@dataclass(frozen=True)
class RankingBatch:
    """What the ranker learns from: candidates for decisions that the sources did not see, and which were right."""

    archive: Archive
    candidates: Candidates
    truth: Array  # (texts, slots)
    for_training: Array  # (texts,): false for those kept back to be scored


@dataclass(frozen=True)
class Finalists:
    slots: Array  # among the candidates
    labels: Array
    first_pass: Array  # their probabilities by it

    def features(self, candidates: Candidates, verdicts: Array, archive: Archive) -> Array:
        alone = candidates.features[np.arange(len(self.slots))[:, None], self.slots]
        together = cooccurrence.describe(self.labels, self.first_pass, verdicts, candidates.neighbours, archive)
        return np.concatenate([alone, as_matrix(together, cooccurrence.FEATURES, self.labels.shape)], -1)


@dataclass(frozen=True)
class Ranker:
    networks: tuple[Network, ...]  # one a pass; none on a site with too few headers
    trust: float  # in the networks, against the rule of thumb
    offset: float = 0.0  # added to every log-odds
    second_pass_features: tuple[str, ...] = cooccurrence.FEATURES  # besides the candidates' own

    @classmethod
    def fit(cls, batches: Sequence[RankingBatch], seed: int) -> Self:
        decisions = sum(int(batch.for_training.sum()) for batch in batches)
        hits = sum(batch.truth[batch.for_training].sum() for batch in batches)
        if decisions < MIN_DECISIONS or hits < MIN_HITS:
            return cls((), 0.0)
        trust = decisions**2 / (decisions**2 + HALF_TRUSTED_AT**2)
        first = _fit_first_pass(batches, seed)
        second = _fit_second_pass(batches, cls((first,), trust), seed)
        return cls((first, second), trust)

    def check(self) -> None:
        require_same_features(self.second_pass_features, cooccurrence.FEATURES)

    def finalists(self, candidates: Candidates, verdicts: Array) -> Finalists:
        """The first pass. `verdicts` is (texts, slots)."""
        log_odds = candidates.rule_of_thumb
        if self.networks:
            learned = self.networks[0].log_odds(candidates.features)
            log_odds = self.trust * learned + (1 - self.trust) * log_odds
        probability = expit(np.clip(log_odds, -LARGEST_LOG_ODDS, LARGEST_LOG_ODDS)) * candidates.filled
        # Whatever the editor has judged is a finalist, since it tells about the others.
        slots, standing = top(np.maximum(probability, (verdicts != 0) * JUDGED_STANDING), FINALISTS)
        return Finalists(slots, take(candidates.labels, slots), take(probability, slots) * (standing > 0))

    def rank(self, candidates: Candidates, archive: Archive, verdicts: Array | None = None) -> Ranking:
        """`verdicts` is (labels,): 1 for an accepted label, -1 for a rejected one, else 0. Those are left out."""
        on_candidates = np.zeros(candidates.labels.shape) if verdicts is None else verdicts[candidates.labels]
        finalists = self.finalists(candidates, on_candidates * candidates.filled)
        filled = finalists.first_pass > 0
        on_finalists = take(on_candidates, finalists.slots) * filled
        probability = finalists.first_pass
        if self.networks:
            first = logit(np.maximum(finalists.first_pass, 1e-6))
            second = self.networks[1].log_odds(finalists.features(candidates, on_finalists, archive))
            share = self.trust * SECOND_PASS_SHARE
            probability = expit(share * second + (1 - share) * first + self.offset)
        slots, probability = top(probability * (filled & (on_finalists == 0)), FINALISTS)
        return Ranking(take(finalists.labels, slots), probability)


def _fit_first_pass(batches: Sequence[RankingBatch], seed: int) -> Network:
    def rows(number: int) -> Rows:
        batch = batches[number]
        # Low-ranked candidates are nearly all wrong: a sample of them, weighted up, teaches as much.
        places = np.arange(1, batch.truth.shape[1] + 1)
        chance = np.where(batch.truth, 1, np.minimum(1, ALWAYS_SAMPLED / places))
        sampled = np.random.default_rng([seed, number]).random(chance.shape) < chance
        kept = sampled & batch.candidates.filled & batch.for_training[:, None]
        return Rows(batch.candidates.features[kept], batch.truth[kept], 1 / chance[kept].astype(np.float32))

    return Network.fit(Rows.joined([rows(number) for number in range(len(batches))]), seed)


def _fit_second_pass(batches: Sequence[RankingBatch], first_pass: Ranker, seed: int) -> Network:
    def rows(number: int) -> Rows:
        batch = batches[number]
        finalists = first_pass.finalists(batch.candidates, np.zeros(batch.truth.shape))
        truth = take(batch.truth, finalists.slots)
        verdicts = _imagined_verdicts(truth, np.random.default_rng([seed, number, 2]))
        kept = (finalists.first_pass > 0) & (verdicts == 0) & batch.for_training[:, None]
        features = finalists.features(batch.candidates, verdicts, batch.archive)
        return Rows.alike(features[kept], truth[kept])

    return Network.fit(Rows.joined(in_threads(rows, range(len(batches)))), seed)


def _imagined_verdicts(truth: Array, random: np.random.Generator) -> Array:
    """For some decisions, an editor who has judged the first few suggestions, and perhaps added some labels by hand."""
    by_decision = (len(truth), 1)
    judged = np.arange(truth.shape[1]) < random.integers(0, MOST_IMAGINED_VERDICTS + 1, by_decision)
    added = truth & (random.random(truth.shape) < random.choice([0, ADDED_BY_HAND], by_decision))
    has_verdicts = random.random(by_decision) < WITH_VERDICTS
    return np.where(truth, 1, -1) * (judged | added) * has_verdicts
