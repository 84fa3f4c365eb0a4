"""What every re-ranker does: it takes documents with their candidates, and gives the candidates new probabilities."""

from abc import abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from classifier.matrices import take
from classifier.records import Document, Scored
from classifier.storage.variants import Variant
from ontology.arrays import Array


@dataclass(frozen=True)
class Shortlist:
    """Each document's candidate labels, or its categories, best first."""

    ids: Array  # (documents, slots)
    probabilities: Array  # (documents, slots), and zero in an empty slot
    names: Mapping[int, str]  # the words of each id

    @classmethod
    def of(cls, rankings: Sequence[Sequence[Scored]], names: Mapping[int, str]) -> Self:
        shape = (len(rankings), max(map(len, rankings), default=0))
        ids = np.zeros(shape, np.int64)
        probabilities = np.zeros(shape)
        for row, ranking in enumerate(rankings):
            ids[row, : len(ranking)] = [candidate for candidate, _ in ranking]
            probabilities[row, : len(ranking)] = [probability for _, probability in ranking]
        return cls(ids, probabilities, names)

    @property
    def filled(self) -> Array:
        return self.probabilities > 0

    def words(self, row: int) -> list[str]:
        """The names of one document's candidates, slot by slot."""
        return [self.names[candidate] for candidate in self.ids[row, self.filled[row]].tolist()]

    def select(self, rows: Array) -> Self:
        return replace(self, ids=self.ids[rows], probabilities=self.probabilities[rows])

    def rescored(self, probabilities: Array) -> Self:
        """With a new probability for each slot, and sorted by them. An empty slot stays empty."""
        probabilities = probabilities * self.filled
        order = np.argsort(-probabilities, kind="stable")
        return replace(self, ids=take(self.ids, order), probabilities=take(probabilities, order))

    def rankings(self) -> list[list[Scored]]:
        """Every slot, empty or not."""
        rows = zip(self.ids.tolist(), self.probabilities.tolist(), strict=True)
        return [list(zip(ids, probabilities, strict=True)) for ids, probabilities in rows]


@dataclass(frozen=True)
class Batch:
    documents: Sequence[Document]
    labels: Shortlist
    categories: Shortlist | None = None  # with each one's column for its id
    hierarchy_id: int = 0  # whose categories those are


class Reranker(Variant):
    """An implementation is a frozen dataclass, whose fields are what it learned. They are stored with the model."""

    MODULES = ("classifier.encoder.reranker",)

    @abstractmethod
    def rerank(self, batch: Batch) -> Batch:
        """The batch, with its labels, its categories or both `rescored`."""
