"""A label's own words, looked for in the text. It needs no training, so it also serves brand-new labels."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from classifier.matrices import Array, Sparse, kernel, product, sparse
from classifier.sources.tfidf import PAUSE, Terms, Tokens, count

WHOLE = 0.999
NEARBY = 3  # how many other words may stand among a label's

MATCH_FEATURES = (
    "phrases",  # times that its stems occur in a row
    "verbatim",  # of those, in the very same forms
    "free",  # of those, not within a longer candidate's phrase
    "alone",  # how many ends of a phrase touch punctuation
    "rarest",  # occurrences of its least frequent word
    "first_word",
    "last_word",
    "forms",  # the share of its words that occur in the same form
    "prefixes",  # the share whose first letters occur
    "together",  # the largest share that stands close together
    "early",  # how early that first happens
    "late",  # and how late it last does
)
PHRASES, VERBATIM, FREE, ALONE, RAREST, FIRST_WORD, LAST_WORD, FORMS, PREFIXES, TOGETHER, EARLY, LATE = range(12)


@kernel
def _find_words(
    text: tuple[Array, Array, Array], labels: tuple[Array, Array, Array], candidates: Array, out: Array
) -> None:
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
                same_stem = same_form = same_prefix = 0
                wanted = label_codes[word]
                wanted_stem = label_stems[word]
                for at in range(first, last):
                    same_stem += stems[at] == wanted_stem
                    same_form += codes[at] == wanted
                    same_prefix += codes[at] >> 48 == wanted >> 48
                found[RAREST] = same_stem if word == begin else min(found[RAREST], same_stem)
                found[FIRST_WORD] += word == begin and same_stem > 0
                found[LAST_WORD] = same_stem > 0
                found[FORMS] += (same_form > 0) / size
                found[PREFIXES] += (same_prefix > 0) / size
                for at in range(starts[row], starts[row + 1] if same_stem else 0):
                    if stems[at] == wanted_stem:
                        near = 0
                        for other in range(begin, end):
                            for there in range(
                                max(starts[row], at - size - NEARBY), min(starts[row + 1], at + size + NEARBY + 1)
                            ):
                                if stems[there] == label_stems[other]:
                                    near += 1
                                    break
                        share = np.float32(near / size)
                        place = (at - first) / (last - first)
                        if share > found[TOGETHER]:
                            found[TOGETHER] = share
                            found[EARLY] = 1 - place
                            found[LATE] = place
                        elif share == found[TOGETHER]:
                            found[LATE] = max(found[LATE], place)


@kernel
def _find_phrases(
    text: tuple[Array, Array, Array], labels: tuple[Array, Array, Array], candidates: Array, longest: Array, out: Array
) -> None:
    """The first sweep notes the longest phrase over each word, and the second describes the phrases."""
    codes, stems, starts = text
    label_codes, label_stems, label_starts = labels
    for sweep in range(2):
        for row in range(len(candidates)):
            for slot in range(candidates.shape[1]):
                begin = label_starts[candidates[row, slot]]
                found = out[row, slot]
                size = label_starts[candidates[row, slot] + 1] - begin
                for at in range(starts[row], starts[row + 1] - size + 1 if found[RAREST] else 0):
                    same = verbatim = 0
                    while same < size and stems[at + same] == label_stems[begin + same]:
                        verbatim += codes[at + same] == label_codes[begin + same]
                        same += 1
                    if same == size and sweep == 0:
                        for there in range(at, at + size):
                            longest[there] = max(longest[there], size)
                    elif same == size:
                        found[PHRASES] += 1
                        found[VERBATIM] += verbatim == size
                        found[FREE] += longest[at] == size
                        opens = at == starts[row] or stems[at - 1] == PAUSE
                        closes = at + size == starts[row + 1] or stems[at + size] == PAUSE
                        found[ALONE] = max(found[ALONE], opens + closes)


def _shares(rows: Array, keys: Array, weights: Array, labels: int) -> tuple[Array, Sparse]:
    """The distinct keys and (keys, labels): the share of each label's weight that each key carries."""
    known, columns = np.unique(keys, return_inverse=True)
    return known, sparse(columns, rows, weights / np.bincount(rows, weights, labels)[rows], (len(known), labels))


@dataclass(frozen=True)
class Lexicon:
    labels: Tokens
    weight: Array  # how rare each label's words are, summed
    words: Array
    word_shares: Sparse
    pairs: Array
    pair_shares: Sparse

    @classmethod
    def fit(cls, labels: Tokens, terms: Terms) -> Self:
        rows, stems = labels.stems()
        rarity = terms.rarity(stems)
        # A label of one word is its own only pair.
        single = labels.lengths[rows] == 1
        pair_rows, pairs = map(np.concatenate, zip(labels.pairs(), (rows[single], stems[single]), strict=True))
        return cls(
            labels,
            np.bincount(rows, rarity, len(labels)).astype(np.float32),
            *_shares(rows, stems, rarity, len(labels)),
            *_shares(pair_rows, pairs, np.ones(len(pairs)), len(labels)),
        )

    def word_coverage(self, texts: Tokens) -> Array:
        """(texts, labels): the share of a label's words that the text holds."""
        return product(count(self.words, *texts.stems(), len(texts)).sign(), self.word_shares)

    def pair_coverage(self, texts: Tokens) -> Array:
        """(texts, labels): the share of a label's adjacent pairs of words that the text holds."""
        rows, keys = map(np.concatenate, zip(texts.stems(), texts.pairs(), strict=True))
        return product(count(self.pairs, rows, keys, len(texts)).sign(), self.pair_shares)

    def matches(self, texts: Tokens, candidates: Array) -> dict[str, Array]:
        """Each of MATCH_FEATURES as (texts, candidates)."""
        out = np.zeros((*candidates.shape, len(MATCH_FEATURES)), np.float32)
        text, labels = ((each.codes, each.stem_codes, each.starts) for each in (texts, self.labels))
        _find_words(text, labels, candidates, out)
        _find_phrases(text, labels, candidates, np.zeros(len(texts.codes), np.int64), out)
        return dict(zip(MATCH_FEATURES, out.transpose(2, 0, 1), strict=True))
