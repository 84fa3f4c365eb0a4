"""A trained engine, and the questions that it answers."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from math import ceil
from typing import Self, TypeVar

import numpy as np

from classifier.evaluation import HeldOut
from classifier.header.style import Style
from classifier.matrices import blocks, in_threads, one_blas_thread, submatrices, top
from classifier.ranking.candidates import Gatherer
from classifier.ranking.ranker import FINALISTS, Ranker, Ranking
from classifier.records import Document, Evidence, Prediction, Verdicts
from classifier.reranking.interface import Batch, Reranker, Shortlist
from classifier.sources.svms import Svms
from classifier.storage.variants import require
from classifier.text.evidence import passages
from classifier.text.lexicon import Lexicon
from classifier.text.neighbours import NeighbourIndex
from classifier.text.texts import Origins, Texts
from classifier.text.tfidf import TfIdf
from classifier.text.tokens import Tokens
from ontology.arrays import Array

BLOCK = 128
SUGGESTIONS = 20
LONGEST_WORD = 40  # how far the cut between two parts of a text may move to fall on a space
T = TypeVar("T")


def in_blocks(work: Callable[[slice], list[T]], count: int) -> list[T]:
    """Do the work on `count` documents a block at a time, side by side on the cores."""
    with one_blas_thread():
        return [result for block in in_threads(work, blocks(count, BLOCK)) for result in block]


@dataclass(frozen=True)
class Model:
    """Its methods take and give the caller's label ids. Inside, a label is its column: its place in `label_ids`."""

    label_ids: Array
    example_ids: Array  # the caller's id for each row of the training set
    tfidf: TfIdf
    index: NeighbourIndex
    gatherer: Gatherer
    ranker: Ranker
    style: Style
    held_out: HeldOut
    longest_text: int  # in characters; a longer one is read in parts
    rerankers: tuple[Reranker, ...] = ()  # they may be slow, so `rerank` alone runs them

    def check(self) -> None:
        """That its parts agree in their numbers of labels, terms and decisions."""
        label_counts = self.gatherer.label_counts() | self.style.label_counts()
        require(label_counts == {len(self.label_ids)}, "its parts have different labels")
        require(self.index.vectors.shape == (len(self.example_ids), len(self.tfidf.keys)), "its index is another's")
        require(self.gatherer.archive.headers.shape[0] == len(self.example_ids), "its headers are another's")

    @cached_property
    def columns(self) -> dict[int, int]:
        return {label: column for column, label in enumerate(self.label_ids.tolist())}

    def with_vocabulary(self, vocabulary: Mapping[int, str]) -> Self:
        """A model that suggests just these labels. Those it was not trained on are found by their words."""
        new = {label: name for label, name in vocabulary.items() if label not in self.columns}
        label_ids = np.concatenate([self.label_ids, np.fromiter(new, np.int64)])
        lexicon = self.gatherer.archive.lexicon
        if new:
            lexicon = Lexicon.fit(lexicon.labels + Tokens.of_labels(list(new.values())), self.tfidf)
        eligible = np.isin(label_ids, np.fromiter(vocabulary, np.int64))
        gatherer = self.gatherer.with_labels(lexicon, eligible)
        return replace(self, label_ids=label_ids, gatherer=gatherer, style=self.style.widened(len(label_ids)))

    def with_reranker(self, reranker: Reranker) -> Self:
        """It runs after any that the model has."""
        return replace(self, rerankers=(*self.rerankers, reranker))

    def read(self, documents: Sequence[Document]) -> Texts:
        tokens = Tokens.of([document.text for document in documents])
        return Texts(tokens, self.tfidf.vectors(tokens), Origins.of(documents))

    def predict(self, documents: Sequence[Document]) -> list[Prediction]:
        """One prediction a document, without the re-rankers. A text without words gets no labels."""
        return in_blocks(lambda rows: self.predict_block(documents[rows], self.read(documents[rows])), len(documents))

    def predict_after_verdicts(self, document: Document, verdicts: Verdicts) -> Prediction:
        """The labels not yet judged, in the light of those that were."""
        signs = np.zeros(len(self.label_ids), np.int8)
        signs[self._known_columns(verdicts.rejected)] = -1
        signs[self._known_columns(verdicts.accepted)] = 1
        return self.predict_block([document], self.read([document]), signs)[0]

    def predict_block(
        self, documents: Sequence[Document], texts: Texts, verdicts: Array | None = None
    ) -> list[Prediction]:
        """For a caller that has read the documents, and has a use of its own for their vectors."""
        too_long = [row for row, document in enumerate(documents) if len(document.text) > self.longest_text]
        columns, probabilities = self._rank(texts.without(too_long), verdicts)
        for row in too_long:
            columns[row], probabilities[row] = self._rank_in_parts(documents[row], verdicts)
        return self._predictions(columns, probabilities)

    def rerank(self, batch: Batch) -> Batch:
        """Pass documents and their predicted labels through each re-ranker in turn."""
        for reranker in self.rerankers:
            batch = reranker.rerank(batch)
        return batch

    def predictions_from(self, shortlist: Shortlist) -> list[Prediction]:
        """Re-ranked labels, with the headers that their new probabilities give."""
        # Arranging a header looks at one slot at least.
        shape = (len(shortlist.ids), max(shortlist.ids.shape[1], 1))
        columns = np.zeros(shape, np.int32)
        probabilities = np.zeros(shape)
        filled = np.nonzero(shortlist.filled)
        columns[filled] = [self.columns[label] for label in shortlist.ids[filled].tolist()]
        probabilities[filled] = shortlist.probabilities[filled]
        return self._predictions(columns, probabilities)

    def predict_reranked(self, documents: Sequence[Document], vocabulary: Mapping[int, str]) -> list[Prediction]:
        """`predict`, and then the re-rankers. A model keeps no label's words, so `vocabulary` gives them."""
        labels = Shortlist.of([prediction.ranked for prediction in self.predict(documents)], vocabulary)
        return self.predictions_from(self.rerank(Batch(documents, labels)).labels)

    def explain(self, document: Document, labels: Sequence[int]) -> dict[int, Evidence]:
        """The evidence for each label that the model knows. Examples come nearest first."""
        known = [label for label in labels if label in self.columns]
        columns = np.array(self._known_columns(known), np.int32)
        archive = self.gatherer.archive
        rows = self._nearest_rows(document)
        has_label = submatrices(archive.headers, rows[None], columns[None])[0].T > 0
        found = passages(document.text, columns, self.tfidf, self.gatherer.source(Svms).by_label, archive.lexicon)
        return {
            label: Evidence(spans, self.example_ids[rows[holders]].tolist())
            for label, spans, holders in zip(known, found, has_label, strict=True)
        }

    def _known_columns(self, labels: Collection[int]) -> list[int]:
        return [self.columns[label] for label in labels if label in self.columns]

    def _nearest_rows(self, document: Document) -> Array:
        """The training set's rows that are near any part of the document, nearest first."""
        neighbours = self.index.search(self.read(self._parts(document)).vectors)
        nearest_first = np.argsort(-neighbours.similarity, axis=None, kind="stable")
        filled = nearest_first[: np.count_nonzero(neighbours.similarity)]
        distinct = dict.fromkeys(neighbours.rows.ravel()[filled].tolist())
        return np.array(list(distinct), np.int32)

    def _parts(self, document: Document) -> list[Document]:
        """A text far longer than those it learned from would hold every label's words, so it is cut up."""
        text = document.text
        if len(text) <= self.longest_text:
            return [document]
        size = len(text) / ceil(2 * len(text) / self.longest_text)
        even_cuts = [round(at) for at in np.arange(0, len(text) - 1, size)][1:]
        cuts = [max(text.find(" ", at, at + LONGEST_WORD), at) for at in even_cuts]
        return [replace(document, text=text[start:end]) for start, end in pairwise([0, *cuts, len(text)])]

    def _rank(self, texts: Texts, verdicts: Array | None) -> Ranking:
        judged = None if verdicts is None else np.flatnonzero(verdicts)[:FINALISTS]
        candidates = self.gatherer.gather(texts, self.index.search(texts.vectors), required=judged)
        ranking = self.ranker.rank(candidates, self.gatherer.archive, verdicts)
        return Ranking(ranking.labels, ranking.probabilities * texts.tokens.has_words()[:, None])

    def _rank_in_parts(self, document: Document, verdicts: Array | None) -> tuple[Array, Array]:
        """One row of columns and one of probabilities: halfway between each label's best part and its mean."""
        parts = self._parts(document)
        by_block = [self._rank(self.read(parts[rows]), verdicts) for rows in blocks(len(parts), BLOCK)]
        columns, probabilities = Ranking.joined(by_block)
        best = np.zeros(columns.max() + 1, np.float32)
        np.maximum.at(best, columns, probabilities)
        mean = np.bincount(columns.ravel(), probabilities.ravel()) / len(parts)
        best_columns, halfway = top((best + mean)[None] / 2, FINALISTS)
        return best_columns[0], halfway[0]

    def _predictions(self, columns: Array, probabilities: Array) -> list[Prediction]:
        proposed = self.style.proposed(probabilities)
        sizes = np.minimum(np.count_nonzero(probabilities, 1), np.maximum(proposed.sum(1), SUGGESTIONS))
        orders = self.style.arrange(columns, proposed)
        rows = zip(self.label_ids[columns].tolist(), probabilities.tolist(), sizes.tolist(), orders, strict=True)
        predictions = []
        for labels, chances, size, order in rows:
            ranked = list(zip(labels[:size], chances[:size], strict=True))
            header = [(labels[slot], qualifies) for slot, qualifies in order]
            predictions.append(Prediction(ranked, header))
        return predictions
