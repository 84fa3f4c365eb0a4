"""Tell a full stop that ends something from one inside a number, an initialism or a legal abbreviation."""

import re

from ontology.text.folding import fold

ABBREVIATIONS = frozenset(
    """
    art arts n nn nr num proc procs fl fls inc incs al paragr pag pags p pp cap tit sec dec decr res prov sum cod
    cf const fed compl est mun ap apel civ crim ag agr emb rel min des dr dra sr sra exmo prof av pub reg regul
    port instr ed vol obs ref
    """.split()
)
# These are words too, or often end a verbete, so they are abbreviations only before a number or lower case.
DOUBTFUL_ABBREVIATIONS = frozenset("no nos par ltda cia etc ex".split())

_LOOK_BEHIND = 20  # characters
_LOOK_AHEAD = 11  # characters

_LAST_WORD = re.compile(r"[^\W\d_]+$")
_INITIALISM_SO_FAR = re.compile(r"(?<![^\W\d_])[^\W\d_]\.[^\W\d_]$")
_INITIAL = re.compile(r"[^\W\d_](?:\.|(?![\w-]))")


def stop_separates(text: str, at: int) -> bool:
    """Whether the full stop at this offset ends something, and is not part of a number or an abbreviation."""
    before = text[max(at - _LOOK_BEHIND, 0) : at]
    after = text[at + 1 : at + 1 + _LOOK_AHEAD]
    if after[:1] in ("º", "°", "ª", ","):
        return False
    if before[-1:].isdigit() and after[:1].isdigit():
        return False
    word = _LAST_WORD.search(before)
    if not word:
        return True
    if len(word[0]) == 1 and (_INITIALISM_SO_FAR.search(before) or _INITIAL.match(after)):
        return False
    folded = fold(word[0])
    if folded in DOUBTFUL_ABBREVIATIONS:
        following = after.lstrip()[:1]
        return not (following.isdigit() or following.islower() or fold(after).startswith("unico"))
    if folded in ABBREVIATIONS:
        # In `TJ/AL.` and `TJ-AP.` the letters are a state.
        return len(folded) == 2 and before[: word.start()].endswith(("/", "-"))
    return True
