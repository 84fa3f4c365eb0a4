"""A proposal as the `suggest` command and the API give it."""

from typing import TypedDict

from ontology.headers.grammar import Style
from verbetacao.learning.suggesting.engine import Engine
from verbetacao.learning.suggesting.proposals import Proposal

DECIMALS = 5


class ScoredLabel(TypedDict):
    label: str
    score: float
    proposed: bool


class Answer(TypedDict):
    verbetacao: str
    suggestions: list[ScoredLabel]
    categories: list[ScoredLabel]


def as_json(engine: Engine, proposal: Proposal, style: Style) -> Answer:
    verbetes = engine.vocabulary.verbetes
    in_header = proposal.proposed
    suggestions: list[ScoredLabel] = [
        {"label": verbetes[verbete_id].label, "score": round(score, DECIMALS), "proposed": verbete_id in in_header}
        for verbete_id, score in proposal.ranked
    ]
    names = engine.category_names
    chosen = proposal.proposed_categories
    categories: list[ScoredLabel] = [
        {"label": names[category_id], "score": round(score, DECIMALS), "proposed": category_id in chosen}
        for category_id, score in proposal.categories
    ]
    header = engine.vocabulary.header_text(proposal.header, style)
    return {"verbetacao": header, "suggestions": suggestions, "categories": categories}
