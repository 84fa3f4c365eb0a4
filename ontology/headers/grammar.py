"""The grammar of a header: `Alienação fiduciária. Devedor – intimação pessoal. Nulidade.`

A full stop separates groups, and a spaced dash attaches a qualifier. Each part is a verbete.
"""

import re
from collections.abc import Iterable, Sequence
from enum import StrEnum
from typing import NamedTuple, TypeAlias, TypeVar

from ontology.text.abbreviations import stop_separates
from ontology.text.cleaning import clean
from ontology.text.folding import label_key

Groups: TypeAlias = list[list[str]]
T = TypeVar("T")

# Brackets are matched whole, so that nothing inside them is taken for a boundary.
_BOUNDARY = re.compile(r"\([^()\n]{0,300}\)|(?P<stops>\.+)|(?P<hard>[;\n|•])|(?P<comma>,)")
_DASH = re.compile(r"\s[-–—−]+\s?|[-–—−]\s|(?<!\d)—")
_DASH_OUTSIDE_BRACKETS = re.compile(rf"\([^()]{{0,300}}\)|(?P<dash>{_DASH.pattern})")
_NUMBER_FOLLOWS = re.compile(r"\s*(?:\d|§|[IVXL]+\b|al[ií]nea|inc|par[aá]|caput|n[.º°])", re.IGNORECASE)


class Style(StrEnum):
    KOLLEMATA = "kollemata"  # Devedor – intimação. Nulidade.
    UPPER = "upper"  # DEVEDOR – INTIMAÇÃO. NULIDADE.
    DASHES = "dashes"  # DEVEDOR – INTIMAÇÃO – NULIDADE.
    CNJ = "cnj"  # DEVEDOR. INTIMAÇÃO. NULIDADE.


class Punctuation(NamedTuple):
    between_groups: str
    before_qualifier: str
    upper_case: bool


PUNCTUATION = {
    Style.KOLLEMATA: Punctuation(". ", " – ", upper_case=False),
    Style.UPPER: Punctuation(". ", " – ", upper_case=True),
    Style.DASHES: Punctuation(" – ", " – ", upper_case=True),
    Style.CNJ: Punctuation(". ", ". ", upper_case=True),
}


def split(text: str, commas: bool = False) -> list[str]:
    """The text's groups, still unparsed."""
    pieces = []
    start = 0
    for boundary in _BOUNDARY.finditer(text):
        at, end = boundary.span()
        if boundary["stops"]:
            if not stop_separates(text, at):
                at += 1  # the first stop is an abbreviation's own, and only a second one separates
            separates = at < end
        elif boundary["comma"]:
            separates = commas and not _continues_reference(text, at)
        else:
            separates = bool(boundary["hard"])
        if separates:
            pieces.append(text[start:at])
            start = end
    return [*pieces, text[start:]]


def _continues_reference(text: str, comma: int) -> bool:
    """As in `Art. 5, II` or `2,5 ha`."""
    return text[comma - 1 : comma] in "0123456789º°IVX" and bool(_NUMBER_FOLLOWS.match(text, comma + 1))


def _labels_of(group: str) -> list[str]:
    pieces = []
    start = 0
    for found in _DASH_OUTSIDE_BRACKETS.finditer(group):
        if found["dash"]:
            pieces.append(group[start : found.start()])
            start = found.end()
    pieces.append(group[start:])
    return [piece.strip(" ,:-–—−") for piece in pieces]


def parse(text: str, commas: bool = False) -> Groups:
    """Each group is a verbete and its qualifiers. With `commas`, they separate groups too."""
    return distinct(_labels_of(group) for group in split(clean(text), commas))


def distinct(groups: Iterable[Iterable[str]]) -> Groups:
    """Without labels that have no letter or digit, and with a repeated group counted once."""
    kept: dict[tuple[str, ...], list[str]] = {}
    for group in groups:
        labels: dict[str, str] = {}
        for label in group:
            labels.setdefault(label_key(label), label)
        labels.pop("", None)
        if labels:
            kept.setdefault(tuple(labels), list(labels.values()))
    return list(kept.values())


def grouped(entries: Iterable[tuple[T, bool]]) -> list[list[T]]:
    """From (item, qualifies the one before) to groups."""
    groups: list[list[T]] = []
    for item, qualifies in entries:
        if qualifies and groups:
            groups[-1].append(item)
        else:
            groups.append([item])
    return groups


def flattened(groups: Iterable[Iterable[T]]) -> list[tuple[T, bool]]:
    """The reverse of `grouped`."""
    return [(item, place > 0) for group in groups for place, item in enumerate(group)]


def write(groups: Sequence[Sequence[str]], style: Style = Style.KOLLEMATA) -> str:
    punctuation = PUNCTUATION[style]
    written = [punctuation.before_qualifier.join(group) for group in groups]
    text = punctuation.between_groups.join(group[:1].upper() + group[1:] for group in written)
    if text and not text.endswith("."):
        text += "."
    return text.upper() if punctuation.upper_case else text
