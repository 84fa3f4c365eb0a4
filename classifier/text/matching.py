"""How each candidate label's words stand in a text: as a phrase, close together, or scattered."""

from enum import IntEnum, auto
from typing import NamedTuple

import numpy as np

from classifier.matrices import kernel
from classifier.text.tokens import PAUSE, PREFIX_SHIFT, Tokens
from ontology.arrays import Array

NEARBY = 3  # how many other words may stand among a label's


class Match(IntEnum):
    """What is measured, and its place in the array that the compiled loops fill."""

    PHRASES = 0  # times that its stems occur in a row
    VERBATIM = auto()  # of those, in the very same forms
    FREE = auto()  # of those, not within a longer candidate's phrase
    ALONE = auto()  # how many ends of a phrase touch punctuation
    RAREST = auto()  # occurrences of its least frequent word
    FIRST_WORD = auto()  # whether its first word occurs
    LAST_WORD = auto()
    FORMS = auto()  # the share of its words that occur in the same form
    PREFIXES = auto()  # the share whose first letters occur
    TOGETHER = auto()  # the largest share that stands close together
    EARLY = auto()  # how early that first happens
    LATE = auto()  # and how late it last does


MATCH_NAMES = tuple(measure.name.lower() for measure in Match)


class _Words(NamedTuple):
    """`Tokens` as the compiled loops take them."""

    codes: Array
    stems: Array
    starts: Array


def matches(texts: Tokens, labels: Tokens, candidates: Array) -> dict[str, Array]:
    """Each of MATCH_NAMES as (texts, slots), for `candidates`, which are rows of `labels`."""
    text_words = _Words(texts.codes, texts.stem_codes, texts.starts)
    label_words = _Words(labels.codes, labels.stem_codes, labels.starts)
    out = np.zeros((*candidates.shape, len(Match)), np.float32)
    longest_phrase = np.zeros(len(texts.codes), np.int64)
    _find_words(text_words, label_words, candidates, out)
    _find_phrases(text_words, label_words, candidates, longest_phrase, out)
    return dict(zip(MATCH_NAMES, out.transpose(2, 0, 1), strict=True))


@kernel
def _find_words(text: _Words, labels: _Words, candidates: Array, out: Array) -> None:
    codes, stems, starts = text
    label_codes, label_stems, label_starts = labels
    for row in range(len(candidates)):
        first = np.uint64(starts[row])
        last = np.uint64(starts[row + 1])
        for slot in range(candidates.shape[1]):
            begin = label_starts[candidates[row, slot]]
            end = label_starts[candidates[row, slot] + 1]
            found = out[row, slot]
            size = end - begin
            for word in range(begin, end):
                same_stem = 0
                same_form = 0
                same_prefix = 0
                wanted = label_codes[word]
                wanted_stem = label_stems[word]
                for at in range(first, last):
                    same_stem += stems[at] == wanted_stem
                    same_form += codes[at] == wanted
                    same_prefix += codes[at] >> PREFIX_SHIFT == wanted >> PREFIX_SHIFT
                found[Match.RAREST] = same_stem if word == begin else min(found[Match.RAREST], same_stem)
                found[Match.FIRST_WORD] += word == begin and same_stem > 0
                found[Match.LAST_WORD] = same_stem > 0
                found[Match.FORMS] += (same_form > 0) / size
                found[Match.PREFIXES] += (same_prefix > 0) / size
                if not same_stem:
                    continue
                # Around each occurrence of this word, count how many of the label's words there are.
                for at in range(starts[row], starts[row + 1]):
                    if stems[at] == wanted_stem:
                        window_start = max(starts[row], at - size - NEARBY)
                        window_end = min(starts[row + 1], at + size + NEARBY + 1)
                        near = 0
                        for other in range(begin, end):
                            for there in range(window_start, window_end):
                                if stems[there] == label_stems[other]:
                                    near += 1
                                    break
                        share = np.float32(near / size)
                        place = (at - first) / (last - first)
                        if share > found[Match.TOGETHER]:
                            found[Match.TOGETHER] = share
                            found[Match.EARLY] = 1 - place
                            found[Match.LATE] = place
                        elif share == found[Match.TOGETHER]:
                            found[Match.LATE] = max(found[Match.LATE], place)


@kernel
def _find_phrases(text: _Words, labels: _Words, candidates: Array, longest: Array, out: Array) -> None:
    """The first sweep notes the longest phrase over each word, and the second describes the phrases."""
    codes, stems, starts = text
    label_codes, label_stems, label_starts = labels
    for sweep in range(2):
        for row in range(len(candidates)):
            for slot in range(candidates.shape[1]):
                begin = label_starts[candidates[row, slot]]
                found = out[row, slot]
                size = label_starts[candidates[row, slot] + 1] - begin
                if not found[Match.RAREST]:
                    continue  # one of its words is missing
                for at in range(starts[row], starts[row + 1] - size + 1):
                    same = 0
                    verbatim = 0
                    while same < size and stems[at + same] == label_stems[begin + same]:
                        verbatim += codes[at + same] == label_codes[begin + same]
                        same += 1
                    if same == size and sweep == 0:
                        for there in range(at, at + size):
                            longest[there] = max(longest[there], size)
                    elif same == size:
                        found[Match.PHRASES] += 1
                        found[Match.VERBATIM] += verbatim == size
                        found[Match.FREE] += longest[at] == size
                        opens = at == starts[row] or stems[at - 1] == PAUSE
                        closes = at + size == starts[row + 1] or stems[at + size] == PAUSE
                        found[Match.ALONE] = max(found[Match.ALONE], opens + closes)
