"""Words as the search index holds them. They are stemmed here, since PostgreSQL's stemmer needs the accents."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache

from ontology.folding import words
from ontology.stemming import stem
from verbetacao.corpus.models import Acordao, SearchEntry, Verbete
from verbetacao.database import insert

# PostgreSQL keeps positions up to 16,383, and a megabyte of distinct words.
LAST_POSITION, MAX_UNPLACED, LONGEST_WORD = 16_383, 15_000, 30
_POSITIONS = [f":{position}" for position in range(1, LAST_POSITION + 1)]


@lru_cache(maxsize=300_000)
def lexeme(word: str) -> str:
    return word[:LONGEST_WORD] if word.isdigit() else " ".join(words(stem(word[:LONGEST_WORD])))


def digits(processo: str) -> str:
    """So that a process number is found with or without its punctuation."""
    return re.sub(r"[^0-9]", "", processo)[:LONGEST_WORD]


def _vector(acordao: Acordao, labels: Iterable[str]) -> str:
    text = " . ".join([*labels, acordao.processo, digits(acordao.processo), acordao.source_id, acordao.ementa])
    lexemes = list(map(lexeme, words(text)))
    unplaced = list(dict.fromkeys(lexemes[LAST_POSITION:]))[:MAX_UNPLACED]
    return " ".join([*map(str.__add__, lexemes, _POSITIONS), *unplaced])


def index(acordaos: Sequence[Acordao], replace: bool = True) -> None:
    used = {verbete for acordao in acordaos for verbete in acordao.verbete_ids}
    labels = dict(Verbete.objects.filter(pk__any=used).values_list("pk", "label"))
    entries = [
        SearchEntry(pk=each.pk, vector=_vector(each, map(labels.__getitem__, each.verbete_ids))) for each in acordaos
    ]
    if replace:
        SearchEntry.objects.filter(pk__any=[each.pk for each in acordaos]).delete()
    insert(entries)
