"""The words of a text that spoke for a label: those that its SVM weighed, and its own."""

import re
from typing import NamedTuple, TypeAlias

import numpy as np

from classifier.linear import Linear
from classifier.matrices import locate, submatrices
from classifier.text.lexicon import Lexicon
from classifier.text.tfidf import TfIdf
from classifier.text.tokens import MARKS, PAUSE, Keys, Tokens
from ontology.arrays import Array

PASSAGES = 4
LONGEST_BRIDGE = 6  # characters of function words between two words of one passage
LEAST_OWN_WEIGHT = 0.05  # of a label's own word, where its SVM weighs nothing more
STRONG_SHARE = 0.4  # of the strongest word's weight, for another word to count
# A word, which may have combining accents and soft hyphens in it, or a mark.
_PIECE = re.compile(rf"(?:[^\W_]|[\u0300-\u036f\u00ad])+|[{MARKS}]")

Span: TypeAlias = tuple[int, int]  # start and end, as offsets into the text


class _Passage(NamedTuple):
    start: int
    end: int
    strength: float


def passages(text: str, labels: Array, tfidf: TfIdf, svms: Linear, lexicon: Lexicon) -> list[list[Span]]:
    """For each label, its strongest passages, in reading order."""
    tokens, spans = _tokens_with_spans(text)
    stems = tokens.stem_codes
    found = []
    for label, weights in zip(labels, _svm_weights(tokens, labels, tfidf, svms), strict=True):
        by_svm = np.maximum(weights, 0) * (stems != PAUSE)
        is_own_word = np.isin(stems, lexicon.labels.row(label).astype(np.int32))
        own_weight = max(weights.max(initial=0), LEAST_OWN_WEIGHT)
        found.append(_strongest(spans, by_svm + is_own_word * own_weight))
    return found


def _tokens_with_spans(text: str) -> tuple[Tokens, list[Span]]:
    pieces = list(_PIECE.finditer(text))
    by_piece = Tokens.of([piece[0] for piece in pieces])
    spans = [piece.span() for piece, size in zip(pieces, by_piece.lengths, strict=True) for _ in range(size)]
    return Tokens.joined([by_piece.codes]), spans


def _svm_weights(tokens: Tokens, labels: Array, tfidf: TfIdf, svms: Linear) -> Array:
    """(labels, tokens): what each token's stem, form and pairs add to the label's SVM."""

    def weigh(terms: Keys) -> Array:
        columns, known = locate(tfidf.keys, terms.keys)
        distinct, inverse = np.unique(columns[known], return_inverse=True)
        weights = submatrices(svms.weights, distinct[None], labels[None])[0] * tfidf.idf[distinct, None]
        out = np.zeros((len(labels), len(terms.keys)), np.float32)
        out[:, known] = weights[inverse].T
        return out

    weights = weigh(tokens.stems()) + weigh(tokens.forms())
    half_of_pair = weigh(tokens.pairs()) / 2
    weights[:, :-1] += half_of_pair
    weights[:, 1:] += half_of_pair
    return weights


def _strongest(spans: list[Span], strengths: Array) -> list[Span]:
    found: list[_Passage] = []
    next_token = None
    for token in np.flatnonzero(strengths > STRONG_SHARE * strengths.max(initial=0)).tolist():
        start, end = spans[token]
        strength = float(strengths[token])
        if token == next_token and start - found[-1].end <= LONGEST_BRIDGE:
            so_far = found.pop()
            start = so_far.start
            strength += so_far.strength
        found.append(_Passage(start, end, strength))
        next_token = token + 1
    strongest = sorted(found, key=lambda passage: -passage.strength)[:PASSAGES]
    return sorted((passage.start, passage.end) for passage in strongest)
