"""The settings of an ontological adjustment, and how those that were left open are settled."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

PAPER_DECISIONS = 24_000  # the size of the paper's archive
PAPER_CATEGORIES = 25
SMALL_ARCHIVE = 2000  # decisions
ROOTS_A_CATEGORY = 2.5  # the least, on average, that an automatic grouping threshold leaves


class Method(StrEnum):
    WARD = "ward"  # Ward's agglomeration of the vectors' directions
    SPHERICAL = "spherical"  # K-means on the directions
    PAPER = "paper"  # K-means on the vectors as they are


class Variant(StrEnum):
    STANDARD = "standard"
    DATASET_1 = "dataset-1"
    DATASET_2 = "dataset-2"


@dataclass(frozen=True)
class Parameters:
    """What was asked for. What is None follows from the variant and the archive's size."""

    variant: str = Variant.STANDARD.value
    method: str | None = None
    categories: int | None = None
    min_occurrences: int | None = None  # decisions, for a stem to be a concept
    grouping_threshold: int | None = None  # decisions, for a root to be clustered
    keep_others: bool | None = None  # whether the rarer roots make a category, "Outros"
    parent_share: float = 0.5  # a parent must be in more than this share of its child's decisions
    parent_lift: float | None = None  # how many times likelier the parent must be with the child than at large
    dimensions: int | None = None
    restarts: int = 100
    seed: int = 0


@dataclass(frozen=True)
class SettledParameters:
    """`Parameters` with nothing left open."""

    variant: str
    method: Method
    categories: int
    min_occurrences: int
    grouping_threshold: int
    keep_others: bool
    parent_share: float
    parent_lift: float
    dimensions: int
    restarts: int
    seed: int


@dataclass(frozen=True)
class _Defaults:
    method: Method
    dimensions: int
    parent_lift: float
    keep_others: bool
    grouping_threshold: int  # for an archive of the paper's size


_DEFAULTS: dict[str, _Defaults] = {
    Variant.STANDARD: _Defaults(Method.WARD, dimensions=25, parent_lift=3.0, keep_others=False, grouping_threshold=70),
    Variant.DATASET_1: _Defaults(Method.PAPER, dimensions=50, parent_lift=0.0, keep_others=True, grouping_threshold=70),
    Variant.DATASET_2: _Defaults(
        Method.PAPER, dimensions=50, parent_lift=0.0, keep_others=False, grouping_threshold=1000
    ),
}


def min_occurrences(asked: Parameters, decisions: int) -> int:
    if asked.min_occurrences:
        return asked.min_occurrences
    if decisions < SMALL_ARCHIVE:
        return 2
    return max(5, decisions // 10_000)


def parent_lift(asked: Parameters) -> float:
    return _DEFAULTS[asked.variant].parent_lift if asked.parent_lift is None else asked.parent_lift


def settle(asked: Parameters, decisions: int, root_counts: Sequence[int]) -> SettledParameters:
    """`root_counts` has each root's number of decisions, commonest first.

    Finding the roots takes `min_occurrences` and `parent_lift`, which is why those two can be asked for apart.
    """
    defaults = _DEFAULTS[asked.variant]
    categories = asked.categories or _automatic_categories(decisions, len(root_counts))
    return SettledParameters(
        variant=asked.variant,
        method=Method(asked.method or defaults.method),
        categories=categories,
        min_occurrences=min_occurrences(asked, decisions),
        grouping_threshold=asked.grouping_threshold or _automatic_threshold(asked, decisions, root_counts, categories),
        keep_others=defaults.keep_others if asked.keep_others is None else asked.keep_others,
        parent_share=asked.parent_share,
        parent_lift=parent_lift(asked),
        dimensions=asked.dimensions or defaults.dimensions,
        restarts=asked.restarts,
        seed=asked.seed,
    )


def _automatic_categories(decisions: int, roots: int) -> int:
    """As many as in the paper, or fewer for a small archive."""
    for_its_size = round(decisions**0.5 / 1.5)
    return max(2, min(PAPER_CATEGORIES, for_its_size, roots // 2))


def _automatic_threshold(asked: Parameters, decisions: int, root_counts: Sequence[int], categories: int) -> int:
    """The variant's, in proportion to the archive, but low enough to leave roots for all the categories."""
    scaled = round(_DEFAULTS[asked.variant].grouping_threshold * decisions / PAPER_DECISIONS)
    needed_roots = root_counts[: int(ROOTS_A_CATEGORY * categories)]
    rarest_needed = min(needed_roots, default=1)
    return max(min_occurrences(asked, decisions), min(scaled, rarest_needed))
