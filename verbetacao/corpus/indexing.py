"""Words as the search index holds them. They are stemmed here, since PostgreSQL's stemmer needs the accents."""

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache
from itertools import chain

from ontology.folding import words
from ontology.stemming import FUNCTION_WORDS, stem
from verbetacao.corpus.models import Acordao, SearchEntry, Verbete
from verbetacao.database import append

# PostgreSQL keeps positions up to 16,383, and a megabyte of distinct words.
LAST_POSITION, MAX_UNPLACED, LONGEST_WORD = 16_383, 15_000, 30
HEADER_POSITIONS = 500
_POSITIONS = [f":{position}" for position in range(1, LAST_POSITION + 1)]


@lru_cache(maxsize=300_000)
def lexeme(word: str) -> str:
    """Empty for a function word, which only takes up a position."""
    if word in FUNCTION_WORDS:
        return ""
    return word[:LONGEST_WORD] if word.isdigit() else " ".join(words(stem(word[:LONGEST_WORD])))


def digits(processo: str) -> str:
    """So that a process number is found with or without its punctuation."""
    return re.sub(r"[^0-9]", "", processo)[:LONGEST_WORD]


def _placed(lexemes: list[str], first: int, last: int) -> str:
    """As a tsvector's text. Words past the last position can still be found, though not as phrases."""
    unplaced = list(dict.fromkeys(lexemes[last - first :]))[:MAX_UNPLACED]
    placed = [
        each + position
        for each, position in zip(lexemes, _POSITIONS[first : min(last, first + len(lexemes))], strict=False)
        if each
    ]
    return " ".join(placed + unplaced)


def of_ementa(ementa: str) -> str:
    """Most of the work, which an import does ahead of time."""
    return _placed(list(map(lexeme, words(ementa))), HEADER_POSITIONS, LAST_POSITION)


def index(acordaos: Sequence[Acordao], replace: bool = True, ready: Mapping[str, str] | None = None) -> None:
    """`ready` has `of_ementa` for any ementas that it has been worked out for."""
    used = {verbete for acordao in acordaos for verbete in acordao.verbete_ids}
    labels = {pk: words(label) for pk, label in Verbete.objects.filter(pk__any=used).values_list("pk", "label")}
    entries = []
    for each in acordaos:
        heading = [
            *words(f"{each.processo} {digits(each.processo)} {each.source_id}"),
            *chain.from_iterable(map(labels.__getitem__, each.verbete_ids)),
        ]
        body = (ready or {}).get(each.ementa) or of_ementa(each.ementa)
        entries.append(
            {"acordao_id": each.pk, "vector": f"{_placed(list(map(lexeme, heading)), 0, HEADER_POSITIONS - 1)} {body}"}
        )
    if replace:
        SearchEntry.objects.filter(pk__any=[each.pk for each in acordaos]).delete()
    append(SearchEntry, entries)
