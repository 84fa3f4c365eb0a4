"""The verbetes as each process holds them in memory, brought up to date by one small query."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

from django.db import connection

from ontology.headers import grammar
from verbetacao.corpus.models import Entry, Verbete, tidy


class CachedVerbete(NamedTuple):
    id: int
    label: str
    listed: bool
    retired: bool
    successors: list[int]
    synonyms: list[str]
    note: str
    uses: int  # as of its last revision
    revision: int

    @property
    def public(self) -> bool:
        """Whether it may leave the site. One that only a hidden decision has may not."""
        return (self.listed or self.uses > 0) and not self.successors

    @property
    def offered(self) -> bool:
        """Whether it may be suggested."""
        return self.public and not self.retired

    @property
    def other_names(self) -> list[str]:
        """What it gives as synonyms to itself, or to the verbetes that it became."""
        return [self.label, *self.synonyms] if self.successors else self.synonyms


@dataclass(frozen=True)
class Vocabulary:
    """Two are equal, and share what is cached for either, if they are of one revision."""

    verbetes: dict[int, CachedVerbete] = field(default_factory=dict, compare=False)
    revision: int = 0

    def resolve(self, verbete: int) -> list[int]:
        """The verbete itself, or those that it has been merged or split into."""
        successors = self.verbetes[verbete].successors
        return [final for each in successors for final in self.resolve(each)] if successors else [verbete]

    def follow(self, header: Iterable[Sequence[Any]]) -> list[Entry]:
        """A header from the past, in today's verbetes."""
        return tidy(
            Entry(now, qualifies, typed) for verbete, qualifies, typed in header for now in self.resolve(verbete)
        )

    def label(self, verbete: int) -> str:
        return self.verbetes[verbete].label

    @cached_property
    def offered(self) -> dict[int, str]:
        return {term.id: term.label for term in self.verbetes.values() if term.offered}

    def written(self, entry: Sequence[Any]) -> str:
        """The label as it stands in this place: a qualifier that was typed in lower case stays so."""
        verbete, qualifies, typed = entry
        label = self.label(verbete)
        return (
            label[:1].lower() + label[1:] if qualifies and typed[:1].islower() and not label[1:2].isupper() else label
        )

    def groups(self, header: Sequence[Sequence[Any]]) -> grammar.Groups:
        """A merge leaves repeats in stored headers, so that it can be undone. They are dropped here."""
        if len({entry[0] for entry in header}) < len(header):
            header = tidy(Entry(*entry) for entry in header)
        return grammar.grouped((self.written(entry), bool(entry[1])) for entry in header)

    def entry(self, verbete: int, qualifies: bool) -> Entry:
        """A new place in a header. Qualifiers begin in lower case, unless they look like names or references."""
        label = self.label(verbete)
        common = label[1:].islower() and not any(map(str.isdigit, label))
        return Entry(verbete, qualifies, label.lower() if qualifies and common else label)


_known = Vocabulary()


def current_vocabulary() -> Vocabulary:
    global _known
    known = _known
    changed = [
        CachedVerbete(*row)
        for row in Verbete.objects.filter(revision__gt=known.revision)
        .order_by("pk")
        .values_list(*CachedVerbete._fields)
    ]
    if changed:
        known = Vocabulary(known.verbetes | {term.id: term for term in changed}, max(term.revision for term in changed))
        # What a transaction sees may yet be rolled back.
        if not connection.in_atomic_block:
            _known = known
    return known


def forget_vocabulary() -> None:
    global _known
    _known = Vocabulary()
