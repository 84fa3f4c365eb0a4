"""Whether a decision is, or might be, the one that a seal is on. docs/secrecy.md gives these rules in words."""

from collections.abc import Iterable
from itertools import islice
from typing import NamedTuple

from ontology.text.resemblance import Resemblance, contains
from verbetacao.corpus.matching.marks import Comparison
from verbetacao.corpus.secrecy.models import HoldReason

BOILERPLATE_FROM = 2  # other cases with a seal's text
LONG_TEXT = 40  # words


class Finding(NamedTuple):
    reason: HoldReason
    certain: bool = False


OWN = Finding(HoldReason.ID, certain=True)  # the seal names this very decision


def finding(pair: Comparison, boilerplate: bool) -> Finding | None:
    """`pair` compares the seal's marks with a decision's. `boilerplate` says that other cases have the seal's text."""
    if pair.same_id or pair.same_process:
        return _by_name(pair)
    if pair.id and pair.number and pair.text is None:
        return Finding(HoldReason.ID)  # the court's name may only be written another way
    if pair.nothing_differs and pair.text == Resemblance.EQUAL:
        bare_copy = not pair.theirs.ids and not pair.theirs.numbers
        return Finding(HoldReason.TEXT, certain=bare_copy and pair.distinctive_text and not boilerplate)
    return Finding(HoldReason.TEXT) if _text_tells(pair, boilerplate) else None


def _by_name(pair: Comparison) -> Finding:
    uncontradicted = pair.id is not False and pair.number is not False
    if pair.near_text:
        return Finding(HoldReason.TEXT, certain=uncontradicted or pair.same_id)
    # A court that seals a decision often sends no text.
    certain = (uncontradicted and pair.text is None) or (pair.same_id and pair.same_process)
    return Finding(HoldReason.ID if pair.same_id else HoldReason.NUMBER, certain)


def _text_tells(pair: Comparison, boilerplate: bool) -> bool:
    """The more the details speak for another case, the more the text must say."""
    particular = pair.distinctive_text and not boilerplate
    if pair.nothing_differs:
        return bool(pair.text) or (particular and _has_whole_text(pair))
    if pair.id or pair.number:
        return pair.near_text  # in another court, which may have been corrected
    if pair.id is not False and pair.number is not False:
        return pair.distinctive_text and pair.near_text
    if not particular:
        return False
    if not pair.repetitive:
        return pair.near_text or (pair.text == Resemblance.PART and pair.same_sitting)
    is_long = any(len(text) >= LONG_TEXT for text in pair.ours.texts)
    if pair.same_sitting and is_long and pair.text == Resemblance.EQUAL:
        return True
    from_another_source = not pair.numbers_of_one_kind and False not in (pair.court, pair.day)
    # A decision that once had another text has been given this one, perhaps by a slip.
    return (from_another_source or pair.had_another_text) and pair.near_text


def shares_text(pair: Comparison) -> bool:
    return bool(pair.text) or _has_whole_text(pair)


def _has_whole_text(pair: Comparison) -> bool:
    return any(contains(theirs, ours) for ours in pair.ours.texts for theirs in pair.theirs.texts)


def is_boilerplate(pairs: Iterable[Comparison]) -> bool:
    """Whether enough of these decisions have the seal's text, with an id or a number of their own."""
    cases = (
        pair for pair in pairs if False in (pair.id, pair.number) and not pair.id and not pair.number and pair.near_text
    )
    return len(list(islice(cases, BOILERPLATE_FROM))) == BOILERPLATE_FROM


def grounds(pair: Comparison) -> str:
    """What an admin weighed in releasing a decision. If that changes, they are asked again."""
    text = None if pair.text is None else pair.text.name
    return f"text {text}, id {pair.id}, number {pair.number}"
