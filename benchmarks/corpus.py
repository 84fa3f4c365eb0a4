"""A corpus folder as the benchmarks use it: `train.jsonl.gz` and `test.jsonl.gz`, one decision a line."""

import gzip
import json
import math
import random
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import Any

from benchmarks.score import records
from classifier.records import Document, Example
from ontology.text.folding import label_key

Row = dict[str, Any]
VARIANTS_OF_A_LABEL = 60  # that `enlarged` makes, by adding a number to it


def document(row: Row) -> Document:
    day = date.fromisoformat(row["data"]) if row.get("data") else None
    return Document(row["ementa"], row.get("tribunal") or "", day)


@dataclass(frozen=True)
class Corpus:
    train: list[Row]
    test: list[Row]
    ids: dict[str, int]  # of the training part's labels, by key
    labels: dict[int, str]  # by id

    @classmethod
    def read(cls, folder: Path) -> "Corpus":
        train = list(records(folder / "train.jsonl.gz"))
        test = list(records(folder / "test.jsonl.gz"))
        return cls.of(train, test)

    @classmethod
    def of(cls, train: list[Row], test: list[Row]) -> "Corpus":
        spellings = {label_key(label): label for row in train for label in row["verbetes"]}
        ids = {key: number for number, key in enumerate(spellings)}
        return cls(train, test, ids, labels=dict(enumerate(spellings.values())))

    def header(self, row: Row) -> list[int]:
        """A label that training never saw gets an id that no model can suggest."""
        return [self.ids.get(label_key(label), -1 - place) for place, label in enumerate(row["verbetes"])]

    def examples(self, rows: Iterable[Row]) -> list[Example]:
        return [
            Example(number, document(row), self.header(row), row.get("qualifies", ()))
            for number, row in enumerate(rows)
        ]


def enlarged(rows: Sequence[Row], size: int, novelty: float = 0.018) -> Iterable[Row]:
    """A synthetic archive for timing alone. Each decision is the first half of one and the second half of another.

    `novelty` is the share of the labels that are new.
    """
    chance = random.Random(0)

    def perhaps_new(label: str) -> str:
        return f"{label} {chance.randrange(VARIANTS_OF_A_LABEL)}" if chance.random() < novelty else label

    for number in range(size):
        first, second = chance.sample(rows, 2)
        first_words = first["ementa"].split()
        second_words = second["ementa"].split()
        words = first_words[: len(first_words) // 2] + second_words[len(second_words) // 2 :]
        first_labels = first["verbetes"][: math.ceil(len(first["verbetes"]) / 2)]
        second_labels = second["verbetes"][len(second["verbetes"]) // 2 :]
        labels = [perhaps_new(label) for label in first_labels + second_labels]
        yield first | {"id": f"synthetic-{number}", "ementa": " ".join(words), "verbetes": labels}


def without_headers(rows: Iterable[Row]) -> list[Row]:
    """So that they await review once imported."""
    return [{name: value for name, value in row.items() if name != "verbetes"} for row in rows]


def write(path: Path, rows: Iterable[Row]) -> Path:
    with gzip.open(path, "wt", compresslevel=1, encoding="utf-8") as out:
        out.writelines(json.dumps(row) + "\n" for row in rows)
    return path


def seconds(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def percentiles(times: Sequence[float]) -> dict[str, float]:
    ordered = sorted(times)
    return {
        "median_ms": round(1000 * ordered[len(ordered) // 2], 1),
        "p95_ms": round(1000 * ordered[math.ceil(0.95 * len(ordered)) - 1], 1),
    }


def report(name: str, **figures: object) -> None:
    rounded = {key: _rounded(value) for key, value in figures.items()}
    print(json.dumps({"measure": name} | rounded, ensure_ascii=False), flush=True)


def _rounded(figure: Any) -> Any:
    is_numpy_number = hasattr(figure, "dtype")
    return round(float(figure), 4) if isinstance(figure, float) or is_numpy_number else figure
