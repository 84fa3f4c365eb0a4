"""Records in batches, with all that can be worked out about them without the database."""

import zlib
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ontology.text.folding import words
from verbetacao.corpus import indexing
from verbetacao.imports.merging.identity import Fingerprint, fingerprint
from verbetacao.imports.reading.records import Record

BATCH_ROWS = 3000
BATCH_CHARACTERS = 4_000_000


class Prepared(NamedTuple):
    record: Record
    fingerprint: Fingerprint
    digests: dict[str, int]  # of each field that the record gives, and of its header
    indexed: indexing.Indexed


def prepare(record: Record) -> Prepared:
    ementa_words = words(record.fields["ementa"]) if record.is_decision else []
    digests = {name: _digest(value) for name, value in record.fields.items()}
    if record.groups:
        digests["header"] = _digest(record.groups)
    return Prepared(record, fingerprint(record.fields, ementa_words), digests, indexing.of_ementa(ementa_words))


def _digest(value: object) -> int:
    return zlib.crc32(str(value).encode())


def batched(records: Iterable[Record], most_rows: int) -> Iterator[list[Record]]:
    batch: list[Record] = []
    characters = 0
    for record in records:
        batch.append(record)
        characters += sum(len(cell) for cell in record.row.values() if isinstance(cell, str))
        if len(batch) == most_rows or characters > BATCH_CHARACTERS:
            yield batch
            batch = []
            characters = 0
    if batch:
        yield batch


def prepared(records: Iterable[Record]) -> Iterator[list[Prepared]]:
    return (list(map(prepare, batch)) for batch in batched(records, BATCH_ROWS))
