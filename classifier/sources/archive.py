"""The approved decisions: as the sources learn from them, and as a model keeps them for all its sources to share."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from scipy.sparse import vstack

from classifier.matrices import Sparse, blocks_or_empty, in_threads, only_rows, padded, sparse, stacked
from classifier.text.lexicon import WHOLE, Lexicon
from classifier.text.neighbours import NEIGHBOURS, NeighbourIndex, Neighbours
from classifier.text.texts import Origins, Texts
from classifier.text.tfidf import TfIdf
from classifier.text.tokens import Tokens
from ontology.arrays import Array

NEIGHBOURS_FOUND = NEIGHBOURS * 4 // 3  # a third more than are needed, since some will be held out
COVERAGE_BLOCK = 128
SEARCH_BLOCK = 256


@dataclass(frozen=True)
class TrainingData:
    """The costly parts that no header affects are worked out once, and `without` makes the data for each fit."""

    texts: Texts
    used: Array  # (decisions,): false for a held-out one, whose rows in the next four are empty
    headers: Sparse  # (decisions, labels), as are the next three
    rejections: Sparse
    with_words: Sparse  # the text holds all of the label's words
    with_phrase: Sparse  # and holds them in order
    neighbours: Neighbours  # of each decision, among all the others
    lexicon: Lexicon
    label_words: Sparse  # (labels, the words of all labels)
    text_and_label_vectors: Sparse  # the decisions', and then each label's own name's

    @classmethod
    def build(
        cls, texts: Texts, headers: Sparse, rejections: Sparse, tfidf: TfIdf, index: NeighbourIndex, lexicon: Lexicon
    ) -> Self:
        return cls(
            texts=texts,
            used=np.ones(len(texts), bool),
            headers=headers,
            rejections=rejections,
            with_words=_wholly_covered(texts.tokens, lexicon.word_coverage),
            with_phrase=_wholly_covered(texts.tokens, lexicon.pair_coverage),
            neighbours=_nearest_others(texts.vectors, index),
            lexicon=lexicon,
            label_words=lexicon.word_shares.T.tocsr(),
            text_and_label_vectors=vstack([texts.vectors, tfidf.vectors(lexicon.labels)], "csr"),
        )

    def without(self, held_out_rows: Array) -> Self:
        used = ~np.isin(np.arange(len(self.texts)), held_out_rows)
        return replace(
            self,
            used=used,
            headers=only_rows(self.headers, used),
            rejections=only_rows(self.rejections, used),
            with_words=only_rows(self.with_words, used),
            with_phrase=only_rows(self.with_phrase, used),
        )


def _wholly_covered(tokens: Tokens, coverage: Callable[[Tokens], Array]) -> Sparse:
    def block(rows: slice) -> Sparse:
        shares = coverage(tokens.select(rows))
        texts, labels = np.divmod(np.flatnonzero(shares > WHOLE), shares.shape[1])
        return sparse(texts, labels, 1, shares.shape)

    return stacked(block, len(tokens), COVERAGE_BLOCK)


def _nearest_others(vectors: Sparse, index: NeighbourIndex) -> Neighbours:
    count = vectors.shape[0]
    found = in_threads(lambda rows: index.search(vectors[rows], NEIGHBOURS_FOUND), blocks_or_empty(count, SEARCH_BLOCK))
    rows = np.concatenate([block.rows for block in found])
    similarity = np.concatenate([block.similarity for block in found])
    is_another = rows != np.arange(count)[:, None]
    return Neighbours(rows, similarity * is_another)


@dataclass(frozen=True)
class Archive:
    decision_count: int  # of those that were not held out
    headers: Sparse  # (decisions, labels)
    cooccurrences: Sparse  # (labels, labels): how many headers hold both
    origins: Origins
    lexicon: Lexicon
    uses: Array  # (labels,): how many headers hold it
    header_sizes: Array  # (labels,): the sizes of those headers, summed

    @classmethod
    def of(cls, data: TrainingData) -> Self:
        headers = data.headers
        cooccurrences = headers.T.tocsr() @ headers
        cooccurrences.setdiag(0)
        cooccurrences.eliminate_zeros()
        return cls(
            decision_count=int(data.used.sum()),
            headers=headers,
            cooccurrences=cooccurrences,
            origins=data.texts.origins,
            lexicon=data.lexicon,
            uses=headers.sum(0).astype(np.float32),
            header_sizes=(headers.sum(1) @ headers).astype(np.float32),
        )

    def with_lexicon(self, lexicon: Lexicon) -> Self:
        """For a lexicon with more labels at its end, which no header has."""
        count = len(lexicon.labels)
        return replace(
            self, lexicon=lexicon, uses=padded(self.uses, count), header_sizes=padded(self.header_sizes, count)
        )

    def label_counts(self) -> set[int]:
        own = {self.headers.shape[1], self.cooccurrences.shape[1], len(self.uses), len(self.header_sizes)}
        return own | self.lexicon.label_counts()

    @property
    def label_count(self) -> int:
        return len(self.uses)

    @property
    def last_year(self) -> Array:
        return self.origins.years.max(initial=0)

    def sizes_of_headers(self, neighbours: Neighbours) -> Array:
        """(texts, neighbours)."""
        starts = padded(self.headers.indptr, 2)  # an empty slot names row zero, even of an empty archive
        return starts[neighbours.rows + 1] - starts[neighbours.rows]
