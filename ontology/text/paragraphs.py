"""An ementa laid out for reading. Courts often run its numbered points together, or break a line in mid-sentence."""

import re

from ontology.headers.grammar import stop_separates

_ROMAN = "I II III IV V VI VII VIII IX X XI XII XIII XIV XV XVI XVII XVIII XIX XX".split()
_POINT = re.compile(
    r"(?:^|(?<=[.;:)\"”]) )(?P<number>\d{1,2}|[IVX]{1,5})(?:[.)]| ?[-–—]) (?=[\"“]?[A-ZÀ-Ý])", re.MULTILINE
)
_WRAPPED = re.compile(r"(?<=[a-zà-ÿ])\n(?=[a-zà-ÿ](?![.)]))")


def paragraphed(text: str) -> str:
    """Spaces and line breaks only change places, so offsets still hold. A point counts if it has the next number."""
    text = _WRAPPED.sub(" ", text)
    pieces = []
    start = 0
    last = {"arabic": 0, "roman": 0}
    for point in _POINT.finditer(text):
        written = point["number"]
        at = point.start()
        kind, number = ("roman", _ROMAN.index(written) + 1) if written in _ROMAN else ("arabic", written)
        inline = text[at] == " "
        if str(number) != str(last[kind] + 1) or (inline and text[at - 1] == "." and not stop_separates(text, at - 1)):
            continue
        last[kind] += 1
        if inline:
            pieces.append(text[start:at])
            start = at + 1
    return "\n".join([*pieces, text[start:]])
