"""Whether two ementas are nearly the same text, and the keys that find such a pair among many."""

from collections.abc import Sequence
from enum import IntEnum
from itertools import pairwise
from zlib import crc32

RUN_LENGTH = 5  # in words
RUNS_KEPT = RUN_LENGTH + 1  # a changed word spoils five runs at most
SHORT_TEXT = 16  # under this many words, a changed one can spoil nearly every run, so pairs are kept too
PAIRS_KEPT = 4

SHORTEST_NEAR = 6  # in fewer words, a changed one makes another text
SHORTEST_PART = 20  # pairs of adjacent words; fewer are found in other texts by chance
CHANGED_PAIRS = 0.2  # the share of adjacent pairs that may differ, which is about one word in ten
PAIRS_A_WORD = 2  # that one changed word spoils


class Resemblance(IntEnum):
    OTHER = 0
    PART = 1  # nearly all of one is in the other
    NEAR = 2
    EQUAL = 3  # but for case, accents, spacing and punctuation


def sketch(words: Sequence[str], runs: int = RUNS_KEPT) -> list[int]:
    """The smallest hashes of a text's runs of words. Texts that share many runs share some of these.

    The first key is of the whole text, so that a copy is told from the many that follow one template.
    """
    encoded = " ".join(words).encode().split()
    keys = [crc32(b" ".join(encoded))]
    keys += _smallest_hashes(encoded, RUN_LENGTH, runs)
    if len(words) < SHORT_TEXT:
        keys += _smallest_hashes(encoded, min(2, len(words)), PAIRS_KEPT)
    return keys


def _smallest_hashes(words: list[bytes], run_length: int, count: int) -> list[int]:
    shifted = [words[start:] for start in range(run_length)]
    runs = zip(*shifted, strict=False)
    hashes = set(map(crc32, map(b" ".join, runs)))
    return sorted(hashes)[:count]


def resemblance(one: Sequence[str], other: Sequence[str]) -> Resemblance:
    """Of two texts, as folded words."""
    if one == other:
        return Resemblance.EQUAL
    if min(len(one), len(other)) < SHORTEST_NEAR:
        return Resemblance.OTHER
    word_pairs = [set(pairwise(one)), set(pairwise(other))]
    smaller, larger = sorted(word_pairs, key=len)
    if len(larger - smaller) <= max(PAIRS_A_WORD, CHANGED_PAIRS * len(larger)):
        return Resemblance.NEAR
    if len(smaller) >= SHORTEST_PART and _mostly_in(smaller, larger):
        return Resemblance.PART
    return Resemblance.OTHER


def contains(whole: Sequence[str], part: Sequence[str]) -> bool:
    """Whether nearly all of a text, however short, is in another."""
    return _mostly_in(set(pairwise(part)), set(pairwise(whole)))


def _mostly_in(some: set[tuple[str, str]], others: set[tuple[str, str]]) -> bool:
    return bool(some) and len(some - others) <= CHANGED_PAIRS * len(some)


def shared_words(one: Sequence[str], other: Sequence[str]) -> float:
    """The share of the larger vocabulary that both texts have."""
    ours = set(one)
    theirs = set(other)
    return len(ours & theirs) / max(len(ours), len(theirs), 1)
