"""A proposal as the `suggest` command and the API give it."""

from typing import Any

from ontology.headers.grammar import Style
from verbetacao.learning.suggesting.serving import Engine, Proposal


def line(engine: Engine, proposal: Proposal, style: Style) -> dict[str, Any]:
    proposed = proposal.proposed
    vocabulary = engine.vocabulary.verbetes
    categories = proposal.proposed_categories
    names = engine.categoriser.hierarchy.names if engine.categoriser else {}
    return {
        "verbetacao": engine.vocabulary.header_text(proposal.header, style),
        "suggestions": [
            {"label": vocabulary[verbete].label, "score": round(probability, 5), "proposed": verbete in proposed}
            for verbete, probability in proposal.ranked
        ],
        "categories": [
            {"label": names[category], "score": round(probability, 5), "proposed": category in categories}
            for category, probability in proposal.categories
        ],
    }
