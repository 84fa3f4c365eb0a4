"""Fit a model: the sources without some decisions, the ranker on those, and then the sources on everything."""

import zlib
from collections.abc import Callable, Collection, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from enum import Enum

import numpy as np

from classifier.evaluation import HeldOut
from classifier.header.style import Style, best_cut
from classifier.matrices import Array, blocks, in_threads, one_blas_thread, submatrices
from classifier.model import Model
from classifier.ranking.ranker import FINALISTS, Lesson, Ranker, calibrating_offset, shifted
from classifier.records import Example
from classifier.sources.archive import Archive, Sources
from classifier.sources.candidates import Gatherer
from classifier.sources.lexicon import Lexicon
from classifier.sources.neighbours import Index
from classifier.sources.texts import Origins, Texts
from classifier.sources.tfidf import Terms, Tokens
from ontology.hierarchy.occurrences import incidence

FOLDS = 3
ENOUGH_HELD_OUT = 5500
MOST_HELD_OUT = 10_000
SCORED_ONE_IN = 5
WITHOUT_ORIGIN = 0.1  # the ranker also learns from texts whose court and date are hidden, as a pasted one's are
REFIT_CAUTION = 0.22
SHORTEST_LIMIT = 3000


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
    columns = {label: column for column, label in enumerate(vocabulary)}
    example_ids = np.array([example.id for example in examples], np.int64)
    headers = [_header(example, columns) for example in examples]
    is_listed = np.isin(label_ids, list(listed))

    progress(Stage.READING)
    documents = [example.document for example in examples]
    tokens = Tokens.of([document.text for document in documents])
    terms, vectors = Terms.fit(tokens)
    lexicon = Lexicon.fit(Tokens.of(list(vocabulary.values()), marks=""), terms)
    texts = Texts(tokens, vectors, Origins.of(documents))

    progress(Stage.COMPARING)
    index = Index.fit(vectors)
    truth = incidence([[label for label, _ in header] for header in headers], columns.values())
    rejected = [
        [columns[label] for label in {*each.rejected} - {*each.labels} if label in columns] for each in examples
    ]
    archive = Archive.build(texts, truth, incidence(rejected, columns.values()), terms, index, lexicon)

    def fit_without(rows: Array) -> Gatherer:
        sources = Sources.fit(archive, ~np.isin(np.arange(len(examples)), rows), seed)
        # A label that only held-out headers have must stay unknown: that it exists would give it away.
        return Gatherer(sources, lexicon, texts.origins, is_listed | (sources.headers.sum(0) > 0))

    progress(Stage.LEARNING)
    # Equal texts have equal digests, so they are never on both sides of a split.
    digests = np.array(
        [zlib.crc32(words[words > 1].tobytes()) for words in map(tokens.row, range(len(tokens)))], np.int64
    )
    scored = digests % SCORED_ONE_IN == 0
    folds = _folds(digests, len(examples) if every_fold else ENOUGH_HELD_OUT)
    rows = np.concatenate([np.zeros(0, int), *folds])
    with one_blas_thread(), ThreadPoolExecutor(1) as aside:
        lessons = [lesson for fold in folds for lesson in _lessons(archive, fit_without(fold), fold, scored, seed)]
        progress(Stage.RANKING)
        # The ranker keeps one core busy, so the final sources are fitted meanwhile.
        final = aside.submit(fit_without, rows[:0])
        ranker = Ranker.fit(lessons, seed)
        ranked = in_threads(lambda lesson: ranker.rank(lesson.candidates, lesson.gatherer), lessons)
    nothing = np.zeros((0, FINALISTS), np.int32), np.zeros((0, FINALISTS), np.float32)
    labels, probabilities = map(np.concatenate, zip(nothing, *ranked, strict=True))

    taught = ~scored[rows]
    hits = submatrices(truth, rows[taught, None], labels[taught])[:, 0] > 0
    if ranker.networks:
        offset = calibrating_offset(probabilities[taught], hits)
        probabilities = shifted(probabilities, offset)
        # The final sources have seen more decisions, and sound surer by more than they are.
        ranker = replace(ranker, offset=offset - REFIT_CAUTION * len(folds[0]) / len(examples))
    style = Style.fit(headers, archive.label_words, best_cut(probabilities[taught], hits, truth[rows[taught]].nnz))
    held_out = HeldOut(
        example_ids[rows],
        label_ids[labels],
        probabilities,
        style.proposed(probabilities),
        digests[rows] * FOLDS >> 32,
        scored[rows],
    )
    longest = max(SHORTEST_LIMIT, int(1.5 * np.percentile([len(each.text) for each in documents] or [0], 99)))
    return Model(label_ids, example_ids, terms, index, final.result(), ranker, style, held_out, longest)


def _header(example: Example, columns: Mapping[int, int]) -> list[tuple[int, bool]]:
    qualifies = example.qualifies or [False] * len(example.labels)
    return [(columns[label], joined) for label, joined in zip(example.labels, qualifies, strict=True)]


def _folds(digests: Array, enough: int) -> list[Array]:
    """The rows to hold out in turn. They depend on the texts alone, so a growing site keeps them."""
    folds: list[Array] = []
    for number in range(FOLDS):
        rows = np.flatnonzero(digests * FOLDS >> 32 == number)
        if sum(map(len, folds)) < enough and len(rows):
            highest = np.sort(digests[rows])[:MOST_HELD_OUT][-1]
            folds.append(rows[digests[rows] <= highest])
    return folds


def _lessons(archive: Archive, gatherer: Gatherer, held_out: Array, scored: Array, seed: int) -> list[Lesson]:
    known = np.diff(gatherer.sources.headers.indptr) > 0
    shown = scored | (np.random.default_rng(seed).random(len(scored)) >= WITHOUT_ORIGIN)
    origins = archive.texts.origins
    texts = replace(archive.texts, origins=Origins(origins.courts * shown, origins.years * shown))

    def lesson(block: slice) -> Lesson:
        rows = held_out[block]
        near = archive.neighbours.select(rows)
        candidates = gatherer.gather(texts.select(rows), near.nearest(known[near.rows]))
        truth = submatrices(archive.headers, rows[:, None], candidates.labels)[:, 0] > 0
        return Lesson(gatherer, candidates, truth & candidates.filled, ~scored[rows])

    return in_threads(lesson, blocks(len(held_out), 128))
