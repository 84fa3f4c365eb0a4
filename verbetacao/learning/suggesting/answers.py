"""A proposal as the `suggest` command and the API give it."""

from typing import Any

from ontology.header import Style, write
from verbetacao.learning.serving import Engine, Proposal


def line(engine: Engine, proposal: Proposal, style: Style) -> dict[str, Any]:
    proposed, terms = proposal.proposed, engine.terms.terms
    categories, names = (
        proposal.proposed_categories,
        engine.categoriser.hierarchy.tree.categories if engine.categoriser else {},
    )
    return {
        "verbetacao": write(engine.terms.groups(proposal.header), style),
        "suggestions": [
            {"label": terms[verbete].label, "score": round(probability, 5), "proposed": verbete in proposed}
            for verbete, probability in proposal.ranked
        ],
        "categories": [
            {"label": names[category].name, "score": round(probability, 5), "proposed": category in categories}
            for category, probability in proposal.categories
        ],
    }
