"""Words as the search index holds them. They are stemmed here, since PostgreSQL's stemmer needs the accents."""

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from django.db.models import QuerySet

from ontology.text.folding import words
from ontology.text.resemblance import sketch
from ontology.text.stemming import FUNCTION_WORDS, stem
from verbetacao.core.db.bulk import append
from verbetacao.core.db.queries import in_batches, scalar
from verbetacao.corpus.models import Acordao, SearchEntry, Verbete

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
    return word[:LONGEST_WORD] if word.isdigit() else " ".join(words(stem(word[:LONGEST_WORD])))


@lru_cache(maxsize=100_000)
def lexemes_of(text: str) -> tuple[str, ...]:
    """For short texts that recur, such as a label or a word as it was typed."""
    return tuple(map(lexeme, words(text)))


@lru_cache(maxsize=100_000)
def joined_lexemes(text: str) -> tuple[str, ...]:
    """Of its hyphenated words written as one, since `Sub-rogação` and `Subrogação` are one verbete."""
    return tuple(filter(None, (lexeme("".join(words(compound))) for compound in _COMPOUND.findall(text))))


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


def _vector(ementa_words: Sequence[str]) -> str:
    return _placed(list(map(lexeme, ementa_words)), HEADER_POSITIONS, LAST_POSITION)


def of_ementa(ementa_words: Sequence[str]) -> Indexed:
    return Indexed(_vector(ementa_words), sketch(ementa_words))


def index(acordaos: Sequence[Acordao], replace: bool = True, ready: Mapping[str, Indexed] | None = None) -> None:
    """`ready` has `of_ementa` for any ementas that it has been worked out for."""
    if not acordaos:
        return
    used = {verbete for acordao in acordaos for verbete in acordao.verbete_ids}
    labels = dict(Verbete.objects.filter(pk__any=used).values_list("pk", "label"))

    def vector(each: Acordao) -> str:
        heading = list(map(lexeme, words(f"{each.processo} {digits(each.processo)} {each.source_id}")))
        for verbete in each.verbete_ids:
            heading += lexemes_of(labels[verbete])
        for verbete in each.verbete_ids:
            heading += joined_lexemes(labels[verbete])
        ahead = (ready or {}).get(each.ementa)
        body = ahead.vector if ahead else _vector(words(each.ementa))
        return f"{_placed(heading, 0, HEADER_POSITIONS - 1)} {body}"

    if replace:
        SearchEntry.objects.filter(pk__any=[each.pk for each in acordaos]).delete()
    append(SearchEntry, ["acordao_id", "vector"], ((each.pk, vector(each)) for each in acordaos))


def index_again(acordaos: QuerySet[Acordao]) -> None:
    for batch in in_batches(acordaos):
        index(batch)


def sort_new_entries() -> None:
    """After many are added. Until then, every search scans them one by one."""
    scalar("SELECT gin_clean_pending_list('search_by_word')")
