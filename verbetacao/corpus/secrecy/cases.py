"""A held decision beside the one that it may be, for an admin to compare."""

from collections.abc import Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from typing import NamedTuple

from verbetacao.corpus.models import Acordao, Preferences
from verbetacao.corpus.secrecy.models import Hold
from verbetacao.corpus.verbetes.vocabulary import current_vocabulary

COMPARED_WORDS = 400
WORTH_MARKING = 0.5  # the likeness below which two texts are easier to read unmarked


class Piece(NamedTuple):
    words: str
    differs: bool  # the other text lacks them


@dataclass(frozen=True)
class Case:
    hold: Hold
    other: Acordao | None  # none for a seal whose decision the site does not have
    our_header: str
    their_header: str
    our_text: list[Piece]
    their_text: list[Piece]


def cases_of(holds: Sequence[Hold]) -> list[Case]:
    sealed = Acordao.objects.in_bulk([hold.seal.decision for hold in holds if hold.seal], field_name="uuid")
    vocabulary = current_vocabulary()
    style = Preferences.load().style
    cases = []
    for hold in holds:
        other = hold.twin or hold.copy_of
        if hold.seal and not other:
            other = sealed.get(hold.seal.decision)
        our_header = vocabulary.header_text(hold.acordao.header, style)
        their_header = vocabulary.header_text(other.header, style) if other else ""
        their_ementa = other.ementa if other else _sealed_text(hold)
        our_text, their_text = _in_pieces(hold.acordao.ementa, their_ementa)
        cases.append(Case(hold, other, our_header, their_header, our_text, their_text))
    return cases


def _sealed_text(hold: Hold) -> str:
    ementas = hold.seal.marks["ementas"] if hold.seal else []
    return ementas[0] if ementas else ""


def _in_pieces(our_ementa: str, their_ementa: str) -> tuple[list[Piece], list[Piece]]:
    our_words = our_ementa.split(maxsplit=COMPARED_WORDS)
    their_words = their_ementa.split(maxsplit=COMPARED_WORDS)
    matcher = SequenceMatcher(None, our_words, their_words, autojunk=False)
    worth_marking = matcher.ratio() > WORTH_MARKING
    ours = []
    theirs = []
    for change, our_start, our_end, their_start, their_end in matcher.get_opcodes():
        differs = worth_marking and change != "equal"
        if our_start < our_end:
            ours.append(Piece(" ".join(our_words[our_start:our_end]), differs))
        if their_start < their_end:
            theirs.append(Piece(" ".join(their_words[their_start:their_end]), differs))
    return ours, theirs
