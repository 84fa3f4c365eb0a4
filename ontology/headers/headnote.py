"""Find the header that a court wrote at the top of an ementa, in upper case or in the CNJ's 2024 pattern."""

import re

from ontology.headers.grammar import Groups, parse, stop_separates

LONGEST_HEADER = 3000
LONGEST_VERBETE = 400
SHORTEST_BODY = 8  # characters, characters and words

_TITLE = re.compile(r"\s*(?:[\"“]?E ?M ?E ?N ?T ?A\b\s*[-–—:.]*\s*)*[\"“]?", re.IGNORECASE)
_CNJ_SECTION = re.compile(r"(?<![^\s.])(?:[I1]\s*[-–—.)]*\s*(?i:(?:d[oa] )?caso em exame)|(?<=[.\n])\s*CASO EM EXAME)")
_LOWER_CASE_WORD = re.compile(r"[a-zà-ÿ]{3}|[a-zà-ÿ]{1,2}(?= [a-zà-ÿ])")
_ENDING = re.compile(r"\.+|\n|\s[-–—](?=\s)")
# What may stand between a header's end and the body's first lower-case word: `1. O STF `, `I - A`.
_BODY_OPENING = re.compile(r"(?:[\s\-–—.)(\"“]|\d|\b[IVX]+\b)*(?:[^\W\d_]{1,6}[\s,-]+){0,2}[^\W\d_]?[^\W\d_A-Z]*")
_DASH = re.compile(r"\s[-–—]\s")


def cut(ementa: str) -> tuple[Groups, int] | None:
    """The header and the offset of the body, or None if there is no clean place to cut."""
    start = _TITLE.match(ementa).end()  # type: ignore[union-attr]
    section = _CNJ_SECTION.search(ementa, start, start + LONGEST_HEADER)
    end = section.start() if section else _end_of_upper_case(ementa, start)
    if end is None:
        return None
    # An upper-case header is often wrapped over lines.
    groups = parse(re.sub(r"(?<=[^\W\d_]|,)\n(?=[^\W\d_])", " ", ementa[start:end]))
    labels = [label for group in groups for label in group]
    if (
        len(labels) < 2
        or max(map(len, labels)) > LONGEST_VERBETE
        or len(ementa[end:].split(None, SHORTEST_BODY)) < SHORTEST_BODY
    ):
        return None
    return groups, len(ementa) - len(ementa[end:].lstrip())


def _end_of_upper_case(ementa: str, start: int) -> int | None:
    lower = _LOWER_CASE_WORD.search(ementa, start, start + LONGEST_HEADER)
    if not lower:
        return None
    for ending in _ENDING.finditer(ementa, start, lower.start()):
        if ending[0] == "." and not stop_separates(ementa, ending.start()):
            continue
        between = ementa[ending.end() : lower.start()]
        # Two short words there could as well be the header's last verbete, unless nothing ends them.
        if len(between) < 60 and _BODY_OPENING.fullmatch(between) and not re.search(r"[^\W\d_IVX]\s*[-–—] ", between):
            # Where the dashes go on in lower case, the header has not ended.
            chained = (
                ending[0].strip() in ("-", "–", "—")
                and len(_DASH.findall(ementa, lower.start(), lower.start() + 400)) > 0
            )
            return None if chained else ending.end()
    return None
