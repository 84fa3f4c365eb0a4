"""Evidence as people may see it."""

from collections.abc import Sequence
from dataclasses import dataclass

from classifier.records import Document
from verbetacao.corpus.models import PUBLISHED, Acordao
from verbetacao.learning.suggesting.engine import Engine

SIMILAR = 3  # decisions shown for each verbete
LOOKED_AT = 5  # of those that the model recalls for it
SHOWN_FIELDS = ("uuid", "source_id", "tribunal", "processo", "data", "ementa", "body_start", "header", "verbete_ids")


@dataclass(frozen=True)
class VisibleEvidence:
    passages: list[tuple[int, int]]
    similar: list[Acordao]


def visible_evidence(
    engine: Engine, document: Document, verbete_ids: Sequence[int], besides: int | None = None
) -> dict[int, VisibleEvidence]:
    """The model may recall a decision that has since become secret or lost the verbete, so each is checked.

    The decision whose id is `besides` is not cited.
    """
    recalled = engine.explain(document, verbete_ids)
    recalled_ids = {pk for evidence in recalled.values() for pk in evidence.examples[:LOOKED_AT]} - {besides}
    rows = Acordao.objects.filter(PUBLISHED, pk__any=recalled_ids).only(*SHOWN_FIELDS)
    published = {acordao.pk: acordao for acordao in rows}
    visible = {}
    for verbete_id, evidence in recalled.items():
        acordaos = [published[pk] for pk in evidence.examples if pk in published]
        with_verbete = [acordao for acordao in acordaos if verbete_id in acordao.verbete_ids]
        visible[verbete_id] = VisibleEvidence(evidence.passages, with_verbete[:SIMILAR])
    return visible
