"""Autocomplete over the vocabulary, in memory: by word beginnings, then synonyms, then with typos forgiven."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from heapq import nlargest
from math import log1p
from typing import NamedTuple

from rapidfuzz import process
from rapidfuzz.distance import OSA

from ontology.text.folding import fold, words
from ontology.text.stemming import FUNCTION_WORDS
from verbetacao.corpus import spellings
from verbetacao.corpus.vocabulary import Vocabulary

SHOWN = 8
MAX_WORDS = 8


@dataclass(frozen=True)
class Match:
    verbete: int
    synonym: str  # the other name that matched, if it was not the label


@lru_cache(maxsize=500_000)
def _spaced(name: str) -> str:
    return f" {fold(name)} "


class Name(NamedTuple):
    folded: str  # with a space at each end
    verbete: int
    synonym: str = ""  # the name itself, if it is not the label


@lru_cache(maxsize=1)
def _names(vocabulary: Vocabulary) -> list[Name]:
    """Merged verbetes lend theirs."""
    names = []
    for term in vocabulary.verbetes.values():
        for name in term.other_names:
            heirs = [now for now in vocabulary.resolve(term.id) if vocabulary.verbetes[now].offered]
            names += [Name(_spaced(name), now, name) for now in heirs]
        if term.offered:
            names.append(Name(_spaced(term.label), term.id))
    return names


@lru_cache(maxsize=1)
def _words(vocabulary: Vocabulary) -> list[str]:
    return list(set("".join(name.folded for name in _names(vocabulary)).split()))


def _corrections(word: str, vocabulary: Vocabulary) -> set[str]:
    """What the typist may have meant: words, or beginnings of words, a slip or two away."""
    if len(word) < 4 or word.isdigit():
        return {word}
    known = _words(vocabulary)
    slips = 1 if len(word) < 8 else 2
    choices = [*known, *{each[: len(word)] for each in known}]
    return {
        word,
        *(choice for choice, _, _ in process.extract(word, choices, scorer=OSA.distance, score_cutoff=slips, limit=6)),
    }


def complete(text: str, vocabulary: Vocabulary, expected: Sequence[int] = (), most: int = SHOWN) -> list[Match]:
    """`expected` are the verbetes that the model thinks likely for this decision, best first."""
    typed = words(text)
    wanted = ([word for word in typed if word not in FUNCTION_WORDS] or typed)[:MAX_WORDS]
    phrase = f" {' '.join(typed)}"
    likelihood = {verbete: 6 - 3 * place / len(expected) for place, verbete in enumerate(expected)}
    scores: dict[int, tuple[float, str]] = {}
    for forgiving in (False, True):
        if not wanted or len(scores) >= SHOWN // 2:
            break
        names = _names(vocabulary)
        for word in wanted:
            beginnings = _corrections(word, vocabulary) if forgiving else {word}
            names = list(
                {name for beginning in beginnings for start in [f" {beginning}"] for name in names if start in name[0]}
            )
        withheld = spellings.withheld(name.synonym for name in names if name.synonym)
        for name, verbete, synonym in names:
            if synonym in withheld:
                continue
            score = (
                likelihood.get(verbete, 0) + 0.5 * log1p(vocabulary.verbetes[verbete].uses) - len(name) / 40 - 0.1 * bool(synonym)
                + 1.5 * name.startswith(phrase) + 20 * (name == f"{phrase} ") - 20 * forgiving
            )  # fmt: skip
            scores[verbete] = max(scores.get(verbete, (score, synonym)), (score, synonym))
    return [
        Match(verbete, scores[verbete][1])
        for verbete in nlargest(most, scores, key=lambda verbete: (scores[verbete], -verbete))
    ]
