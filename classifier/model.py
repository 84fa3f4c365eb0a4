"""A trained engine, and the questions that it answers."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from math import ceil
from typing import Self, TypeVar

import numpy as np

from classifier.evaluation import HeldOut
from classifier.evidence import passages
from classifier.files import require
from classifier.header.style import Style
from classifier.matrices import Array, blocks, in_threads, one_blas_thread, submatrices, top
from classifier.ranking.ranker import FINALISTS, Ranker
from classifier.records import Document, Evidence, Prediction, Verdicts
from classifier.sources.candidates import Gatherer
from classifier.sources.lexicon import Lexicon
from classifier.sources.neighbours import Index
from classifier.sources.texts import Origins, Texts
from classifier.sources.tfidf import PAUSE, Terms, Tokens

BLOCK = 128
SUGGESTIONS = 20
T = TypeVar("T")


def in_blocks(work: Callable[[slice], list[T]], count: int) -> list[T]:
    """Do the work on `count` documents a block at a time, side by side on the cores."""
    with one_blas_thread():
        return [result for block in in_threads(work, blocks(count, BLOCK)) for result in block]


@dataclass(frozen=True)
class Model:
    label_ids: Array  # the caller's id for each column
    example_ids: Array  # and for each row of the training set
    terms: Terms
    index: Index
    gatherer: Gatherer
    ranker: Ranker
    style: Style
    held_out: HeldOut
    longest_text: int  # in characters; a longer one is read in parts

    def check(self) -> None:
        """That its parts agree in their numbers of labels, terms and decisions."""
        sources = self.gatherer.sources
        lexicon = self.gatherer.lexicon
        style = self.style
        by_label = [sources.headers, sources.linear.weights, sources.centroids, sources.cues, sources.companions]
        by_label += [lexicon.word_shares, lexicon.pair_shares, style.precedes, style.joins]
        label_counts = {matrix.shape[1] for matrix in by_label}
        label_counts |= set(map(len, (self.gatherer.eligible, lexicon.weight, sources.habits))) | {len(lexicon.labels)}
        label_counts |= set(map(len, (sources.linear.bias, style.places, style.qualifying)))
        require(label_counts == {len(self.label_ids)}, "its parts have different labels")
        require(self.index.vectors.shape == (len(self.example_ids), len(self.terms.keys)), "its index is another's")
        require(sources.headers.shape[0] == len(self.example_ids), "its headers are another's")
        require(sources.label_words.shape[1] == sources.word_linear.weights.shape[1], "its labels' words differ")

    @cached_property
    def columns(self) -> dict[int, int]:
        return {label: column for column, label in enumerate(self.label_ids.tolist())}

    def with_vocabulary(self, vocabulary: Mapping[int, str]) -> Self:
        """A model that suggests just these labels. Those it was not trained on are found by their words."""
        new = {label: name for label, name in vocabulary.items() if label not in self.columns}
        label_ids = np.concatenate([self.label_ids, np.fromiter(new, np.int64)])
        lexicon = self.gatherer.lexicon
        if new:
            lexicon = Lexicon.fit(lexicon.labels + Tokens.of(list(new.values()), marks=""), self.terms)
        gatherer = replace(
            self.gatherer,
            sources=self.gatherer.sources.widened(len(label_ids)),
            lexicon=lexicon,
            eligible=np.isin(label_ids, np.fromiter(vocabulary, np.int64)),
        )
        return replace(self, label_ids=label_ids, gatherer=gatherer, style=self.style.widened(len(label_ids)))

    def predict(self, documents: Sequence[Document]) -> list[Prediction]:
        """One prediction a document. A text without words gets no labels."""
        return in_blocks(lambda rows: self.predict_block(documents[rows], self.read(documents[rows])), len(documents))

    def rerank(self, document: Document, verdicts: Verdicts) -> Prediction:
        """The labels not yet judged, in the light of those that were."""
        signs = np.zeros(len(self.label_ids), np.int8)
        for labels, sign in ((verdicts.rejected, -1), (verdicts.accepted, 1)):
            signs[[self.columns[label] for label in labels if label in self.columns]] = sign
        return self.predict_block([document], self.read([document]), signs)[0]

    def explain(self, document: Document, labels: Sequence[int]) -> dict[int, Evidence]:
        """The evidence for each label that the model knows. Examples come nearest first."""
        known = [label for label in labels if label in self.columns]
        columns = np.array([self.columns[label] for label in known], np.int32)
        sources = self.gatherer.sources
        near = self.index.search(self.read(list(self._parts(document))).vectors)
        order = np.argsort(-near.similarity, axis=None, kind="stable")[: np.count_nonzero(near.similarity)]
        rows = np.array(list(dict.fromkeys(near.rows.ravel()[order].tolist())), np.int32)
        held = submatrices(sources.headers, rows[None], columns[None])[0].T > 0
        found = passages(document.text, columns, self.terms, sources.linear, self.gatherer.lexicon)
        return {
            label: Evidence(spans, self.example_ids[rows[holders]].tolist())
            for label, spans, holders in zip(known, found, held, strict=True)
        }

    def read(self, documents: Sequence[Document]) -> Texts:
        tokens = Tokens.of([document.text for document in documents])
        return Texts(tokens, self.terms.vectors(tokens), Origins.of(documents))

    def _parts(self, document: Document) -> Iterator[Document]:
        """A text far longer than those it learned from would hold every label's words, so it is cut up."""
        text = document.text
        if len(text) <= self.longest_text:
            yield document
            return
        size = len(text) / ceil(2 * len(text) / self.longest_text)
        cuts = [round(at) for at in np.arange(0, len(text) - 1, size)]
        cuts = [max(text.find(" ", at, at + 40), at) if at else 0 for at in cuts]
        for start, end in pairwise([*cuts, len(text)]):
            yield replace(document, text=text[start:end])

    def _rank(self, texts: Texts, verdicts: Array | None) -> tuple[Array, Array]:
        judged = None if verdicts is None else np.flatnonzero(verdicts)[:FINALISTS]
        candidates = self.gatherer.gather(texts, self.index.search(texts.vectors), judged)
        labels, probabilities = self.ranker.rank(candidates, self.gatherer, verdicts)
        rows, stems = texts.tokens.stems()
        has_words = np.bincount(rows[stems != PAUSE], minlength=len(texts)) > 0
        return labels, probabilities * has_words[:, None]

    def predict_block(
        self, documents: Sequence[Document], texts: Texts, verdicts: Array | None = None
    ) -> list[Prediction]:
        """For a caller that has read the documents, and has a use of its own for their vectors."""
        long = [row for row, document in enumerate(documents) if len(document.text) > self.longest_text]
        labels, probabilities = self._rank(texts.without(long), verdicts)
        for row in long:
            parts = list(self._parts(documents[row]))
            ranked = [self._rank(self.read(parts[rows]), verdicts) for rows in blocks(len(parts), BLOCK)]
            labels[row], probabilities[row] = _merged(*map(np.concatenate, zip(*ranked, strict=True)))
        return self._predictions(labels, probabilities)

    def revise(
        self, predictions: Sequence[Prediction], rerank: Callable[[Array, Array], tuple[Array, Array]]
    ) -> list[Prediction]:
        """Have another source re-rank the labels, as (texts, slots) of ids and of probabilities, and redo the headers."""
        ids = np.full((len(predictions), FINALISTS), self.label_ids[0])
        probabilities = np.zeros((len(predictions), FINALISTS))
        for row, prediction in enumerate(predictions):
            for slot, (label, probability) in enumerate(prediction.ranked):
                ids[row, slot] = label
                probabilities[row, slot] = probability
        ids, probabilities = rerank(ids, probabilities)
        return self._predictions(np.vectorize(self.columns.__getitem__)(ids), probabilities)

    def _predictions(self, labels: Array, probabilities: Array) -> list[Prediction]:
        proposed = self.style.proposed(probabilities)
        sizes = np.minimum(np.count_nonzero(probabilities, 1), np.maximum(proposed.sum(1), SUGGESTIONS))
        ids = self.label_ids
        return [
            Prediction(
                list(zip(row[:size], scores[:size], strict=True)),
                [(int(ids[column]), qualifies) for column, qualifies in header],
            )
            for row, scores, size, header in zip(
                ids[labels].tolist(), probabilities.tolist(), sizes, self.style.arrange(labels, proposed), strict=True
            )
        ]


def _merged(labels: Array, probabilities: Array) -> tuple[Array, Array]:
    """One ranking from those of a text's parts: halfway between each label's best and its mean."""
    best = np.zeros(labels.max() + 1, np.float32)
    np.maximum.at(best, labels, probabilities)
    mean = np.bincount(labels.ravel(), probabilities.ravel()) / len(labels)
    columns, merged = top((best + mean)[None] / 2, labels.shape[1])
    return columns[0], merged[0]
