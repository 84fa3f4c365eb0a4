"""Find, among very many decisions or seals, the few that are worth comparing with a given one."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple
from zlib import crc32

from django.db import connection

from ontology.text.resemblance import sketch
from verbetacao.core.db.bulk import insert_values
from verbetacao.corpus.matching.marks import Marks
from verbetacao.corpus.secrecy.models import DecisionKey, LookupKey, SealKey

RARE = 5  # owners of a run of words
MOST_PROBED = 200_000  # characters, up to which a write's texts are looked for by all their runs
MOST_RUNS = 2000  # of one text
ANY_ID = 2**62

Keys = set[int]  # hashes of an id, a process number, a whole text, and runs of its words


class Depth(NamedTuple):
    """How many of a key's owners are looked at, newest first."""

    by_name: int  # an id or a number
    by_text: int


FOR_SEALS = Depth(by_name=1000, by_text=500)
FOR_DUPLICATES = Depth(by_name=20, by_text=30)


def keys_of(marks: Marks, text_keys: Iterable[int] | None = None) -> Keys:
    """`text_keys` is the ementa's sketch, if that has been worked out."""
    if text_keys is None:
        text_keys = (key for text in marks.texts for key in sketch(text))
    keys = set(text_keys)
    keys.update(_name_key(f"id {source_id}") for source_id in marks.ids)
    keys.update(_name_key(f"number {number}") for number in marks.numbers)
    return keys


def _name_key(name: str) -> int:
    """Always negative, which tells it from a text's key."""
    return -1 - crc32(name.encode())


def without_names(keys: Keys) -> Keys:
    """Those of the text alone."""
    return {key for key in keys if key >= 0}


def every_run(marks: Marks) -> Keys:
    """Keys that also find one text inside another."""
    return {key for text in marks.texts for key in sketch(text, MOST_RUNS)}


def with_every_run(keys: Sequence[Keys], marks: Sequence[Marks]) -> Sequence[Keys]:
    """With every run of each text, unless they are a large batch, which cannot afford that."""
    if sum(len(ementa) for each in marks for ementa in each.ementas) > MOST_PROBED:
        return keys
    return [own | every_run(each) for own, each in zip(keys, marks, strict=True)]


@dataclass(frozen=True)
class KeyTable:
    """Keys are only ever added, so a corrected decision is still found by what it had."""

    model: type[LookupKey]

    def add(self, keys: Mapping[int, Keys], new: bool) -> None:
        """`keys` are by their owner's id. `new` owners have none yet, and go in the quicker way."""
        rows = sorted((key, owner) for owner, its_keys in keys.items() for key in its_keys)
        if not rows:
            return
        if new:
            insert_values(self.model, ["key", "owner"], rows)
        else:
            made = (self.model(key=key, owner=owner) for key, owner in rows)
            self.model._default_manager.bulk_create(made, batch_size=5000, ignore_conflicts=True)

    def find(self, probes: Sequence[Keys], depth: Depth, up_to: int = ANY_ID) -> list[set[int]]:
        """For each probe, the owners with its id, its number, or enough of its text."""
        sql = f"""
            SELECT * FROM (
                SELECT wanted, ARRAY(
                    SELECT owner FROM {self.model._meta.db_table} WHERE key = wanted AND owner <= %s
                    ORDER BY owner DESC LIMIT CASE WHEN wanted < 0 THEN %s ELSE %s END
                ) AS owners
                FROM unnest(%s::bigint[]) AS wanted OFFSET 0
            ) AS found WHERE owners <> '{{}}'
        """  # noqa: S608 (the names are ours)
        wanted = sorted(set().union(*probes))
        if not wanted:
            return [set() for _ in probes]
        with connection.cursor() as cursor:
            cursor.execute(sql, [up_to, depth.by_name, depth.by_text, wanted])
            owners_of = dict(cursor.fetchall())
        return [_worth_comparing(probe, owners_of) for probe in probes]


def _worth_comparing(probe: Keys, owners_of: Mapping[int, list[int]]) -> set[int]:
    """An id, a number or a rare run of words is enough. Of the commoner runs it takes two."""
    found: set[int] = set()
    common: list[int] = []
    for key in probe & owners_of.keys():
        if key < 0 or len(owners_of[key]) <= RARE:
            found.update(owners_of[key])
        else:
            common += owners_of[key]
    if common:
        found.update(owner for owner, shared in Counter(common).items() if shared > 1)
    return found


DECISIONS = KeyTable(DecisionKey)
SEALS = KeyTable(SealKey)
