"""Whether a record is a decision that the site already has, or so like one that a person must say."""

import hashlib
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import IntEnum
from typing import Any, NamedTuple
from uuid import UUID

from django.db.models import Max, Q

from ontology.text.folding import label_key, words
from ontology.text.resemblance import Resemblance, shared_words
from verbetacao.corpus.matching import lookup
from verbetacao.corpus.matching.marks import Comparison, Marks, marks_of
from verbetacao.corpus.models import Acordao, Source

ALIKE = 0.6  # the share of words in common from which two ementas under one id are wordings of one


def digest(*parts: object) -> int:
    return int.from_bytes(hashlib.blake2b("\0".join(map(str, parts)).encode(), digest_size=8).digest(), signed=True)


class Fingerprint(NamedTuple):
    """What finds a row that comes again unchanged."""

    id: int | None  # a digest of court and source id, if there is an id
    content: int  # one of court, process number, date and ementa


def fingerprint(values: Mapping[str, Any], ementa_words: Sequence[str]) -> Fingerprint:
    court = label_key(values.get("tribunal", ""))
    number = "".join(words(values.get("processo", ""))).lstrip("0")
    content = digest(court, number, values.get("data"), " ".join(ementa_words))
    return Fingerprint(digest(court, values["source_id"]) if "source_id" in values else None, content)


class Likeness(IntEnum):
    OTHER = 0
    UNCLEAR = 1
    SAME = 2


def likeness(pair: Comparison) -> Likeness:
    """Of a record and a decision that is not exactly as the record says."""
    if pair.id:
        return _under_one_id(pair)
    if pair.repetitive or not pair.near_text:
        return Likeness.OTHER
    if pair.id is False:
        # A source may renumber its decisions, but one text under two ids is mostly boilerplate.
        same_process = pair.same_process and pair.day is not False
        same_sitting = pair.same_sitting and pair.distinctive_text
        renumbered = pair.text == Resemblance.EQUAL and (same_process or same_sitting)
        return Likeness.UNCLEAR if renumbered else Likeness.OTHER
    telling = pair.number or pair.distinctive_text
    if pair.nothing_differs:
        return Likeness.SAME if telling and pair.text == Resemblance.EQUAL else Likeness.UNCLEAR
    another_case = pair.number is False and False in (pair.court, pair.day)
    return Likeness.UNCLEAR if telling and not another_case else Likeness.OTHER


def _under_one_id(pair: Comparison) -> Likeness:
    if pair.text == Resemblance.EQUAL:
        # Two courts may each number their rows from one, and share a stock ementa.
        return Likeness.UNCLEAR if pair.court is False and pair.number is False else Likeness.SAME
    details_allow = pair.court is not False and pair.number is not False and (pair.number or pair.day is not False)
    if details_allow and ((pair.number and pair.day) or _shared_words(pair) >= ALIKE):
        # With a court on one side alone, the id may well be another court's.
        one_lacks_court = bool(pair.ours.courts) != bool(pair.theirs.courts)
        return Likeness.UNCLEAR if one_lacks_court and not pair.number and not pair.near_text else Likeness.SAME
    return Likeness.UNCLEAR if pair.near_text else Likeness.OTHER


def _shared_words(pair: Comparison) -> float:
    return max((shared_words(one, other) for one in pair.ours.texts for other in pair.theirs.texts), default=0)


def closest(marks: Marks, others: Mapping[int, Marks]) -> tuple[Likeness, int]:
    """How like the likeliest of these decisions it is, and that one's id. Two that both seem to be it make it unclear."""
    ranked = []
    for pk, theirs in others.items():
        pair = Comparison(marks, theirs)
        if found := likeness(pair):
            agreeing = [pair.id, pair.number, pair.court, pair.day].count(True)
            ranked.append((found, agreeing, _shared_words(pair), -pk))
    if not ranked:
        return Likeness.OTHER, 0
    best, *rest = sorted(ranked, reverse=True)
    tied = rest and rest[0][:-1] == best[:-1]
    return Likeness.UNCLEAR if tied else best[0], -best[-1]


def twin_of(marks: Marks) -> Acordao | None:
    """The decision that a pasted one may be a copy of."""
    (ids,) = lookup.DECISIONS.find([lookup.keys_of(marks)], lookup.FOR_DUPLICATES)
    candidates = Acordao.objects.in_bulk(ids)
    _likeness, pk = closest(marks, marks_of(list(candidates.values())))
    return candidates.get(pk)


class Wanted(NamedTuple):
    """A record, as it is looked for."""

    values: Mapping[str, Any]
    uuid: UUID | None  # in a row of our own export
    fingerprint: Fingerprint
    text_keys: list[int]


@dataclass(frozen=True)
class Match:
    source: Source | None = None  # of the decision that the record is
    superseded: bool = False  # an admin has settled that another wording of it stands
    twin: Acordao | None = None  # failing a source, a decision that the record may be


class Matcher:
    """Matches the records of one file, a batch at a time."""

    def __init__(self) -> None:
        self.claimed: set[int] = set()  # decisions that an earlier row was
        self._suspected: set[int] = set()  # and those that one may be, which no second row is held against
        self._newest_before: int | None = None  # the last decision from before this file

    def load(self, batch: Sequence[Wanted]) -> None:
        self._sources: dict[int, Source] = {}
        self._by_content: dict[int, list[tuple[int | None, Match]]] = defaultdict(list)
        self._in_batch = {each.fingerprint for each in batch}
        self._load_unchanged(batch)
        changed = [each for each in batch if not self._unchanged(each)]
        self._load_similar(changed)
        self._load_ids_met(changed)

    def _fetch(self, condition: Q) -> list[Source]:
        """Each source is one object throughout a batch, however it was found."""
        # Apart from the join, which the planner would start from the wrong end while an import outgrows its statistics.
        ids = list(Source.objects.filter(condition).values_list("pk", flat=True))
        if not ids:
            return []
        found = Source.objects.filter(pk__any=ids, acordao__discarded=False).select_related("acordao").order_by("pk")
        return [self._sources.setdefault(source.pk, source) for source in found]

    def _load_unchanged(self, batch: Sequence[Wanted]) -> None:
        contents = {each.content for each in self._in_batch}
        wanted = Q(fingerprint__any=contents)
        if uuids := {each.uuid for each in batch if each.uuid}:
            wanted |= Q(pk__any=list(Acordao.objects.filter(uuid__any=uuids).values_list("pk", flat=True)))
        for source in self._fetch(wanted):
            self.add(source)
        self._by_uuid = {source.acordao.uuid: source for source in self._sources.values()}
        superseded = Source.objects.filter(fingerprint__any=contents, superseded_by__isnull=False)
        rows = list(superseded.values_list("fingerprint", "id_key", "superseded_by"))
        if rows:
            self._fetch(Q(pk__any=[standing for _content, _id_key, standing in rows]))
        for content, id_key, standing in rows:
            if standing in self._sources:
                self._by_content[content].append((id_key, Match(self._sources[standing], superseded=True)))

    def _load_similar(self, changed: Sequence[Wanted]) -> None:
        """Only decisions from before this file: two of its own rows are two decisions, unless they share an id."""
        if self._newest_before is None:
            self._newest_before = Acordao.everything.aggregate(last=Max("pk"))["last"] or 0
        self._similar: dict[Fingerprint, set[int]] = {}
        if not changed or not self._newest_before:
            return
        probes = [lookup.keys_of(Marks.of(each.values), each.text_keys) for each in changed]
        found = lookup.DECISIONS.find(probes, lookup.FOR_DUPLICATES, self._newest_before)
        self._similar = {each.fingerprint: ids for each, ids in zip(changed, found, strict=True) if ids}
        sources = self._fetch(Q(pk__any=set().union(*found) - self.claimed))
        self._marks = marks_of([source.acordao for source in sources if not self._has_own_row(source)])

    def _has_own_row(self, source: Source) -> bool:
        """In this batch, so that it is not another row's."""
        return any(Fingerprint(id_key, source.fingerprint) in self._in_batch for id_key in (source.id_key, None))

    def _load_ids_met(self, changed: Sequence[Wanted]) -> None:
        """The decisions of this file's earlier rows, for the ids that come again."""
        self._ids_met: dict[int | None, tuple[Acordao, Mapping[str, Any]]] = {}
        if self.claimed:
            for source in self._fetch(Q(id_key__any={each.fingerprint.id for each in changed} - {None})):
                if source.pk in self.claimed:
                    self._ids_met[source.id_key] = (source.acordao, vars(source.acordao))

    def met(self, wanted: Wanted, acordao: Acordao) -> None:
        """Note that a row was this decision, which may not be stored yet."""
        if wanted.fingerprint.id is not None:
            self._ids_met[wanted.fingerprint.id] = (acordao, wanted.values)

    def add(self, source: Source) -> None:
        """So that a later row with its fingerprint finds it."""
        self._by_content[source.fingerprint].append((source.id_key, Match(source)))

    def _unchanged(self, wanted: Wanted) -> Match | None:
        if wanted.uuid in self._by_uuid:
            return Match(self._by_uuid[wanted.uuid])
        id_key, content = wanted.fingerprint
        same_content = self._by_content.get(content, ())
        for their_key, match in same_content:
            if their_key == id_key:
                return match
        # Equal content under two ids is boilerplate, and so two decisions.
        for _their_key, match in same_content:
            if id_key is None or (match.source and match.source.id_key is None):
                return match
        return None

    def match(self, wanted: Wanted) -> Match:
        if unchanged := self._unchanged(wanted):
            return unchanged
        if similar := self._similar.get(wanted.fingerprint):
            free = {pk: self._marks[pk] for pk in similar if pk in self._marks and pk not in self.claimed}
            marks = Marks.of(wanted.values)
            found, pk = closest(marks, free)
            if found == Likeness.SAME:
                return Match(self._sources[pk])
            if pk in self._suspected:
                found, pk = closest(marks, {pk: each for pk, each in free.items() if pk not in self._suspected})
            if found:
                self._suspected.add(pk)
                return Match(twin=self._sources[pk].acordao)
        return Match(twin=self._listed_already(wanted))

    def _listed_already(self, wanted: Wanted) -> Acordao | None:
        """The decision of an earlier row with this id, if only some of their words differ."""
        if wanted.fingerprint.id not in self._ids_met:
            return None
        acordao, values = self._ids_met[wanted.fingerprint.id]
        pair = Comparison(Marks.of(wanted.values), Marks.of(values))
        return acordao if pair.nothing_differs and pair.near_text else None
