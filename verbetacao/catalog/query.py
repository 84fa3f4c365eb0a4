"""What a person types into the search box, as PostgreSQL takes it and as it is marked in the results."""

import re
from dataclasses import dataclass
from typing import NamedTuple, Self

from django.utils.html import escape
from django.utils.safestring import SafeString, mark_safe

from ontology.text.folding import words
from verbetacao.corpus.indexing import FUNCTION_MARK, digits, joined_lexemes, lexeme, lexemes_of

EXCERPT = 320  # characters
LEAD = 80  # of those, how many come before a match that is not near the start
SEARCHED_FOR_EXCERPT = 20_000

_PART = re.compile(r'(?P<minus>(?<!\S)-)?(?:["“](?P<phrase>[^"“”]*)["”]?|(?P<word>[^\s"“”]+))')
_WORD = re.compile(r"[^\W_]+")


class _Clause(NamedTuple):
    expression: str
    lexemes: list[str]  # those worth marking in a result


@dataclass(frozen=True)
class Query:
    """Words must all occur, "a phrase" in order, and -a word not at all. Function words count only in a phrase."""

    expression: str  # a tsquery
    lexemes: frozenset[str]

    @classmethod
    def parse(cls, text: str) -> Self:
        expressions = []
        wanted: set[str] = set()
        for part in _PART.finditer(text):
            clause = _clause(part["phrase"] or part["word"] or "", is_phrase=bool(part["phrase"]))
            if not clause:
                continue
            if part["minus"]:
                expressions.append(f"!({clause.expression})")
            else:
                expressions.append(f"({clause.expression})")
                wanted.update(clause.lexemes)
        return cls(" & ".join(expressions), frozenset(wanted))

    def marked(self, text: str) -> SafeString:
        pieces = []
        start = 0
        for word in self._matches(text):
            pieces.append(escape(text[start : word.start()]))
            pieces.append(mark_safe(f"<mark>{escape(word[0])}</mark>"))  # noqa: S308
            start = word.end()
        pieces.append(escape(text[start:]))
        return mark_safe("".join(pieces))  # noqa: S308 (each piece is escaped)

    def excerpt(self, text: str) -> SafeString:
        """Whole words around the first match, marked."""
        matches = self._matches(text[:SEARCHED_FOR_EXCERPT])
        first_match = matches[0].start() if matches else 0
        start = 0
        if first_match > EXCERPT - LEAD:
            start = text.rfind(" ", 0, first_match - LEAD) + 1
        opening = "… " if start else ""
        if len(text) <= start + EXCERPT:
            return self.marked(opening + text[start:])
        last_space = text.rfind(" ", start, start + EXCERPT)
        end = max(last_space, start + LEAD)
        return self.marked(f"{opening}{text[start:end]} …")

    def _matches(self, text: str) -> list[re.Match[str]]:
        if not self.lexemes:
            return []
        return [word for word in _WORD.finditer(text) if not self.lexemes.isdisjoint(lexemes_of(word[0]))]


def _clause(typed: str, is_phrase: bool) -> _Clause | None:
    folded = words(typed)
    lexemes = list(filter(None, map(lexeme, folded)))
    content_lexemes = [found for found in lexemes if not found.startswith(FUNCTION_MARK)]
    if not lexemes or not (is_phrase or content_lexemes):
        return None
    alternatives = [" <-> ".join(lexemes)]
    if len(folded) > 1 and all(word.isdigit() for word in folded):
        # A process number, which may be stored without its punctuation.
        alternatives.append(digits("".join(folded)))
    elif len(folded) > 1 and len(typed.split()) == 1:
        # A hyphenated word, which may be written as one.
        alternatives += joined_lexemes(typed)
        content_lexemes += joined_lexemes(typed)
    return _Clause(" | ".join(alternatives), content_lexemes)
