"""Everything that is learned from the approved headers, short of the ranker."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from scipy.sparse import hstack, vstack

from classifier.matrices import (
    Array,
    Sparse,
    blocks,
    from_slots,
    in_threads,
    largest_in_rows,
    only_rows,
    padded,
    product,
    sparse,
    stacked,
    top,
    unit_rows,
    with_data,
)
from classifier.sources.lexicon import WHOLE, Lexicon
from classifier.sources.linear import Linear
from classifier.sources.neighbours import NEIGHBOURS, Index, Neighbours
from classifier.sources.texts import Texts
from classifier.sources.tfidf import Terms, Tokens

CONFUSIONS = 70  # labels that each decision is a negative example for
NEGATIVES = 100
NEGATIVES_A_POSITIVE = 10
RANDOM_NEGATIVES = 20
REJECTION_COST = 2.0
MIN_LABEL_USES = 2
MIN_WORD_USES = 5
PROFILE_TERMS = 150
YEAR_ZERO = 2000  # keeps sums of squared years within float32's precision

HABITS = (
    "uses",
    "with_words",
    "used_with_words",
    "with_phrase",
    "used_with_phrase",
    "dated",
    "years",
    "squared_years",
    "header_sizes",
)


@dataclass(frozen=True)
class Archive:
    """The training set, with the costly parts that no header affects worked out once for every fit."""

    texts: Texts
    headers: Sparse  # (decisions, labels), as are the next three
    rejections: Sparse
    with_words: Sparse  # the text holds all of the label's words
    with_phrase: Sparse  # and holds them in order
    neighbours: Neighbours
    label_words: Sparse  # (labels, the words of all labels)
    vectors: Sparse  # the decisions', and then each label's own name's

    @classmethod
    def build(
        cls, texts: Texts, headers: Sparse, rejections: Sparse, terms: Terms, index: Index, lexicon: Lexicon
    ) -> Self:
        def covered(coverage: Callable[[Tokens], Array]) -> Sparse:
            def block(rows: slice) -> Sparse:
                shares = coverage(texts.tokens.select(rows))
                return sparse(*np.divmod(np.flatnonzero(shares > WHOLE), shares.shape[1]), 1, shares.shape)

            return stacked(block, len(texts), 128)

        # A third more than are needed, since some will be held out.
        found = in_threads(
            lambda rows: index.search(texts.vectors[rows], NEIGHBOURS * 4 // 3),
            blocks(len(texts), 256) or [slice(0, 0)],
        )
        rows = np.concatenate([each.rows for each in found])
        similarity = np.concatenate([each.similarity for each in found]) * (rows != np.arange(len(texts))[:, None])
        return cls(
            texts,
            headers,
            rejections,
            covered(lexicon.word_coverage),
            covered(lexicon.pair_coverage),
            Neighbours(rows, similarity),
            lexicon.word_shares.T.tocsr(),
            vstack([texts.vectors, terms.vectors(lexicon.labels)], "csr"),
        )


def _confusions(near: Neighbours, headers: Sparse) -> Sparse:
    """(decisions, labels): the neighbours' votes."""

    def block(rows: slice) -> Sparse:
        votes = product(from_slots(near.rows[rows], near.similarity[rows] ** 2, headers.shape[0]), headers)
        return from_slots(*top(votes, CONFUSIONS), headers.shape[1])

    return stacked(block, headers.shape[0], 128)


def _targets(headers: Sparse, confusions: Sparse, used: Array, seed: int) -> Sparse:
    """(labels, decisions): one for each label's positives, minus one for its hardest negatives and a few random."""
    positives = headers.T.tocsr()
    hardest = largest_in_rows(confusions.T.tocsr(), NEGATIVES + NEGATIVES_A_POSITIVE * np.diff(positives.indptr))
    owners = np.repeat(np.arange(headers.shape[1]), RANDOM_NEGATIVES if used.any() else 0)
    drawn = np.random.default_rng(seed).choice(np.flatnonzero(used), len(owners))
    return 2 * positives - (positives + hardest + sparse(owners, drawn, 1, positives.shape)).sign()


def _profiles(by_label: Sparse, vectors: Sparse) -> tuple[Sparse, Sparse]:
    """(terms, labels) twice: each label's centroid, and the terms that seldom occur without the label."""
    present = vectors.sign()
    occurrences = np.bincount(vectors.indices, minlength=vectors.shape[1]).astype(np.float32)

    def centroids(rows: slice) -> Sparse:
        return largest_in_rows(unit_rows(by_label[rows] @ vectors), PROFILE_TERMS)

    def cues(rows: slice) -> Sparse:
        shared = by_label[rows] @ present
        # Cubed, so that a sum over a text's terms is close to its strongest cue.
        strength = (shared.data - np.float32(0.9)) / (occurrences[shared.indices] + 3)
        cubed = with_data(shared, strength * strength * strength * (strength > 0.03))
        cubed.eliminate_zeros()
        return largest_in_rows(cubed, PROFILE_TERMS)

    return stacked(centroids, by_label.shape[0], 256).T.tocsr(), stacked(cues, by_label.shape[0], 256).T.tocsr()


def _habits(archive: Archive, headers: Sparse, used: Array) -> Array:
    """(labels, HABITS): counts and sums over the decisions used."""
    with_words = only_rows(archive.with_words, used)
    with_phrase = only_rows(archive.with_phrase, used)
    dated = archive.texts.origins.years > 0
    years = np.where(dated, archive.texts.origins.years - YEAR_ZERO, 0).astype(np.float64)
    counts = [each.sum(0) for each in (headers, with_words, with_words * headers, with_phrase, with_phrase * headers)]
    sums = [each @ headers for each in (dated.astype(np.float32), years, years**2, headers.sum(1))]
    return np.stack(counts + sums, 1).astype(np.float32)


@dataclass(frozen=True)
class Sources:
    decisions: int
    headers: Sparse  # (decisions, labels)
    linear: Linear  # an SVM a label
    word_linear: Linear  # an SVM for each word of the labels, which rare labels share with common ones
    label_words: Sparse
    centroids: Sparse
    cues: Sparse
    companions: Sparse  # (labels, labels): how many headers hold both
    habits: Array

    @classmethod
    def fit(cls, archive: Archive, used: Array, seed: int) -> Self:
        """Learn from the decisions marked in `used`, and from no other's header."""
        headers = only_rows(archive.headers, used)
        by_label = headers.T.tocsr()
        near = archive.neighbours.nearest(used[archive.neighbours.rows] & used[:, None])

        # A label whose words are in the text, yet is not in the header, is a mistake worth learning from.
        confusions = _confusions(near, headers) + only_rows(archive.with_words, used) * 0.02
        targets = _targets(headers, confusions, used, seed)
        rejections = only_rows(archive.rejections, used).T.tocsr()
        targets = targets - targets * rejections - rejections * REJECTION_COST
        labels = np.arange(headers.shape[1])
        own_name = sparse(labels, labels, 1, (len(labels), len(labels)))
        targets = only_rows(hstack([targets, own_name], "csr"), headers.sum(0) >= MIN_LABEL_USES)

        words = (headers @ archive.label_words).sign()
        word_targets = _targets(words, _confusions(near, words), used, seed)
        word_targets = only_rows(word_targets, words.sum(0) >= MIN_WORD_USES)

        companions = by_label @ headers
        companions.setdiag(0)
        companions.eliminate_zeros()
        return cls(
            int(used.sum()),
            headers,
            Linear.fit(archive.vectors, targets, seed),
            Linear.fit(archive.vectors, word_targets, seed),
            archive.label_words,
            *_profiles(by_label, only_rows(archive.texts.vectors, used)),
            companions,
            _habits(archive, headers, used),
        )

    def widened(self, labels: int) -> Self:
        """The same, with room for labels that it knows nothing about."""
        linear = replace(self.linear, bias=padded(self.linear.bias, labels))
        return replace(self, habits=padded(self.habits, labels), linear=linear)

    def habits_of(self, labels: Array) -> dict[str, Array]:
        return dict(zip(HABITS, np.moveaxis(self.habits[labels], -1, 0), strict=True))

    def header_sizes(self, near: Neighbours) -> Array:
        starts = padded(self.headers.indptr, 2)
        return starts[near.rows + 1] - starts[near.rows]
