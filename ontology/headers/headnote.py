"""Find the header that a court wrote at the top of an ementa, in upper case or in the CNJ's 2024 pattern."""

import re
from typing import NamedTuple

from ontology.headers.grammar import Groups, parse
from ontology.text.abbreviations import stop_separates

LONGEST_HEADER = 3000  # characters
LONGEST_VERBETE = 400  # characters
FEWEST_VERBETES = 2
SHORTEST_BODY = 8  # words
_LONGEST_BODY_OPENING = 59  # characters
_DASH_LOOK_AHEAD = 400  # characters

_TITLE = re.compile(r"\s*(?:[\"“]?E ?M ?E ?N ?T ?A\b\s*[-–—:.]*\s*)*[\"“]?", re.IGNORECASE)
_CNJ_SECTION = re.compile(r"(?<![^\s.])(?:[I1]\s*[-–—.)]*\s*(?i:(?:d[oa] )?caso em exame)|(?<=[.\n])\s*CASO EM EXAME)")
_BREAK_IN_MID_VERBETE = re.compile(r"(?<=[^\W\d_]|,)\n(?=[^\W\d_])")
_LOWER_CASE_WORD = re.compile(r"[a-zà-ÿ]{3}|[a-zà-ÿ]{1,2}(?= [a-zà-ÿ])")
_ENDING = re.compile(r"\.+|\n|\s[-–—](?=\s)")
# What may stand between a header's end and the body's first lower-case word: `1. O STF `, `I - A`.
_BODY_OPENING = re.compile(r"(?:[\s\-–—.)(\"“]|\d|\b[IVX]+\b)*(?:[^\W\d_]{1,6}[\s,-]+){0,2}[^\W\d_]?[^\W\d_A-Z]*")
_WORD_THEN_DASH = re.compile(r"[^\W\d_IVX]\s*[-–—] ")
_DASH = re.compile(r"\s[-–—]\s")


class Headnote(NamedTuple):
    groups: Groups
    body_start: int  # the offset in the ementa of what follows the header


def cut(ementa: str) -> Headnote | None:
    """None if there is no clean place to cut."""
    title = _TITLE.match(ementa)
    start = title.end() if title else 0
    section = _CNJ_SECTION.search(ementa, start, start + LONGEST_HEADER)
    end = section.start() if section else _end_of_upper_case(ementa, start)
    if end is None:
        return None
    # An upper-case header is often wrapped over lines.
    groups = parse(_BREAK_IN_MID_VERBETE.sub(" ", ementa[start:end]))
    labels = [label for group in groups for label in group]
    if len(labels) < FEWEST_VERBETES or max(map(len, labels)) > LONGEST_VERBETE:
        return None
    body = ementa[end:].lstrip()
    if len(body.split(maxsplit=SHORTEST_BODY)) < SHORTEST_BODY:
        return None
    return Headnote(groups, body_start=len(ementa) - len(body))


def _end_of_upper_case(ementa: str, start: int) -> int | None:
    lower_case_word = _LOWER_CASE_WORD.search(ementa, start, start + LONGEST_HEADER)
    if not lower_case_word:
        return None
    lower_case_at = lower_case_word.start()
    for ending in _ENDING.finditer(ementa, start, lower_case_at):
        if ending[0] == "." and not stop_separates(ementa, ending.start()):
            continue
        if not _opens_body(ementa[ending.end() : lower_case_at]):
            continue
        is_dash = ending[0].strip() in ("-", "–", "—")
        if is_dash and _DASH.search(ementa, lower_case_at, lower_case_at + _DASH_LOOK_AHEAD):
            return None  # the dashes go on in lower case, so the header has not ended
        return ending.end()
    return None


def _opens_body(text: str) -> bool:
    """Whether this text, which comes just before the first lower-case word, belongs to the body."""
    if len(text) > _LONGEST_BODY_OPENING or not _BODY_OPENING.fullmatch(text):
        return False
    # A short word that a dash ends is the header's last verbete.
    return not _WORD_THEN_DASH.search(text)
