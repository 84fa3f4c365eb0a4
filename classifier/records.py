"""The plain data that goes into the engine and comes out of it. Labels are the caller's integer ids."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import date
from typing import TypeAlias

# Plain pairs, because there are dozens a document: named tuples make bulk suggestion several percent slower.
Scored: TypeAlias = tuple[int, float]  # a label or a category, and its probability
Placed: TypeAlias = tuple[int, bool]  # a label in a header, and whether it qualifies the one before


@dataclass(frozen=True, slots=True)
class Document:
    text: str
    court: str = ""
    day: date | None = None


@dataclass(frozen=True, slots=True)
class Example:
    """An approved decision. `qualifies[i]` says that `labels[i]` is joined to the label before it."""

    id: int
    document: Document
    labels: Sequence[int]
    qualifies: Sequence[bool] = ()
    rejected: Collection[int] = ()


@dataclass(frozen=True, slots=True)
class Verdicts:
    """What an editor has said so far about one decision."""

    accepted: Collection[int] = ()
    rejected: Collection[int] = ()


@dataclass(frozen=True, slots=True)
class Prediction:
    """Labels with their probabilities, best first, and the proposed header in its order."""

    ranked: list[Scored]
    header: list[Placed]


@dataclass(frozen=True, slots=True)
class Evidence:
    """Why a label was suggested: offsets into the text, and the ids of similar examples that have it."""

    passages: list[tuple[int, int]]
    examples: list[int]
