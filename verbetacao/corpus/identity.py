"""Whether a record is a decision that the site already has."""

import hashlib
from collections import defaultdict
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, NamedTuple
from uuid import UUID

from django.db.models import Q

from ontology.folding import label_key, words
from verbetacao.corpus.models import Acordao, Source
from verbetacao.corpus.reading.records import Record

ALIKE = 0.6  # the share of words in common from which two ementas are wordings of one
MOST_COMPARED = 20


def digest(*parts: object) -> int:
    return int.from_bytes(hashlib.blake2b("\0".join(map(str, parts)).encode(), digest_size=8).digest(), signed=True)


class Keys(NamedTuple):
    id: int | None  # a digest of court and source id, if there is an id
    content: int  # one of court, process number, date and ementa


def keys(values: Mapping[str, Any], ementa_words: Sequence[str]) -> Keys:
    court = label_key(values.get("tribunal", ""))
    content = digest(court, _number(values.get("processo", "")), values.get("data"), " ".join(ementa_words))
    return Keys(digest(court, values["source_id"]) if "source_id" in values else None, content)


def _number(processo: str) -> str:
    return "".join(words(processo)).lstrip("0")


def _likeness(values: Mapping[str, Any], acordao: Acordao) -> float:
    """For a record with the decision's id: zero if it is plainly another decision, else more the closer it is."""
    numbers, days = (_number(values.get("processo", "")), _number(acordao.processo)), (values.get("data"), acordao.data)
    # What an editor corrected is no sign of a difference.
    same_number = numbers[0] == numbers[1] if all(numbers) and "processo" not in acordao.edited_fields else None
    same_day = days[0] == days[1] if all(days) and "data" not in acordao.edited_fields else None
    ours, theirs = set(words(acordao.ementa)), set(words(values["ementa"]))
    shared = len(ours & theirs) / max(len(ours), len(theirs), 1)
    if same_number is False or (same_day is False and not same_number):
        return 0
    return 1 + shared if shared >= ALIKE or (same_number and same_day) else 0


def _our_uuid(record: Record) -> UUID | None:
    with suppress(ValueError):
        return UUID(str(record.row["uuid"])) if "uuid" in record.row else None
    return None


@dataclass
class Matcher:
    """Matches the records of one file, a batch at a time."""

    claimed: set[int] = field(default_factory=set)  # decisions that an earlier row was
    by_content: dict[int, list[Source]] = field(default_factory=dict)
    by_id: dict[int | None, list[Source]] = field(default_factory=dict)
    by_uuid: dict[UUID | None, Source] = field(default_factory=dict)
    unsaved: list[Source] = field(default_factory=list)  # what a dry run would have added
    in_batch: set[int] = field(default_factory=set)

    def load(self, records: Sequence[Record], their_keys: Sequence[Keys]) -> None:
        self.by_content, self.by_id, self.by_uuid = defaultdict(list), defaultdict(list), {}
        self.in_batch = {content for _, content in their_keys}
        wanted = Q(fingerprint__any=self.in_batch) | Q(id_key__any={key for key, _ in their_keys if key is not None})
        if uuids := set(filter(None, map(_our_uuid, records))):
            wanted |= Q(pk__any=list(Acordao.objects.filter(uuid__any=uuids).values_list("pk", flat=True)))
        for source in Source.objects.filter(wanted, acordao__discarded=False).select_related("acordao").order_by("pk"):
            self.add(source)
            self.by_uuid[source.acordao.uuid] = source

        for source in self.unsaved:
            if source.fingerprint in self.in_batch:
                self.add(source)

    def add(self, source: Source) -> None:
        self.by_content[source.fingerprint].append(source)
        if source.id_key is not None:
            self.by_id[source.id_key].append(source)

    def to_seal(self, record: Record, id_key: int | None) -> list[Source]:
        """A court that seals a decision often blanks or replaces its ementa, so the id is enough, unless the process differs."""
        if not record.values.get("secret"):
            return []
        if exported := self.by_uuid.get(_our_uuid(record)):
            return [exported]
        number = _number(record.values.get("processo", ""))
        return [
            each for each in self.by_id.get(id_key, []) if not number or _number(each.acordao.processo) in ("", number)
        ]

    def match(self, record: Record, id_key: int | None, content: int) -> Source | None:
        if exported := self.by_uuid.get(_our_uuid(record)):
            return exported
        # Equal content under two ids is boilerplate, and so two decisions.
        same = [
            source for source in self.by_content.get(content, ()) if id_key is None or source.id_key in (None, id_key)
        ]
        if same:
            return max(same, key=lambda source: source.id_key == id_key)
        # Failing that, a corrected row: but not of a decision that has a row of its own in this file.
        others = [
            source
            for source in self.by_id.get(id_key, [])[:MOST_COMPARED]
            if source.acordao.pk and source.acordao.pk not in self.claimed and source.fingerprint not in self.in_batch
        ]
        likeness, best = max(
            ((_likeness(record.values, source.acordao), source) for source in others),
            key=lambda pair: pair[0],
            default=(0, None),
        )
        return best if likeness else None
