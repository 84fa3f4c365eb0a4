"""The experiment of Serras and Finger (2021): predict about 25 categories with a fine-tuned encoder."""

import hashlib
import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from itertools import product
from pathlib import Path
from statistics import fmean, stdev
from typing import TYPE_CHECKING, NamedTuple, Self

import numpy as np

from classifier.categories import categorise
from classifier.encoder.recipe import DEFAULT_ENCODER, PRESETS, Recipe
from classifier.metrics import baseline, measures
from classifier.papers.rows import BASELINE, ENGINE, Row
from classifier.records import Example
from classifier.training import train
from ontology.arrays import Array
from ontology.hierarchy.adjustment import adjust
from ontology.hierarchy.concepts import WordLists
from ontology.hierarchy.occurrences import Occurrences, incidence
from ontology.hierarchy.parameters import Parameters
from ontology.text.folding import fold

if TYPE_CHECKING:
    from classifier.encoder.fitting import History

SETTINGS = ("dataset", "system", "learning_rate", "length", "threshold")
MEASURES = tuple(measures(np.ones((1, 1), bool), np.ones((1, 1), bool)))  # their names
TRAINING_PERCENT = 72
VALIDATION_PERCENT = 8


class TooSmallError(ValueError):
    """A part of the split has no decision with a category."""


@dataclass(frozen=True)
class Grid:
    datasets: Sequence[str] = ("dataset-2",)
    encoders: Sequence[str] = (DEFAULT_ENCODER,)
    learning_rates: Sequence[float] = (1e-4,)
    lengths: Sequence[int] = (131,)
    thresholds: Sequence[float] = (0.25, 0.5, 0.75)
    epochs: int = 10
    seeds: int = 1
    grouping_threshold: int | None = None

    @property
    def trainings(self) -> int:
        return self.seeds * len(self.datasets) * len(self.encoders) * len(self.learning_rates) * len(self.lengths)


PAPER_GRID = Grid(
    datasets=("dataset-1", "dataset-2"),
    encoders=tuple(PRESETS),
    learning_rates=(2e-5, 4e-5, 5e-5, 1e-4, 5e-4, 1e-3, 5e-3, 1e-2),
    lengths=(52, 68, 131, 200),
)


class Split(NamedTuple):
    training: list[Example]
    validation: list[Example]
    test: list[Example]


def split(examples: Sequence[Example], seed: int) -> Split:
    """At 72, 8 and 20 percent. Equal texts fall together."""
    parts = Split([], [], [])
    for example in examples:
        digest = hashlib.sha256(f"{seed} {fold(example.document.text)}".encode()).digest()
        percentile = int.from_bytes(digest[:4]) % 100
        if percentile < TRAINING_PERCENT:
            parts.training.append(example)
        elif percentile < TRAINING_PERCENT + VALIDATION_PERCENT:
            parts.validation.append(example)
        else:
            parts.test.append(example)
    return parts


@dataclass(frozen=True)
class Part:
    examples: list[Example]
    truth: Array  # (examples, categories)

    @property
    def texts(self) -> list[str]:
        return [example.document.text for example in self.examples]


@dataclass(frozen=True)
class Dataset:
    training: Part
    validation: Part
    test: Part
    category_columns: dict[int, list[int]]  # by label

    @classmethod
    def make(
        cls, examples: Sequence[Example], labels: Mapping[int, str], parameters: Parameters, lists: WordLists
    ) -> Self:
        """The hierarchy comes from the training part alone. Decisions in no category are left out."""
        parts = split(examples, parameters.seed)
        occurrences = Occurrences.count([example.labels for example in parts.training], labels, lists)
        tree = adjust(occurrences, lists, parameters).tree
        column_of = {category_id: column for column, category_id in enumerate(tree.categories)}
        columns = {label: [column_of[found] for found in tree.place(text)] for label, text in labels.items()}

        def categorised(part: list[Example]) -> Part:
            kept = [example for example in part if any(columns[label] for label in example.labels)]
            if not kept:
                raise TooSmallError
            rows = [[column for label in example.labels for column in columns[label]] for example in kept]
            return Part(kept, truth=incidence(rows, column_of.values()).toarray() > 0)

        return cls(categorised(parts.training), categorised(parts.validation), categorised(parts.test), columns)


def run(
    examples: Sequence[Example],
    labels: Mapping[int, str],
    grid: Grid,
    lists: WordLists,
    done: Sequence[Row] = (),
    checkpoint: Path | None = None,
    report: Callable[[int, "History"], None] = lambda number, history: None,
) -> Iterator[list[Row]]:
    """The test scores of one system at a time. Those in `done`, from an interrupted run, are not repeated.

    `report` is given each training's number, from zero, and its history so far.
    """
    finished = {(row["seed"], row["dataset"], row["system"], row["learning_rate"], row["length"]) for row in done}
    number = 0
    for seed, variant in product(range(grid.seeds), grid.datasets):
        parameters = Parameters(variant, grouping_threshold=grid.grouping_threshold, seed=seed)
        data = Dataset.make(examples, labels, parameters, lists)
        about_dataset = {
            "seed": seed,
            "dataset": variant,
            "categories": data.training.truth.shape[1],
            "train": len(data.training.examples),
            "test": len(data.test.examples),
        }
        for encoder, rate, length in product(grid.encoders, grid.learning_rates, grid.lengths):
            if (seed, variant, encoder, rate, length) not in finished:
                recipe = Recipe(encoder, rate, length, grid.epochs, thresholds=tuple(grid.thresholds), seed=seed)
                rows = _fine_tuned_rows(data, recipe, checkpoint, partial(report, number))
                yield [about_dataset | row for row in rows]
            number += 1
        if (seed, variant, ENGINE, None, None) not in finished:
            yield [about_dataset | row for row in _baseline_and_engine_rows(data, labels, seed)]


def _fine_tuned_rows(
    data: Dataset, recipe: Recipe, checkpoint: Path | None, report: Callable[["History"], None]
) -> list[Row]:
    """For each threshold, the test scores of the epoch that was best on validation."""
    from classifier.encoder.fitting import DivergedError, FineTuning, above

    started = time.monotonic()
    tuning = FineTuning(recipe, data.training.texts, data.training.truth, checkpoint)
    # The grid's highest rates may diverge, which is a result: the best epoch so far stands.
    with suppress(DivergedError):
        tuning.run(data.validation.texts, data.validation.truth, report)
    history = tuning.history
    tokens = tuning.network.tokenise(data.test.texts)
    seconds = round(time.monotonic() - started, 1)

    # Epochs count from one. A training that finished none predicts nothing.
    log_odds_by_epoch = {0: np.full(data.test.truth.shape, -np.inf)}
    rows = []
    for place, threshold in enumerate(recipe.thresholds):
        epoch = history.best_epoch(place) + 1 if history.validation else 0
        if epoch not in log_odds_by_epoch:
            log_odds_by_epoch[epoch] = tuning.best_network(place).log_odds(tokens)
        about_training = {
            "system": recipe.encoder,
            "learning_rate": recipe.learning_rate,
            "length": recipe.length,
            "threshold": threshold,
            "epoch": epoch,
            "validation_f1": history.validation[epoch - 1][place] if epoch else 0.0,
            "seconds": seconds,
        }
        predicted = above(log_odds_by_epoch[epoch], threshold)
        rows.append(about_training | measures(data.test.truth, predicted))
    return rows


def _baseline_and_engine_rows(data: Dataset, labels: Mapping[int, str], seed: int) -> list[Row]:
    documents = [example.document for example in data.test.examples]
    model = train(data.training.examples, labels, seed=seed)
    predictions = {
        BASELINE: baseline(data.training.truth, len(documents)),
        ENGINE: categorise(model, data.category_columns, data.training.truth, documents),
    }
    blanks = dict.fromkeys(("learning_rate", "length", "threshold", "epoch", "validation_f1", "seconds"))
    return [
        {"system": system} | blanks | measures(data.test.truth, predicted) for system, predicted in predictions.items()
    ]


class Tables(NamedTuple):
    by_encoder: list[Row]  # each encoder's best setting on each dataset
    by_system: list[Row]  # on each dataset, the best of those beside the baseline and the engine


def tables(rows: Sequence[Row]) -> Tables:
    """The paper's two. Scores are means over the seeds, and "best" is always on validation."""
    means = _means_over_seeds(rows)
    untuned = [row for row in means if row["system"] in (BASELINE, ENGINE)]
    tuned = [row for row in means if row["system"] not in (BASELINE, ENGINE)]
    # The best comes last, and so is the one that stays under each key.
    tuned.sort(key=lambda row: row["validation_f1"])
    best_by_encoder = {(row["dataset"], row["system"]): row for row in tuned}
    best_by_dataset = {row["dataset"]: row for row in tuned}
    return Tables(
        by_encoder=[best_by_encoder[key] for key in sorted(best_by_encoder)],
        by_system=sorted([*untuned, *best_by_dataset.values()], key=lambda row: row["dataset"]),
    )


def _means_over_seeds(rows: Sequence[Row]) -> list[Row]:
    by_settings = defaultdict(list)
    for row in rows:
        by_settings[tuple(row[name] for name in SETTINGS)].append(row)
    means = []
    for settings, repeats in by_settings.items():
        mean: Row = dict(zip(SETTINGS, settings, strict=True))
        for name in ("validation_f1", *MEASURES):
            mean[name] = fmean(row[name] or 0 for row in repeats)
        mean["seeds"] = len(repeats)
        mean["f1_micro_deviation"] = stdev(row["f1_micro"] for row in repeats) if len(repeats) > 1 else None
        means.append(mean)
    return means
