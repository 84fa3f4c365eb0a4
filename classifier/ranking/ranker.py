"""Turn candidates into probabilities, in two passes: each alone, and then in the others' company."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.special import expit, logit

from classifier.matrices import Array, in_threads, take, top
from classifier.ranking.cooccurrence import company
from classifier.ranking.network import Network
from classifier.sources.candidates import Candidates, Gatherer, as_matrix

FINALISTS = 32
MIN_DECISIONS = 30
MIN_HITS = 30
HALF_TRUSTED_AT = 60  # decisions at which the networks count as much as the rule of thumb
ALWAYS_SAMPLED = 8
SECOND_PASS_SHARE = 0.75
WITH_VERDICTS = 0.4  # the share of decisions on which the second pass practises listening
CALIBRATED_DEPTH = 10


@dataclass(frozen=True)
class Lesson:
    """Candidates for decisions that the sources did not see, and which of them were right."""

    gatherer: Gatherer
    candidates: Candidates
    truth: Array  # (texts, slots)
    taught: Array  # (texts,): false for those kept back to be scored


@dataclass(frozen=True)
class Finalists:
    slots: Array  # among the candidates
    labels: Array
    belief: Array

    def features(self, candidates: Candidates, verdicts: Array, gatherer: Gatherer) -> Array:
        alone = candidates.features[np.arange(len(self.slots))[:, None], self.slots]
        together = company(self.labels, self.belief, verdicts, candidates.neighbours, gatherer)
        return np.concatenate([alone, as_matrix(together, self.labels.shape)], -1)


def _imagined_verdicts(truth: Array, random: np.random.Generator) -> Array:
    """An editor who has judged the first few suggestions, and has perhaps added some labels by hand."""
    judged = np.arange(truth.shape[1]) < random.integers(0, 7, (len(truth), 1))
    added = truth & (random.random(truth.shape) < random.choice([0, 0.3], (len(truth), 1)))
    return np.where(truth, 1, -1) * (judged | added)


def shifted(probabilities: Array, offset: float) -> Array:
    return expit(logit(probabilities) + np.float32(offset))


def calibrating_offset(probabilities: Array, hits: Array) -> float:
    """The change in log-odds that makes the first suggestions' probabilities add up to their hits."""
    probabilities = probabilities[:, :CALIBRATED_DEPTH]
    offset = 0.0
    for _ in range(3):  # Newton's method, held back a little for when there are few
        now = shifted(probabilities, offset)
        offset += float((hits[:, :CALIBRATED_DEPTH].sum() - now.sum() - 5 * offset) / ((now * (1 - now)).sum() + 5))
    return offset


@dataclass(frozen=True)
class Ranker:
    networks: tuple[Network, ...]  # one a pass; none on a site with too few headers
    trust: float
    offset: float = 0.0  # added to every log-odds

    @classmethod
    def fit(cls, lessons: Sequence[Lesson], seed: int) -> Self:
        decisions = sum(int(lesson.taught.sum()) for lesson in lessons)
        if decisions < MIN_DECISIONS or sum(lesson.truth[lesson.taught].sum() for lesson in lessons) < MIN_HITS:
            return cls((), 0.0)
        trust = decisions**2 / (decisions**2 + HALF_TRUSTED_AT**2)

        def first_rows(number: int) -> tuple[Array, Array, Array]:
            # Low-ranked candidates are nearly all wrong: a sample of them, weighted up, teaches as much.
            lesson = lessons[number]
            chance = np.where(lesson.truth, 1, np.minimum(1, ALWAYS_SAMPLED / np.arange(1, lesson.truth.shape[1] + 1)))
            kept = np.random.default_rng([seed, number]).random(chance.shape) < chance
            kept &= lesson.candidates.filled & lesson.taught[:, None]
            return lesson.candidates.features[kept], lesson.truth[kept], 1 / chance[kept].astype(np.float32)

        def second_rows(number: int) -> tuple[Array, Array]:
            lesson = lessons[number]
            random = np.random.default_rng([seed, number, 2])
            finalists = first._finalists(lesson.candidates, np.zeros(lesson.truth.shape))
            truth = take(lesson.truth, finalists.slots)
            verdicts = _imagined_verdicts(truth, random) * (random.random((len(truth), 1)) < WITH_VERDICTS)
            kept = (finalists.belief > 0) & (verdicts == 0) & lesson.taught[:, None]
            return finalists.features(lesson.candidates, verdicts, lesson.gatherer)[kept], truth[kept]

        features, truth, importance = map(np.concatenate, zip(*map(first_rows, range(len(lessons))), strict=True))
        first = cls((Network.fit(features, truth, importance, seed),), trust)
        features, truth = map(np.concatenate, zip(*in_threads(second_rows, range(len(lessons))), strict=True))
        return cls((*first.networks, Network.fit(features, truth, np.ones(len(truth), np.float32), seed)), trust)

    def _finalists(self, candidates: Candidates, verdicts: Array) -> Finalists:
        log_odds = candidates.prior
        if self.networks:
            log_odds = self.trust * self.networks[0].log_odds(candidates.features) + (1 - self.trust) * log_odds
        belief = expit(np.clip(log_odds, -12, 12)) * candidates.filled
        # Whatever the editor has judged is a finalist, since it tells about the others.
        slots, standing = top(np.maximum(belief, (verdicts != 0) * 0.2), FINALISTS)
        return Finalists(slots, take(candidates.labels, slots), take(belief, slots) * (standing > 0))

    def rank(self, candidates: Candidates, gatherer: Gatherer, verdicts: Array | None = None) -> tuple[Array, Array]:
        """(texts, FINALISTS) twice, best first: labels and probabilities. Judged labels are left out.

        `verdicts` is (labels,): 1 for an accepted label, -1 for a rejected one, else 0.
        """
        judged = np.zeros(candidates.labels.shape) if verdicts is None else verdicts[candidates.labels]
        finalists = self._finalists(candidates, judged * candidates.filled)
        filled = finalists.belief > 0
        judged = take(judged, finalists.slots) * filled
        probability = finalists.belief
        if self.networks:
            second = self.networks[1].log_odds(finalists.features(candidates, judged, gatherer))
            share = self.trust * SECOND_PASS_SHARE
            probability = expit(share * second + (1 - share) * logit(np.maximum(finalists.belief, 1e-6)) + self.offset)
        slots, probability = top(probability * (filled & (judged == 0)), FINALISTS)
        return take(finalists.labels, slots), probability
