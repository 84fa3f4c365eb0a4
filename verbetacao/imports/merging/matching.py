"""Find, for each record of a file, the decision that it is or may be."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple
from uuid import UUID

from django.db.models import Max, Q

from verbetacao.corpus.fields import DecisionFields
from verbetacao.corpus.matching import lookup
from verbetacao.corpus.matching.marks import Comparison, Marks, marks_of
from verbetacao.corpus.models import Acordao, Source
from verbetacao.imports.merging.batches import Prepared
from verbetacao.imports.merging.identity import Fingerprint, Likeness, closest


@dataclass(frozen=True)
class Match:
    source: Source | None = None  # of the decision that the record is
    superseded: bool = False  # an admin has settled that another wording of it stands
    twin: Acordao | None = None  # failing a source, a decision that the record may be


class _SameContent(NamedTuple):
    id_key: int | None
    match: Match


class _EarlierRow(NamedTuple):
    acordao: Acordao
    fields: DecisionFields


class Matcher:
    """Matches the records of one file. For each batch, call `load` and then `match` for each of its records."""

    def __init__(self) -> None:
        self.claimed: set[int] = set()  # decisions that an earlier row was
        self._suspected: set[int] = set()  # and those that one may be, which no second row is held against
        self._newest_before: int | None = None  # the last decision from before this file

    def load(self, batch: Sequence[Prepared]) -> None:
        self._sources: dict[int, Source] = {}
        self._by_uuid: dict[UUID | None, Source] = {}
        self._by_content: dict[int, list[_SameContent]] = defaultdict(list)
        self._similar_ids: dict[Fingerprint, set[int]] = {}
        self._marks: dict[int, Marks] = {}
        self._earlier_rows: dict[int | None, _EarlierRow] = {}  # by the key of their id
        self._in_batch = {prepared.fingerprint for prepared in batch}
        self._load_unchanged(batch)
        self._load_superseded(batch)
        changed = [prepared for prepared in batch if not self._unchanged(prepared)]
        self._load_similar(changed)
        self._load_earlier_rows(changed)

    def match(self, prepared: Prepared) -> Match:
        return self._unchanged(prepared) or self._similar(prepared) or Match(twin=self._listed_already(prepared))

    def note_row(self, prepared: Prepared, acordao: Acordao) -> None:
        """That a row was this decision, which may not be stored yet."""
        if prepared.fingerprint.id is not None:
            self._earlier_rows[prepared.fingerprint.id] = _EarlierRow(acordao, prepared.record.fields)

    def note_source(self, source: Source) -> None:
        """So that a later row with its fingerprint finds it."""
        self._by_content[source.fingerprint].append(_SameContent(source.id_key, Match(source)))

    def _fetch(self, condition: Q) -> list[Source]:
        """Each source is one object throughout a batch, however it was found."""
        # Apart from the join, which the planner starts from the wrong end while an import outgrows its statistics.
        ids = list(Source.objects.filter(condition).values_list("pk", flat=True))
        if not ids:
            return []
        found = Source.objects.filter(pk__any=ids, acordao__discarded=False).select_related("acordao").order_by("pk")
        return [self._sources.setdefault(source.pk, source) for source in found]

    def _load_unchanged(self, batch: Sequence[Prepared]) -> None:
        wanted = Q(fingerprint__any={prepared.fingerprint.content for prepared in batch})
        if uuids := {prepared.record.uuid for prepared in batch} - {None}:
            exported = Acordao.objects.filter(uuid__any=uuids)
            wanted |= Q(pk__any=list(exported.values_list("pk", flat=True)))
        for source in self._fetch(wanted):
            self.note_source(source)
            self._by_uuid[source.acordao.uuid] = source

    def _load_superseded(self, batch: Sequence[Prepared]) -> None:
        """The row of a copy that gave way to its twin means the twin."""
        contents = {prepared.fingerprint.content for prepared in batch}
        copies = Source.objects.filter(fingerprint__any=contents, superseded_by__isnull=False)
        rows = list(copies.values_list("fingerprint", "id_key", "superseded_by"))
        if not rows:
            return
        self._fetch(Q(pk__any=[twin_id for _content, _id_key, twin_id in rows]))
        for content, id_key, twin_id in rows:
            if twin_id in self._sources:
                match = Match(self._sources[twin_id], superseded=True)
                self._by_content[content].append(_SameContent(id_key, match))

    def _load_similar(self, changed: Sequence[Prepared]) -> None:
        """Only decisions from before this file: two of its own rows are two decisions, unless they share an id."""
        if self._newest_before is None:
            self._newest_before = Acordao.everything.aggregate(last=Max("pk"))["last"] or 0
        if not changed or not self._newest_before:
            return
        probes = [lookup.keys_of(Marks.of(prepared.record.fields), prepared.indexed.text_keys) for prepared in changed]
        found = lookup.DECISIONS.find(probes, lookup.FOR_DUPLICATES, self._newest_before)
        self._similar_ids = {prepared.fingerprint: ids for prepared, ids in zip(changed, found, strict=True) if ids}
        sources = self._fetch(Q(pk__any=set().union(*found) - self.claimed))
        self._marks = marks_of([source.acordao for source in sources if not self._has_own_row(source)])

    def _has_own_row(self, source: Source) -> bool:
        """In this batch, so that it is not another row's."""
        return any(Fingerprint(id_key, source.fingerprint) in self._in_batch for id_key in (source.id_key, None))

    def _load_earlier_rows(self, changed: Sequence[Prepared]) -> None:
        """The decisions of this file's earlier batches, for the ids that come again."""
        if not self.claimed:
            return
        id_keys = {prepared.fingerprint.id for prepared in changed} - {None}
        for source in self._fetch(Q(id_key__any=id_keys)):
            if source.pk in self.claimed:
                self._earlier_rows[source.id_key] = _EarlierRow(source.acordao, source.acordao.as_fields())

    def _unchanged(self, prepared: Prepared) -> Match | None:
        if exported := self._by_uuid.get(prepared.record.uuid):
            return Match(exported)
        id_key = prepared.fingerprint.id
        same_content = self._by_content.get(prepared.fingerprint.content, ())
        for known in same_content:
            if known.id_key == id_key:
                return known.match
        # Equal content under two ids is boilerplate, and so two decisions.
        for known in same_content:
            source = known.match.source
            if id_key is None or (source and source.id_key is None):
                return known.match
        return None

    def _similar(self, prepared: Prepared) -> Match | None:
        similar_ids = self._similar_ids.get(prepared.fingerprint)
        if not similar_ids:
            return None
        unclaimed = {pk: self._marks[pk] for pk in similar_ids if pk in self._marks and pk not in self.claimed}
        marks = Marks.of(prepared.record.fields)
        found = closest(marks, unclaimed)
        if found.likeness == Likeness.SAME:
            return Match(self._sources[found.acordao_id])
        if found.acordao_id in self._suspected:
            unsuspected = {pk: theirs for pk, theirs in unclaimed.items() if pk not in self._suspected}
            found = closest(marks, unsuspected)
        if found.likeness == Likeness.OTHER:
            return None
        self._suspected.add(found.acordao_id)
        return Match(twin=self._sources[found.acordao_id].acordao)

    def _listed_already(self, prepared: Prepared) -> Acordao | None:
        """The decision of an earlier row with this id, if only some of their words differ."""
        earlier = self._earlier_rows.get(prepared.fingerprint.id)
        if not earlier:
            return None
        pair = Comparison(Marks.of(prepared.record.fields), Marks.of(earlier.fields))
        return earlier.acordao if pair.nothing_differs and pair.near_text else None
