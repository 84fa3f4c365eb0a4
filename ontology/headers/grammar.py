"""The grammar of a header: `Alienação fiduciária. Devedor – intimação pessoal. Nulidade.`

A full stop separates groups, and a spaced dash attaches a qualifier. Each part is a verbete.
"""

import re
from collections.abc import Iterable, Sequence
from enum import StrEnum
from typing import TypeAlias, TypeVar

from ontology.text.cleaning import clean
from ontology.text.folding import fold, label_key

Groups: TypeAlias = list[list[str]]
T = TypeVar("T")

ABBREVIATIONS = frozenset(
    """
    art arts n nn nr num proc procs fl fls inc incs al paragr pag pags p pp cap tit sec dec decr res prov sum cod
    cf const fed compl est mun ap apel civ crim ag agr emb rel min des dr dra sr sra exmo prof av pub reg regul
    port instr ed vol obs ref
    """.split()
)
# These are words too, or often end a verbete, so they are abbreviations only before a number or lower case.
DOUBTFUL_ABBREVIATIONS = frozenset("no nos par ltda cia etc ex".split())

_BOUNDARY = re.compile(r"\([^()\n]{0,300}\)|(?P<stops>\.+)|(?P<hard>[;\n|•])|(?P<comma>,)")
_DASH = re.compile(r"\s[-–—−]+\s?|[-–—−]\s|(?<!\d)—")
_DASH_OUTSIDE_BRACKETS = re.compile(rf"\([^()]{{0,300}}\)|(?P<dash>{_DASH.pattern})")
_LAST_WORD = re.compile(r"[^\W\d_]+$")
_INITIALISM_SO_FAR = re.compile(r"(?<![^\W\d_])[^\W\d_]\.[^\W\d_]$")
_INITIAL = re.compile(r"[^\W\d_](?:\.|(?![\w-]))")
_NUMBER_FOLLOWS = re.compile(r"\s*(?:\d|§|[IVXL]+\b|al[ií]nea|inc|par[aá]|caput|n[.º°])", re.IGNORECASE)


class Style(StrEnum):
    KOLLEMATA = "kollemata"  # Devedor – intimação. Nulidade.
    UPPER = "upper"  # DEVEDOR – INTIMAÇÃO. NULIDADE.
    DASHES = "dashes"  # DEVEDOR – INTIMAÇÃO – NULIDADE.
    CNJ = "cnj"  # DEVEDOR. INTIMAÇÃO. NULIDADE.


# Between groups, before a qualifier, and whether in upper case.
PUNCTUATION = {
    Style.KOLLEMATA: (". ", " – ", False),
    Style.UPPER: (". ", " – ", True),
    Style.DASHES: (" – ", " – ", True),
    Style.CNJ: (". ", ". ", True),
}


def stop_separates(text: str, at: int) -> bool:
    """Whether the full stop at this offset ends something, and is not part of a number or an abbreviation."""
    before = text[max(at - 20, 0) : at]
    after = text[at + 1 : at + 12]
    if after[:1] in ("º", "°", "ª", ",") or (before[-1:].isdigit() and after[:1].isdigit()):
        return False
    word = _LAST_WORD.search(before)
    if not word:
        return True
    if len(word[0]) == 1 and (_INITIALISM_SO_FAR.search(before) or _INITIAL.match(after)):
        return False
    folded = fold(word[0])
    following = after.lstrip()[:1]
    if folded in DOUBTFUL_ABBREVIATIONS:
        return not (following.isdigit() or following.islower() or fold(after).startswith("unico"))
    # In `TJ/AL.` and `TJ-AP.` the letters are a state.
    return folded not in ABBREVIATIONS or (len(folded) == 2 and before[: word.start()].endswith(("/", "-")))


def split(text: str, commas: bool = False) -> list[str]:
    """The text's groups, still unparsed."""
    pieces = []
    start = 0
    for boundary in _BOUNDARY.finditer(text):
        at, end = boundary.span()
        if boundary["stops"]:
            ends_abbreviation = not stop_separates(text, at)
            if ends_abbreviation and end - at == 1:
                continue
            at += ends_abbreviation
        elif not (boundary["hard"] or (commas and boundary["comma"] and not _continues_reference(text, at))):
            continue
        pieces.append(text[start:at])
        start = end
    return [*pieces, text[start:]]


def _continues_reference(text: str, comma: int) -> bool:
    """As in `Art. 5, II` or `2,5 ha`."""
    return text[comma - 1 : comma] in "0123456789º°IVX" and bool(_NUMBER_FOLLOWS.match(text, comma + 1))


def _parts(group: str) -> list[str]:
    cuts = [found.span() for found in _DASH_OUTSIDE_BRACKETS.finditer(group) if found["dash"]]
    starts = [0, *(end for _, end in cuts)]
    ends = [*(start for start, _ in cuts), len(group)]
    return [group[start:end].strip(" ,:-–—−") for start, end in zip(starts, ends, strict=True)]


def parse(text: str, commas: bool = False) -> Groups:
    """Each group is a verbete and its qualifiers. With `commas`, they separate groups too."""
    return distinct(_parts(group) for group in split(clean(text), commas))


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
    return [(item, place > 0) for group in groups for place, item in enumerate(group)]


def write(groups: Sequence[Sequence[str]], style: Style = Style.KOLLEMATA) -> str:
    between, before_qualifier, upper = PUNCTUATION[style]
    written = [before_qualifier.join(group) for group in groups]
    text = between.join(group[:1].upper() + group[1:] for group in written)
    if text and not text.endswith("."):
        text += "."
    return text.upper() if upper else text
