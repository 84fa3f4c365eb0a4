"""The corpus as the engine's plain data."""

from collections.abc import Iterator
from dataclasses import dataclass

from classifier.records import Document, Example
from verbetacao.core.db.queries import snapshot
from verbetacao.corpus.models import PUBLISHED, Acordao
from verbetacao.corpus.verbetes.vocabulary import Vocabulary, current_vocabulary
from verbetacao.corpus.writes import last_change
from verbetacao.imports.reading.records import Record


def document_of(acordao: Acordao) -> Document:
    return Document(acordao.body, acordao.tribunal, acordao.data)


def document_in(record: Record) -> Document:
    return Document(record.body, record.fields.get("tribunal", ""), record.fields.get("data"))


@dataclass(frozen=True)
class TrainingSet:
    examples: list[Example]
    labels: dict[int, str]
    listed: set[int]  # the verbetes that may be suggested even if no header has them
    last_change: int  # in the change log


def training_set() -> TrainingSet:
    """Published decisions alone: a model never learns from its own proposals, nor from a secret decision."""
    with snapshot():
        vocabulary = current_vocabulary()
        listed = {verbete_id for verbete_id in vocabulary.offered if vocabulary.verbetes[verbete_id].listed}
        return TrainingSet(list(_examples(vocabulary)), vocabulary.offered, listed, last_change())


def _examples(vocabulary: Vocabulary) -> Iterator[Example]:
    """A header counts for its verbetes that may be suggested, and a decision without any is left out."""
    offered = vocabulary.offered
    published = Acordao.objects.filter(PUBLISHED).order_by("pk")
    rows = published.values_list("pk", "ementa", "body_start", "tribunal", "data", "header", "rejected_ids")
    for pk, ementa, body_start, court, day, header, rejected_ids in rows.iterator(5000):
        if entries := [entry for entry in header if entry.verbete_id in offered]:
            yield Example(
                id=pk,
                document=Document(ementa[body_start:], court, day),
                labels=[entry.verbete_id for entry in entries],
                qualifies=[entry.qualifies for entry in entries],
                rejected=vocabulary.current_ids(rejected_ids),
            )
