"""Evidence as people may see it."""

from collections.abc import Sequence
from dataclasses import dataclass

from classifier.records import Document
from verbetacao.corpus.models import PUBLISHED, Acordao
from verbetacao.learning.suggesting.serving import Engine

SIMILAR = 3
LOOKED_AT = 5


@dataclass(frozen=True)
class Grounds:
    passages: list[tuple[int, int]]
    similar: list[Acordao]


def grounds(
    engine: Engine, document: Document, verbetes: Sequence[int], besides: int | None = None
) -> dict[int, Grounds]:
    """The model may recall a decision that has since become secret or lost the verbete, so each is checked."""
    evidence = engine.explain(document, verbetes)
    recalled = {example for each in evidence.values() for example in each.examples[:LOOKED_AT]} - {besides}
    shown = Acordao.objects.filter(PUBLISHED, pk__any=recalled)
    fields = ("uuid", "source_id", "tribunal", "processo", "data", "ementa", "body_start", "header", "verbete_ids")
    decisions = {acordao.pk: acordao for acordao in shown.only(*fields)}
    return {
        verbete: Grounds(
            each.passages,
            [decisions[pk] for pk in each.examples if pk in decisions and verbete in decisions[pk].verbete_ids][
                :SIMILAR
            ],
        )
        for verbete, each in evidence.items()
    }
