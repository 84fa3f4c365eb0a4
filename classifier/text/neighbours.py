"""The approved decisions nearest to a text, in time that does not grow with the square of the archive."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from classifier.matrices import Sparse, SparseParts, kernel, largest_in_rows, sparse_parts, take, top
from classifier.storage.variants import require
from ontology.arrays import Array

NEIGHBOURS = 50
# The index keeps, for each term, only the decisions in which it weighs most. What it finds is then scored exactly.
POSTINGS = 300
SHORTLIST = 150
LEVELS = 1024  # of the histogram of partial scores, which lie between zero and one


@kernel
def _search(
    queries: SparseParts,
    postings: SparseParts,
    vectors: SparseParts,
    scratch: tuple[Array, Array, Array, Array],
    shortlist: Array,
    similarity: Array,
) -> None:
    starts, terms, weights = queries
    posting_starts, decisions, posting_weights = postings
    vector_starts, vector_terms, vector_weights = vectors
    query, partial, found, histogram = scratch
    for row in range(len(shortlist)):
        # Add up partial scores from the postings, and list each decision that gets one.
        count = 0
        for i in range(starts[row], starts[row + 1]):
            weight = weights[i]
            query[terms[i]] = weight
            for j in range(posting_starts[terms[i]], posting_starts[terms[i] + 1]):
                found[count] = decisions[j]
                count += partial[decisions[j]] == 0
                partial[decisions[j]] += weight * posting_weights[j]
        # A histogram of the partial scores finds the shortlist's cut without sorting.
        for slot in range(count):
            histogram[np.uint32(partial[found[slot]] * LEVELS)] += 1
        cut = len(histogram) - 1
        room = SHORTLIST
        while cut and histogram[cut] < room:
            room -= histogram[cut]
            cut -= 1
        # Score the shortlist exactly, and leave the scratch zeroed for the next text.
        size = 0
        for slot in range(count):
            decision = found[slot]
            level = np.uint32(partial[decision] * LEVELS)
            partial[decision] = 0
            histogram[level] = 0
            if level > cut or (level == cut and room):
                room -= level == cut
                total = np.float32(0)
                for j in range(vector_starts[decision], vector_starts[decision + 1]):
                    total += query[vector_terms[j]] * vector_weights[j]
                shortlist[row, size] = decision
                similarity[row, size] = total
                size += 1
        for i in range(starts[row], starts[row + 1]):
            query[terms[i]] = 0


@dataclass(frozen=True)
class Neighbours:
    """(texts, slots): rows of the training set, nearest first. An empty slot has similarity zero."""

    rows: Array
    similarity: Array

    def select(self, texts: Array | slice) -> "Neighbours":
        return Neighbours(self.rows[texts], self.similarity[texts])

    def weights(self, power: float, factor: Array | float = 1) -> Array:
        """Each neighbour's share of the vote, by its similarity times `factor`."""
        weights = (self.similarity * factor) ** power
        return (weights / np.maximum(weights.sum(1, keepdims=True), 1e-20)).astype(np.float32)

    def nearest(self, allowed: Array) -> "Neighbours":
        """The nearest of those whose slot is allowed."""
        slots, similarity = top(self.similarity * allowed, NEIGHBOURS)
        return Neighbours(take(self.rows, slots), similarity)


@dataclass(frozen=True)
class NeighbourIndex:
    vectors: Sparse  # (decisions, terms)
    postings: Sparse  # (terms, decisions)

    @classmethod
    def fit(cls, vectors: Sparse) -> Self:
        return cls(vectors, largest_in_rows(vectors.T.tocsr(), POSTINGS))

    def check(self) -> None:
        require(self.postings.shape == self.vectors.shape[::-1], "the index's two halves differ")
        # The search uses a partial score as an index, so each decision's postings must be at most of length one.
        squares = np.bincount(self.postings.indices, self.postings.data.astype(np.float64) ** 2)
        require((self.postings.data > 0).all() and (squares < 1 + 1 / LEVELS).all(), "a posting's weight is wrong")

    def search(self, queries: Sparse, count: int = NEIGHBOURS) -> Neighbours:
        decisions, terms = self.vectors.shape
        shortlist = np.zeros((queries.shape[0], SHORTLIST), np.int32)
        scores = np.zeros(shortlist.shape, np.float32)
        query = np.zeros(terms, np.float32)
        partial = np.zeros(decisions, np.float32)
        found = np.empty(decisions + 1, np.uint32)
        histogram = np.zeros(LEVELS + 2, np.int32)
        scratch = (query, partial, found, histogram)
        postings = sparse_parts(self.postings)
        _search(sparse_parts(queries), postings, sparse_parts(self.vectors), scratch, shortlist, scores)
        slots, similarity = top(scores, count)
        return Neighbours(take(shortlist, slots), similarity)
