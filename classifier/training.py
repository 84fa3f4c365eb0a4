"""Fit a model: the sources without some decisions, the ranker on those, and then the sources on everything."""

from collections.abc import Callable, Collection, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from enum import Enum
from typing import Self

import numpy as np

from classifier.evaluation import HeldOut
from classifier.header.style import Style, best_cut
from classifier.matrices import Sparse, blocks, in_threads, one_blas_thread, submatrices
from classifier.model import Model
from classifier.ranking.calibration import calibrating_offset, shifted
from classifier.ranking.candidates import Gatherer
from classifier.ranking.ranker import Ranker, Ranking, RankingBatch
from classifier.records import Document, Example, Placed
from classifier.sources.archive import TrainingData
from classifier.text.lexicon import Lexicon
from classifier.text.neighbours import NeighbourIndex
from classifier.text.texts import Origins, Texts
from classifier.text.tfidf import TfIdf
from classifier.text.tokens import Tokens
from ontology.arrays import Array
from ontology.hierarchy.occurrences import incidence

FOLDS = 3
DIGESTS = 2**32  # how many different ones a text may have
ENOUGH_HELD_OUT = 5500
LARGEST_FOLD = 10_000
SCORED_ONE_IN = 5
WITHOUT_ORIGIN = 0.1  # the ranker also learns from texts whose court and date are hidden, as a pasted one's are
REFIT_CAUTION = 0.22
SHORTEST_LIMIT = 3000  # characters; no shorter text is read in parts
BATCH = 128


class Stage(Enum):
    """What training is doing, and about how much of it is done by then."""

    READING = 0.0
    COMPARING = 0.15
    LEARNING = 0.35
    RANKING = 0.65


def train(
    examples: Sequence[Example],
    vocabulary: Mapping[int, str],
    listed: Collection[int] = (),
    seed: int = 0,
    progress: Callable[[Stage], None] = lambda stage: None,
    every_fold: bool = False,
) -> Model:
    """`vocabulary` names every label. `listed` ones may be suggested even if no example has them.

    With `every_fold`, every part of a large archive is held out in turn, and not just enough for the ranker.
    The same examples and seed give the same model.
    """
    if not vocabulary:
        raise ValueError("There are no labels to learn.")
    label_ids = np.fromiter(vocabulary, np.int64)
    example_ids = np.array([example.id for example in examples], np.int64)
    is_listed = np.isin(label_ids, list(listed))
    columns = {label: column for column, label in enumerate(vocabulary)}
    headers = [_header(example, columns) for example in examples]
    documents = [example.document for example in examples]

    progress(Stage.READING)
    tfidf, texts = _read(documents)
    lexicon = Lexicon.fit(Tokens.of_labels(list(vocabulary.values())), tfidf)

    progress(Stage.COMPARING)
    index = NeighbourIndex.fit(texts.vectors)
    truth = incidence([[label for label, _ in header] for header in headers], columns.values())
    data = TrainingData.build(texts, truth, _rejections(examples, vocabulary), tfidf, index, lexicon)

    progress(Stage.LEARNING)
    split = Split.of(texts.tokens, enough=len(examples) if every_fold else ENOUGH_HELD_OUT)
    with one_blas_thread(), ThreadPoolExecutor(1) as aside:
        batches = _ranking_batches(data, split, is_listed, seed)
        progress(Stage.RANKING)
        # The ranker keeps one core busy, so the final sources are fitted meanwhile.
        final_gatherer = aside.submit(Gatherer.fit, data, is_listed, seed)
        ranker = Ranker.fit(batches, seed)
        ranking = Ranking.joined(in_threads(lambda batch: ranker.rank(batch.candidates, batch.archive), batches))

    ranker, ranking = _calibrated(ranker, ranking, truth, split)
    style = Style.fit(headers, data.label_words, _cut(ranking, truth, split))
    held_out = HeldOut(
        ids=example_ids[split.held_out],
        labels=label_ids[ranking.labels],
        probabilities=ranking.probabilities,
        proposed=style.proposed(ranking.probabilities),
        folds=split.fold_numbers[split.held_out],
        scored=split.scored[split.held_out],
    )
    gatherer = final_gatherer.result()
    return Model(label_ids, example_ids, tfidf, index, gatherer, ranker, style, held_out, _longest_text(documents))


@dataclass(frozen=True)
class Split:
    """Which decisions are held out from the sources, a fold at a time, and which of those from the ranker too.

    It depends on the texts alone, so a growing site keeps it, and equal texts are never on both sides of it.
    """

    fold_numbers: Array  # (decisions,)
    scored: Array  # (decisions,): the ranker does not learn from these, so that they can score the model
    folds: list[Array]  # the rows to hold out in turn
    held_out: Array  # all of those rows

    @classmethod
    def of(cls, tokens: Tokens, enough: int) -> Self:
        """Folds are held out until they have `enough` decisions between them."""
        digests = tokens.digests()
        fold_numbers = digests * FOLDS // DIGESTS  # each fold is an equal stretch of the digests' range
        folds: list[Array] = []
        for number in range(FOLDS):
            rows = np.flatnonzero(fold_numbers == number)
            if len(rows) and sum(map(len, folds)) < enough:
                last_digest = np.sort(digests[rows])[:LARGEST_FOLD][-1]
                folds.append(rows[digests[rows] <= last_digest])
        held_out = np.concatenate([np.zeros(0, int), *folds])
        return cls(fold_numbers, digests % SCORED_ONE_IN == 0, folds, held_out)

    @property
    def for_ranker(self) -> Array:
        """(held-out decisions,): those that the ranker learns from."""
        return ~self.scored[self.held_out]


def _header(example: Example, columns: Mapping[int, int]) -> list[Placed]:
    """With the labels' columns for their ids."""
    qualifies = example.qualifies or [False] * len(example.labels)
    return [(columns[label], joined) for label, joined in zip(example.labels, qualifies, strict=True)]


def _rejections(examples: Sequence[Example], vocabulary: Mapping[int, str]) -> Sparse:
    """(decisions, labels). A label that is in the header after all does not count as rejected."""
    return incidence([set(example.rejected) - set(example.labels) for example in examples], vocabulary)


def _read(documents: Sequence[Document]) -> tuple[TfIdf, Texts]:
    tokens = Tokens.of([document.text for document in documents])
    tfidf, vectors = TfIdf.fit(tokens)
    return tfidf, Texts(tokens, vectors, Origins.of(documents))


def _ranking_batches(data: TrainingData, split: Split, is_listed: Array, seed: int) -> list[RankingBatch]:
    """Candidates for each fold, from sources that were fitted without it."""
    origin_shown = split.scored | (np.random.default_rng(seed).random(len(split.scored)) >= WITHOUT_ORIGIN)
    origins = data.texts.origins
    texts = replace(data.texts, origins=Origins(origins.courts * origin_shown, origins.years * origin_shown))

    def of_fold(fold: Array) -> list[RankingBatch]:
        gatherer = Gatherer.fit(data.without(fold), is_listed, seed)
        has_header = np.diff(gatherer.archive.headers.indptr) > 0

        def batch(block: slice) -> RankingBatch:
            rows = fold[block]
            neighbours = data.neighbours.select(rows)
            candidates = gatherer.gather(texts.select(rows), neighbours.nearest(has_header[neighbours.rows]))
            truth = _hits(data.headers, rows, candidates.labels) & candidates.filled
            return RankingBatch(gatherer.archive, candidates, truth, ~split.scored[rows])

        return in_threads(batch, blocks(len(fold), BATCH))

    return [batch for fold in split.folds for batch in of_fold(fold)]


def _hits(truth: Sparse, rows: Array, labels: Array) -> Array:
    """(rows, slots): which of each row's labels are in its header."""
    return submatrices(truth, rows[:, None], labels)[:, 0] > 0


def _calibrated(ranker: Ranker, ranking: Ranking, truth: Sparse, split: Split) -> tuple[Ranker, Ranking]:
    """The ranker and its ranking of the held-out decisions, with their probabilities corrected."""
    if not ranker.networks:
        return ranker, ranking
    hits = _hits(truth, split.held_out, ranking.labels)
    offset = calibrating_offset(ranking.probabilities[split.for_ranker], hits[split.for_ranker])
    # The final sources have seen more decisions, and sound surer by more than they are.
    caution = REFIT_CAUTION * len(split.folds[0]) / truth.shape[0]
    return replace(ranker, offset=offset - caution), Ranking(ranking.labels, shifted(ranking.probabilities, offset))


def _cut(ranking: Ranking, truth: Sparse, split: Split) -> float:
    """The probability from which a label goes in the header."""
    rows = split.held_out[split.for_ranker]
    hits = _hits(truth, rows, ranking.labels[split.for_ranker])
    return best_cut(ranking.probabilities[split.for_ranker], hits, relevant=truth[rows].nnz)


def _longest_text(documents: Sequence[Document]) -> int:
    """Half as long again as nearly all the texts that were learned from."""
    lengths = [len(document.text) for document in documents] or [0]
    return max(SHORTEST_LIMIT, int(1.5 * np.percentile(lengths, 99)))
