"""The verbetes as each process holds them in memory, brought up to date by one small query."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from ontology.headers import grammar
from verbetacao.core.db.caching import ProcessCache
from verbetacao.corpus.header import Entry, Header, as_qualifier
from verbetacao.corpus.verbetes.models import PUBLIC_VERBETE, Verbete


class CachedVerbete(NamedTuple):
    """The columns of a `Verbete` that are read all the time."""

    id: int
    label: str
    listed: bool
    public: bool  # see `PUBLIC_VERBETE`
    retired: bool
    successors: list[int]
    synonyms: list[str]
    note: str
    uses: int  # as of its last revision
    revision: int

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

    def label(self, verbete_id: int) -> str:
        return self.verbetes[verbete_id].label

    @cached_property
    def offered(self) -> dict[int, str]:
        """The labels of the verbetes that may be suggested, by id."""
        return {verbete.id: verbete.label for verbete in self.verbetes.values() if verbete.offered}

    # Histories, models and open screens refer to verbetes that have since been merged or split. These methods are
    # the one way to bring such ids up to date.

    def current_ids(self, verbete_ids: Iterable[int]) -> list[int]:
        """Each verbete itself, or those that it became. Repeats and unknown ids are left out."""
        found: list[int] = []
        for verbete_id in verbete_ids:
            if verbete := self.verbetes.get(verbete_id):
                found += self.current_ids(verbete.successors) if verbete.successors else [verbete_id]
        return list(dict.fromkeys(found))

    def offered_ids(self, verbete_ids: Iterable[int]) -> list[int]:
        """Those of `current_ids` that may be suggested."""
        return [verbete_id for verbete_id in self.current_ids(verbete_ids) if self.verbetes[verbete_id].offered]

    def current_header(self, header: Header) -> Header:
        """Each entry keeps its place and its typed spelling."""
        if not any(self.verbetes[entry.verbete_id].successors for entry in header):
            return header
        entries = [entry.with_verbete(heir) for entry in header for heir in self.current_ids([entry.verbete_id])]
        return Header(entries).without_repeats()

    def current_ranking(self, ranking: Sequence[tuple[int, float]]) -> list[tuple[int, float]]:
        """Offered verbetes and their probabilities, best first. Two that were merged count as either being right."""
        if all(verbete_id in self.offered for verbete_id, _probability in ranking):
            return list(ranking)
        chance_of_neither: dict[int, float] = {}
        for verbete_id, probability in ranking:
            for heir in self.offered_ids([verbete_id]):
                chance_of_neither[heir] = chance_of_neither.get(heir, 1) * (1 - probability)
        best_first = sorted(chance_of_neither, key=chance_of_neither.__getitem__)
        return [(verbete_id, 1 - chance_of_neither[verbete_id]) for verbete_id in best_first]

    # Headers as people read them.

    def new_entry(self, verbete_id: int, qualifies: bool) -> Entry:
        """A place in a header for a verbete that was chosen, not typed."""
        label = self.label(verbete_id)
        return Entry(verbete_id, qualifies, as_qualifier(label) if qualifies else label)

    def entry_text(self, entry: Entry) -> str:
        label = self.label(entry.verbete_id)
        return as_qualifier(label, entry.typed) if entry.qualifies else label

    def groups(self, header: Header) -> grammar.Groups:
        """Each is a label, and then its qualifiers."""
        return grammar.grouped([(self.entry_text(entry), entry.qualifies) for entry in header.without_repeats()])

    def header_text(self, header: Header, style: grammar.Style) -> str:
        """The style is the site's, `Preferences.load().style`, wherever a header is shown or sent."""
        return grammar.write(self.groups(header), style)


def _refreshed(known: Vocabulary) -> Vocabulary:
    newer = Verbete.objects.filter(revision__gt=known.revision)
    # Nearly always nothing has changed, and this query is much quicker to build than the next.
    if not newer.exists():
        return known
    rows = newer.annotate(public=PUBLIC_VERBETE).order_by("pk").values_list(*CachedVerbete._fields)
    changed = [CachedVerbete(*row) for row in rows]
    verbetes = known.verbetes | {verbete.id: verbete for verbete in changed}
    return Vocabulary(verbetes, revision=max(verbete.revision for verbete in changed))


_cache = ProcessCache(Vocabulary(), _refreshed)


def current_vocabulary() -> Vocabulary:
    return _cache.current()
