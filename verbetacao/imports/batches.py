"""Records in batches, with all that can be worked out about them without the database."""

import zlib
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from ontology.text.folding import words
from verbetacao.corpus import indexing
from verbetacao.imports.identity import Wanted, fingerprint
from verbetacao.imports.reading.columns import FIELDS
from verbetacao.imports.reading.records import Record

BATCH_ROWS = 3000
BATCH_CHARACTERS = 4_000_000


class Prepared(NamedTuple):
    record: Record
    wanted: Wanted
    offered: dict[str, Any]  # what the record says; it has no word on a field that it lacks or leaves empty
    digests: dict[str, int]  # of those fields
    indexed: indexing.Indexed


def prepare(record: Record) -> Prepared:
    ementa = words(record.values["ementa"]) if record.is_decision else []
    offered = {name: value for name, value in record.values.items() if name in FIELDS}
    if record.groups:
        offered["header"] = record.groups
    digests = {name: zlib.crc32(str(value).encode()) for name, value in offered.items()}
    indexed = indexing.of_ementa(ementa)
    wanted = Wanted(offered, record.uuid, fingerprint(record.values, ementa), indexed.text_keys)
    return Prepared(record, wanted, offered, digests, indexed)


def batched(records: Iterable[Record]) -> Iterator[list[Record]]:
    batch: list[Record] = []
    characters = 0
    for record in records:
        batch.append(record)
        characters += sum(len(cell) for cell in record.row.values() if isinstance(cell, str))
        if len(batch) == BATCH_ROWS or characters > BATCH_CHARACTERS:
            yield batch
            batch = []
            characters = 0
    if batch:
        yield batch


def prepared(records: Iterable[Record]) -> Iterator[list[Prepared]]:
    return (list(map(prepare, batch)) for batch in batched(records))
