"""Autocomplete over the vocabulary, in memory: by word beginnings, then synonyms, then with typos forgiven."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import lru_cache
from heapq import nlargest
from math import log1p
from typing import NamedTuple

from rapidfuzz import process
from rapidfuzz.distance import OSA

from ontology.text.folding import fold, words
from ontology.text.stemming import FUNCTION_WORDS
from verbetacao.corpus.verbetes import spellings
from verbetacao.corpus.verbetes.vocabulary import Vocabulary

SHOWN = 8
MAX_WORDS = 8
ENOUGH_EXACT = 4  # matches, past which no typo is supposed
SHORTEST_CORRECTED = 4  # letters
TWO_SLIPS_FROM = 8  # letters
MOST_CORRECTIONS = 6  # of one word

# What a match scores for each thing in its favour. An exact name always comes first, and a forgiven typo last.
EXACT_NAME = 20
FORGIVEN_TYPO = -20
MOST_EXPECTED = 6  # the model's first verbete
LEAST_EXPECTED = 3
SAME_BEGINNING = 1.5
LOG_OF_USES = 0.5
EACH_CHARACTER = -1 / 40
BY_SYNONYM = -0.1


@dataclass(frozen=True)
class Match:
    verbete_id: int
    synonym: str  # the other name that matched, if it was not the label


class _Name(NamedTuple):
    folded: str  # with a space at each end
    verbete_id: int
    synonym: str = ""  # the name itself, if it is not the label


class _Scored(NamedTuple):
    score: float
    synonym: str


def complete(text: str, vocabulary: Vocabulary, expected: Sequence[int] = (), most: int = SHOWN) -> list[Match]:
    """`expected` are the verbetes that the model thinks likely for this decision, best first."""
    typed_words = words(text)
    if not typed_words:
        return []
    content_words = [word for word in typed_words if word not in FUNCTION_WORDS]
    wanted = (content_words or typed_words)[:MAX_WORDS]
    phrase = f" {' '.join(typed_words)}"
    expectation = _expectation(expected)
    best: dict[int, _Scored] = {}
    for forgiving in (False, True):
        if len(best) >= ENOUGH_EXACT:
            break
        for name in _public_names_with(wanted, vocabulary, forgiving):
            score = _score(name, phrase, vocabulary) + expectation.get(name.verbete_id, 0) + FORGIVEN_TYPO * forgiving
            scored = _Scored(score, name.synonym)
            best[name.verbete_id] = max(scored, best.get(name.verbete_id, scored))
    ranked_ids = nlargest(most, best, key=lambda verbete_id: (best[verbete_id], -verbete_id))
    return [Match(verbete_id, best[verbete_id].synonym) for verbete_id in ranked_ids]


def _expectation(expected: Sequence[int]) -> dict[int, float]:
    spread = MOST_EXPECTED - LEAST_EXPECTED
    return {verbete_id: MOST_EXPECTED - spread * place / len(expected) for place, verbete_id in enumerate(expected)}


def _score(name: _Name, phrase: str, vocabulary: Vocabulary) -> float:
    score = LOG_OF_USES * log1p(vocabulary.verbetes[name.verbete_id].uses)
    score += EACH_CHARACTER * len(name.folded)
    if name.synonym:
        score += BY_SYNONYM
    if name.folded.startswith(phrase):
        score += SAME_BEGINNING
    if name.folded == f"{phrase} ":
        score += EXACT_NAME
    return score


def _public_names_with(wanted: Sequence[str], vocabulary: Vocabulary, forgiving: bool) -> list[_Name]:
    """The names in which each of these words begins a word."""
    names: Collection[_Name] = _names(vocabulary)
    for word in wanted:
        beginnings = _corrections(word, vocabulary) if forgiving else {word}
        word_starts = [f" {beginning}" for beginning in beginnings]
        names = {name for start in word_starts for name in names if start in name.folded}
    withheld = spellings.withheld(name.synonym for name in names if name.synonym)
    return [name for name in names if name.synonym not in withheld]


def _corrections(word: str, vocabulary: Vocabulary) -> set[str]:
    """What the typist may have meant: words, or beginnings of words, a slip or two away."""
    if len(word) < SHORTEST_CORRECTED or word.isdigit():
        return {word}
    known_words = _words(vocabulary)
    beginnings = {known[: len(word)] for known in known_words}
    slips = 1 if len(word) < TWO_SLIPS_FROM else 2
    nearest = process.extract(
        word, [*known_words, *beginnings], scorer=OSA.distance, score_cutoff=slips, limit=MOST_CORRECTIONS
    )
    return {word} | {choice for choice, _distance, _index in nearest}


@lru_cache(maxsize=1)
def _names(vocabulary: Vocabulary) -> list[_Name]:
    """Those of a merged verbete lead to the one that it became."""
    names = []
    for verbete in vocabulary.verbetes.values():
        for name in verbete.other_names:
            names += [_Name(_spaced(name), heir, name) for heir in vocabulary.offered_ids([verbete.id])]
        if verbete.offered:
            names.append(_Name(_spaced(verbete.label), verbete.id))
    return names


@lru_cache(maxsize=1)
def _words(vocabulary: Vocabulary) -> list[str]:
    every_name = "".join(name.folded for name in _names(vocabulary))
    return list(set(every_name.split()))


@lru_cache(maxsize=500_000)
def _spaced(name: str) -> str:
    return f" {fold(name)} "
