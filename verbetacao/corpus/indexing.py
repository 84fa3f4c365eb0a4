"""Words as the search index holds them. They are stemmed here, since PostgreSQL's stemmer needs the accents."""

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from django.db.models import QuerySet

from ontology.text.folding import words
from ontology.text.resemblance import sketch
from ontology.text.stemming import FUNCTION_WORDS, stem
from verbetacao.core.db.bulk import insert_values
from verbetacao.core.db.queries import in_batches, scalar
from verbetacao.corpus.models import Acordao, SearchEntry
from verbetacao.corpus.verbetes.models import Verbete

# PostgreSQL keeps positions up to 16,383, and a megabyte of distinct words.
LAST_POSITION = 16_383
MAX_UNPLACED = 15_000
LONGEST_WORD = 30
HEADER_POSITIONS = 500
FUNCTION_MARK = "_"
_COMPOUND = re.compile(r"(?<![^\W\d_])[^\W\d_]+(?:-[^\W\d_]+)+")
_POSITIONS = [f":{position}" for position in range(1, LAST_POSITION + 1)]


class Indexed(NamedTuple):
    """What the indexes hold of an ementa. It is most of their work, which an import does ahead of time."""

    vector: str
    text_keys: list[int]


@lru_cache(maxsize=300_000)
def lexeme(word: str) -> str:
    """A function word is kept whole, for phrases, and marked so that it is never taken for a stem."""
    if word in FUNCTION_WORDS:
        return FUNCTION_MARK + word
    word = word[:LONGEST_WORD]
    if word.isdigit():
        return word
    # The stemmer may put an accent back, so its answer is folded again.
    return " ".join(words(stem(word)))


@lru_cache(maxsize=100_000)
def lexemes_of(text: str) -> tuple[str, ...]:
    """For short texts that recur, such as a label or a word as it was typed."""
    return tuple(map(lexeme, words(text)))


@lru_cache(maxsize=100_000)
def joined_lexemes(text: str) -> tuple[str, ...]:
    """Of its hyphenated words written as one, since `Sub-rogação` and `Subrogação` are one verbete."""
    joined_words = ["".join(words(compound)) for compound in _COMPOUND.findall(text)]
    return tuple(filter(None, map(lexeme, joined_words)))


def digits(processo: str) -> str:
    """So that a process number is found with or without its punctuation."""
    return re.sub(r"[^0-9]", "", processo)[:LONGEST_WORD]


def _placed(lexemes: list[str], first: int, last: int) -> str:
    """As a tsvector's text. Words past the last position can still be found, though not as phrases."""
    room = last - first
    positions = _POSITIONS[first : first + min(room, len(lexemes))]
    placed = [word + position for word, position in zip(lexemes, positions, strict=False) if word]
    unplaced = list(dict.fromkeys(lexemes[room:]))[:MAX_UNPLACED]
    return " ".join(placed + unplaced)


def _ementa_vector(ementa_words: Sequence[str]) -> str:
    return _placed(list(map(lexeme, ementa_words)), HEADER_POSITIONS, LAST_POSITION)


def of_ementa(ementa_words: Sequence[str]) -> Indexed:
    return Indexed(_ementa_vector(ementa_words), sketch(ementa_words))


def index(acordaos: Sequence[Acordao], replace: bool = True, ready: Mapping[str, Indexed] | None = None) -> None:
    """`ready` has `of_ementa` for any ementas that it has been worked out for."""
    if not acordaos:
        return
    verbete_ids = {verbete_id for acordao in acordaos for verbete_id in acordao.verbete_ids}
    labels = dict(Verbete.objects.filter(pk__any=verbete_ids).values_list("pk", "label"))
    ready = ready or {}

    def vector(acordao: Acordao) -> str:
        indexed = ready.get(acordao.ementa)
        ementa = indexed.vector if indexed else _ementa_vector(words(acordao.ementa))
        return f"{_heading_vector(acordao, labels)} {ementa}"

    if replace:
        SearchEntry.objects.filter(pk__any=[acordao.pk for acordao in acordaos]).delete()
    insert_values(SearchEntry, ["acordao_id", "vector"], ((acordao.pk, vector(acordao)) for acordao in acordaos))


def _heading_vector(acordao: Acordao, labels: Mapping[int, str]) -> str:
    """Its numbers and its verbetes, which take the positions before the ementa's."""
    numbers = f"{acordao.processo} {digits(acordao.processo)} {acordao.source_id}"
    lexemes = list(map(lexeme, words(numbers)))
    for verbete_id in acordao.verbete_ids:
        lexemes += lexemes_of(labels[verbete_id])
    for verbete_id in acordao.verbete_ids:
        lexemes += joined_lexemes(labels[verbete_id])
    return _placed(lexemes, 0, HEADER_POSITIONS - 1)


def index_again(acordaos: QuerySet[Acordao]) -> None:
    for batch in in_batches(acordaos):
        index(batch)


def sort_new_entries() -> None:
    """After many are added. Until then, every search scans them one by one."""
    scalar("SELECT gin_clean_pending_list('search_by_word')")
