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
from typing import TYPE_CHECKING, Any

import numpy as np

from classifier.categories import categorise
from classifier.encoder.recipe import DEFAULT_ENCODER, PRESETS, Recipe
from classifier.matrices import Array
from classifier.metrics import baseline, measures
from classifier.records import Example
from classifier.training import train
from ontology.hierarchy.adjustment import adjust
from ontology.hierarchy.concepts import WordLists
from ontology.hierarchy.occurrences import Occurrences, incidence
from ontology.hierarchy.parameters import Parameters
from ontology.text.folding import fold

if TYPE_CHECKING:
    from classifier.encoder.fitting import History

PAPER_GRID: dict[str, Any] = {
    "datasets": ("dataset-1", "dataset-2"),
    "encoders": tuple(PRESETS),
    "learning_rates": (2e-5, 4e-5, 5e-5, 1e-4, 5e-4, 1e-3, 5e-3, 1e-2),
    "lengths": (52, 68, 131, 200),
}
BASELINE = "baseline"
ENGINE = "engine"
SETTINGS = ("dataset", "system", "learning_rate", "length", "threshold")
MEASURES = tuple(measures(np.ones((1, 1), bool), np.ones((1, 1), bool)))
Row = dict[str, Any]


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


def split(examples: Sequence[Example], seed: int) -> list[list[Example]]:
    """Training, validation and test, at 72, 8 and 20 percent. Equal texts fall together."""
    parts: list[list[Example]] = [[], [], []]
    for example in examples:
        place = int.from_bytes(hashlib.sha256(f"{seed} {fold(example.document.text)}".encode()).digest()[:4]) % 100
        parts[(place >= 72) + (place >= 80)].append(example)
    return parts


@dataclass(frozen=True)
class Dataset:
    parts: list[list[Example]]
    truths: list[Array]
    leads: dict[int, list[int]]

    @classmethod
    def make(
        cls, examples: Sequence[Example], labels: Mapping[int, str], parameters: Parameters, lists: WordLists
    ) -> "Dataset":
        """The hierarchy comes from the training part alone. Decisions in no category are left out."""
        parts = split(examples, parameters.seed)
        tree = adjust(Occurrences.count([each.labels for each in parts[0]], labels, lists), lists, parameters).tree
        leads = {
            label: [list(tree.categories).index(each) for each in tree.place(text)] for label, text in labels.items()
        }
        parts = [[each for each in part if any(leads[label] for label in each.labels)] for part in parts]
        if not all(parts):
            raise TooSmallError
        columns = range(len(tree.categories))
        truths = [
            incidence(
                [[each for label in example.labels for each in leads[label]] for example in part], columns
            ).toarray()
            > 0
            for part in parts
        ]
        return cls(parts, truths, leads)

    def texts(self, part: int) -> list[str]:
        return [each.document.text for each in self.parts[part]]


def run(
    examples: Sequence[Example],
    labels: Mapping[int, str],
    grid: Grid,
    lists: WordLists,
    done: Sequence[Row] = (),
    checkpoint: Path | None = None,
    report: Callable[[int, "History"], None] = lambda number, history: None,
) -> Iterator[list[Row]]:
    """The test scores of one system at a time. Those in `done`, from an interrupted run, are not repeated."""
    finished = {tuple(row[key] for key in ("seed", *SETTINGS[:4])) for row in done}
    number = 0
    for seed, name in product(range(grid.seeds), grid.datasets):
        data = Dataset.make(
            examples, labels, Parameters(name, grouping_threshold=grid.grouping_threshold, seed=seed), lists
        )
        common = {
            "seed": seed,
            "dataset": name,
            "categories": data.truths[0].shape[1],
            "train": len(data.parts[0]),
            "test": len(data.parts[2]),
        }
        for encoder, rate, length in product(grid.encoders, grid.learning_rates, grid.lengths):
            if (seed, name, encoder, rate, length) not in finished:
                recipe = Recipe(encoder, rate, length, grid.epochs, thresholds=tuple(grid.thresholds), seed=seed)
                rows = _fine_tune(data, recipe, checkpoint, partial(report, number))
                yield [common | {"system": encoder, "learning_rate": rate, "length": length} | row for row in rows]
            number += 1
        if (seed, name, ENGINE, None, None) not in finished:
            tested = [each.document for each in data.parts[2]]
            predictions = {
                BASELINE: baseline(data.truths[0], len(tested)),
                ENGINE: categorise(train(data.parts[0], labels, seed=seed), data.leads, data.truths[0], tested),
            }
            blank = dict.fromkeys((*SETTINGS[2:], "epoch", "validation_f1", "seconds"))
            yield [
                common | {"system": system} | blank | measures(data.truths[2], each)
                for system, each in predictions.items()
            ]


def _fine_tune(
    data: Dataset, recipe: Recipe, checkpoint: Path | None, report: Callable[["History"], None]
) -> list[Row]:
    from classifier.encoder.fitting import DivergedError, FineTuning, above

    started = time.monotonic()
    tuning = FineTuning(recipe, data.texts(0), data.truths[0], checkpoint)
    # The grid's highest rates may diverge, which is a result: its best epoch so far stands, or else it predicts nothing.
    with suppress(DivergedError):
        tuning.run(data.texts(1), data.truths[1], report)
    history = tuning.history
    tokens = tuning.network.tokenise(data.texts(2))
    seconds = round(time.monotonic() - started, 1)
    rows = []
    by_epoch = {-1: np.full(data.truths[2].shape, -np.inf)}
    for place, threshold in enumerate(recipe.thresholds):
        epoch = history.best_epoch(place) if history.validation else -1
        if epoch not in by_epoch:
            by_epoch[epoch] = tuning.best_network(place).log_odds(tokens)
        validation = history.validation[epoch][place] if history.validation else 0.0
        found = {"threshold": threshold, "epoch": epoch + 1, "validation_f1": validation, "seconds": seconds}
        rows.append(found | measures(data.truths[2], above(by_epoch[epoch], threshold)))
    return rows


def tables(rows: Sequence[Row]) -> tuple[list[Row], list[Row]]:
    """The paper's two: each encoder's best setting on each dataset, and the best of all beside the other systems.

    Scores are means over the seeds, and "best" is always on validation.
    """
    groups = defaultdict(list)
    for row in rows:
        groups[tuple(row[key] for key in SETTINGS)].append(row)
    means: list[Row] = [
        dict(zip(SETTINGS, settings, strict=True))
        | {key: fmean(row[key] or 0 for row in group) for key in ("validation_f1", *MEASURES)}
        | {
            "seeds": len(group),
            "f1_micro_deviation": stdev(row["f1_micro"] for row in group) if len(group) > 1 else None,
        }
        for settings, group in groups.items()
    ]
    tuned = sorted(
        (row for row in means if row["system"] not in (BASELINE, ENGINE)), key=lambda row: row["validation_f1"]
    )
    by_encoder = {(row["dataset"], row["system"]): row for row in tuned}
    second = [
        *(row for row in means if row["system"] in (BASELINE, ENGINE)),
        *{row["dataset"]: row for row in tuned}.values(),
    ]
    return [by_encoder[key] for key in sorted(by_encoder)], sorted(second, key=lambda row: row["dataset"])
