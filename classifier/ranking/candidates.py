"""Gather each text's candidate labels from the sources, and describe each of them to the ranker."""

from dataclasses import dataclass, replace
from typing import Self, TypeVar

import numpy as np

from classifier.features import Features, as_matrix, require_same_features
from classifier.matrices import top
from classifier.sources import registry
from classifier.sources.archive import Archive, TrainingData
from classifier.sources.interface import Query, Source
from classifier.storage.variants import require
from classifier.text.lexicon import Lexicon
from classifier.text.neighbours import Neighbours
from classifier.text.texts import Texts
from ontology.arrays import Array

CANDIDATES = 64
DECISIVE = np.float32(1000)  # a strength that outweighs whatever the sources say
GENERAL_FEATURES = (
    "merit",  # the sources' strengths, summed
    "rank",  # among the candidates
    "uses",
    "used_once",
    "unused",
    "its_header_size",  # the usual size of a header with this label
    "text_length",
)
# Log-odds for a site with too few headers to train a ranker, rounded from a logistic regression on archives of up to
# 60 decisions.
RULE_OF_THUMB = {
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
RULE_OF_THUMB_INTERCEPT = -3.8
S = TypeVar("S", bound=Source)


@dataclass(frozen=True)
class Candidates:
    labels: Array  # (texts, slots), strongest first
    filled: Array  # (texts, slots)
    features: Array  # (texts, slots, features)
    rule_of_thumb: Array  # (texts, slots), in log-odds
    neighbours: Neighbours


def feature_names() -> tuple[str, ...]:
    """What this version computes for each candidate, in order."""
    of_sources = [name for source in registry.SOURCES for name in source.FEATURES]
    return (*of_sources, *GENERAL_FEATURES)


@dataclass(frozen=True)
class Gatherer:
    archive: Archive
    sources: tuple[Source, ...]
    eligible: Array  # (labels,): which may be suggested
    feature_names: tuple[str, ...]

    @classmethod
    def fit(cls, data: TrainingData, listed: Array, seed: int) -> Self:
        """`listed` is (labels,), and true for those that may be suggested even if no header has them."""
        archive = Archive.of(data)
        sources = tuple(source.fit(data, seed) for source in registry.SOURCES)
        # A label that only held-out headers have must stay unknown: that it exists would give it away.
        eligible = listed | (archive.uses > 0)
        return cls(archive, sources, eligible, feature_names())

    def check(self) -> None:
        require_same_features(self.feature_names, feature_names())
        kinds = tuple(type(source) for source in self.sources)
        require(kinds == registry.SOURCES, "It was trained with other candidate sources than this version has.")

    def label_counts(self) -> set[int]:
        counts = {len(self.eligible)} | self.archive.label_counts()
        return counts.union(*(source.label_counts() for source in self.sources))

    def with_labels(self, lexicon: Lexicon, eligible: Array) -> Self:
        """The lexicon may have labels at its end that the sources know nothing about."""
        return replace(self, archive=self.archive.with_lexicon(lexicon), eligible=eligible)

    def source(self, kind: type[S]) -> S:
        return next(source for source in self.sources if isinstance(source, kind))

    def gather(self, texts: Texts, neighbours: Neighbours, required: Array | None = None) -> Candidates:
        """`required` labels are among the candidates whatever the sources say."""
        query = Query(texts, neighbours, self.archive)
        strengths = np.zeros((len(texts), query.label_count), np.float32)
        describers = [source.propose(query, strengths) for source in self.sources]
        head_start = self._head_start(required)
        strengths += head_start
        labels, strength = top(strengths, CANDIDATES)

        features = self._general_features(texts, labels, merit=strength - head_start[labels])
        for describe in describers:
            features |= describe(labels)
        matrix = as_matrix(features, self.feature_names, labels.shape)
        return Candidates(labels, strength > 0, matrix, _rule_of_thumb(features), neighbours)

    def _head_start(self, required: Array | None) -> Array:
        """(labels,): each label's strength before any source speaks. Among equals, the commonest wins."""
        by_use = 0.001 + 0.02 * np.log1p(self.archive.uses)
        head_start = np.where(self.eligible, by_use, -DECISIVE)
        if required is not None:
            head_start[required] = DECISIVE
        return head_start

    def _general_features(self, texts: Texts, labels: Array, merit: Array) -> Features:
        uses = self.archive.uses[labels]
        return {
            "merit": merit,
            "rank": np.log1p(np.arange(CANDIDATES)),
            "uses": np.log(np.maximum(uses, 1)),
            "used_once": uses <= 1,
            "unused": uses == 0,
            "its_header_size": np.log((self.archive.header_sizes[labels] + 5) / (uses + 1)),
            "text_length": np.log1p(texts.tokens.lengths)[:, None],
        }


def _rule_of_thumb(features: Features) -> Array:
    weighted = sum(weight * features[name] for name, weight in RULE_OF_THUMB.items())
    return np.asarray(weighted + RULE_OF_THUMB_INTERCEPT, np.float32)
