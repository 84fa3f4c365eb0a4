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


def document(row: Row) -> Document:
    return Document(
        row["ementa"], row.get("tribunal") or "", date.fromisoformat(row["data"]) if row.get("data") else None
    )


@dataclass(frozen=True)
class Corpus:
    train: list[Row]
    test: list[Row]
    ids: dict[str, int]  # of the training part's labels, by key
    labels: dict[int, str]

    @classmethod
    def read(cls, folder: Path) -> "Corpus":
        return cls.of(*(list(records(folder / f"{part}.jsonl.gz")) for part in ("train", "test")))

    @classmethod
    def of(cls, train: list[Row], test: list[Row]) -> "Corpus":
        spelled = {label_key(label): label for row in train for label in row["verbetes"]}
        return cls(train, test, {key: number for number, key in enumerate(spelled)}, dict(enumerate(spelled.values())))

    def header(self, row: Row) -> list[int]:
        """A label that training never saw gets an id that no model can suggest."""
        return [self.ids.get(label_key(label), -1 - place) for place, label in enumerate(row["verbetes"])]

    def examples(self, rows: Iterable[Row]) -> list[Example]:
        return [
            Example(number, document(row), self.header(row), row.get("qualifies", ()))
            for number, row in enumerate(rows)
        ]


def enlarged(rows: Sequence[Row], size: int, novelty: float = 0.018) -> Iterable[Row]:
    """A synthetic archive for timing alone. Each decision is half of one and half of another, and a share of the labels are new."""
    chance = random.Random(0)
    for number in range(size):
        first, second = chance.sample(rows, 2)
        opening = first["ementa"].split()
        ending = second["ementa"].split()
        labels = (
            first["verbetes"][: (len(first["verbetes"]) + 1) // 2] + second["verbetes"][len(second["verbetes"]) // 2 :]
        )
        yield first | {
            "id": f"synthetic-{number}",
            "ementa": " ".join(opening[: len(opening) // 2] + ending[len(ending) // 2 :]),
            "verbetes": [f"{label} {chance.randrange(60)}" if chance.random() < novelty else label for label in labels],
        }


def write(path: Path, rows: Iterable[Row]) -> Path:
    with gzip.open(path, "wt", 1, encoding="utf-8") as out:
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
    rounded = {
        key: round(float(value), 4) if isinstance(value, float) or hasattr(value, "dtype") else value
        for key, value in figures.items()
    }  # type: ignore[arg-type]
    print(json.dumps({"measure": name} | rounded, ensure_ascii=False), flush=True)
