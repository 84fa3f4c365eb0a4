"""The corpus as the engine's plain data."""

from dataclasses import dataclass

from classifier.records import Document, Example
from verbetacao.core.db.queries import snapshot
from verbetacao.corpus.models import PUBLISHED, Acordao
from verbetacao.corpus.vocabulary import current_vocabulary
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
    listed: set[int]
    last_change: int


def training_set() -> TrainingSet:
    """Published decisions alone: a model never learns from its own proposals, nor from a secret decision."""
    with snapshot():
        vocabulary = current_vocabulary()
        offered = vocabulary.offered
        rows = Acordao.objects.filter(PUBLISHED).order_by("pk")
        examples = []
        for pk, ementa, start, court, day, header, rejected in rows.values_list(
            "pk", "ementa", "body_start", "tribunal", "data", "header", "rejected_ids"
        ).iterator(5000):
            if kept := [entry for entry in header if entry.verbete_id in offered]:
                labels = [entry.verbete_id for entry in kept]
                qualifies = [entry.qualifies for entry in kept]
                rejected_now = vocabulary.current_ids(rejected)
                examples.append(Example(pk, Document(ementa[start:], court, day), labels, qualifies, rejected_now))
        listed = {verbete for verbete in offered if vocabulary.verbetes[verbete].listed}
        return TrainingSet(examples, offered, listed, last_change())
