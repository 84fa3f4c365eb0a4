"""Whether a decision is, or might be, the one that a seal is on."""

from typing import NamedTuple

from ontology.resemblance import Resemblance
from verbetacao.corpus.matching.marks import Comparison
from verbetacao.corpus.models import HoldReason

BOILERPLATE_FROM = 2  # other cases with its text, when a seal is made


class Finding(NamedTuple):
    reason: HoldReason
    certain: bool


OWN = Finding(HoldReason.ID, certain=True)  # the seal names this very decision


def finding(pair: Comparison, boilerplate: bool) -> Finding | None:
    """`pair` compares the seal's marks with a decision's. `boilerplate` says that other cases have the seal's text."""
    if pair.repetitive:
        return None
    uncontradicted = pair.id is not False and pair.number is not False
    if pair.same_id or pair.same_process:
        if pair.near_text:
            return Finding(HoldReason.TEXT, certain=uncontradicted or pair.same_id)
        # A court that seals a decision often sends no text.
        certain = (uncontradicted and pair.text is None) or (pair.same_id and pair.same_process)
        return Finding(HoldReason.ID if pair.same_id else HoldReason.NUMBER, certain)
    if pair.nothing_differs:
        if not pair.text:
            return None
        bare_copy = pair.text == Resemblance.EQUAL and not pair.theirs.ids and not pair.theirs.numbers
        return Finding(HoldReason.TEXT, certain=bare_copy and pair.distinctive_text and not boilerplate)
    shares_a_name = pair.id or pair.number  # in another court, which may have been corrected
    tells = pair.distinctive_text and (uncontradicted or not boilerplate)
    return Finding(HoldReason.TEXT, certain=False) if (shares_a_name or tells) and pair.near_text else None


def is_another_case(pair: Comparison) -> bool:
    """It has the seal's text, with an id or a number of its own."""
    return False in (pair.id, pair.number) and not pair.id and not pair.number and pair.near_text
