"""The words of a text that spoke for a label: those that its SVM weighed, and its own."""

import re

import numpy as np

from classifier.matrices import Array, locate, submatrices
from classifier.sources.lexicon import Lexicon
from classifier.sources.linear import Linear
from classifier.sources.tfidf import MARKS, PAUSE, Terms, Tokens

PASSAGES = 4
LONGEST_BRIDGE = 6  # characters of function words between two words of one passage
_PIECE = re.compile(rf"(?:[^\W_]|[\u0300-\u036f\u00ad])+|[{MARKS}]")


def passages(text: str, labels: Array, terms: Terms, linear: Linear, lexicon: Lexicon) -> list[list[tuple[int, int]]]:
    """For each label, its strongest passages as (start, end) offsets into the text, in reading order."""
    pieces = list(_PIECE.finditer(text))
    by_piece = Tokens.of([piece[0] for piece in pieces])
    spans = [piece.span() for piece, size in zip(pieces, by_piece.lengths, strict=True) for _ in range(size)]
    tokens = Tokens.joined([by_piece.codes])
    weights = _linear_weights(tokens, labels, terms, linear)
    stems = tokens.stem_codes
    found = []
    for label, weight in zip(labels, weights, strict=True):
        own = np.isin(stems, lexicon.labels.row(label).astype(np.int32))
        strength = np.maximum(weight, 0) * (stems != PAUSE) + own * max(weight.max(initial=0), 0.05)
        found.append(_strongest(spans, strength))
    return found


def _linear_weights(tokens: Tokens, labels: Array, terms: Terms, linear: Linear) -> Array:
    """(labels, tokens): what each token's stem, form and pairs add to the label's SVM."""

    def weigh(keys: Array) -> Array:
        columns, known = locate(terms.keys, keys)
        out = np.zeros((len(labels), len(keys)), np.float32)
        distinct, inverse = np.unique(columns[known], return_inverse=True)
        weights = submatrices(linear.weights, distinct[None], labels[None])[0] * terms.idf[distinct, None]
        out[:, known] = weights[inverse].T
        return out

    weights = weigh(tokens.stems()[1]) + weigh(tokens.forms()[1])
    pairs = weigh(tokens.pairs()[1]) / 2
    weights[:, :-1] += pairs
    weights[:, 1:] += pairs
    return weights


def _strongest(spans: list[tuple[int, int]], strength: Array) -> list[tuple[int, int]]:
    runs: list[tuple[int, int, float]] = []
    previous = -2
    for token in np.flatnonzero(strength > 0.4 * strength.max(initial=0)).tolist():
        start, end = spans[token]
        total = float(strength[token])
        if token == previous + 1 and start - runs[-1][1] <= LONGEST_BRIDGE:
            start, _, so_far = runs.pop()
            total += so_far
        runs.append((start, end, total))
        previous = token
    return sorted((start, end) for start, end, _ in sorted(runs, key=lambda run: -run[2])[:PASSAGES])
