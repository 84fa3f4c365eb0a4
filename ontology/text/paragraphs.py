"""An ementa laid out for reading. Courts often run its numbered points together, or break a line in mid-sentence."""

import re

from ontology.text.abbreviations import stop_separates

_ROMAN = "I II III IV V VI VII VIII IX X XI XII XIII XIV XV XVI XVII XVIII XIX XX".split()
_ROMAN_AS_DIGITS = {numeral: str(value) for value, numeral in enumerate(_ROMAN, 1)}
_POINT = re.compile(
    r"(?:^|(?<=[.;:)\"”]) )(?P<number>\d{1,2}|[IVX]{1,5})(?:[.)]| ?[-–—]) (?=[\"“]?[A-ZÀ-Ý])", re.MULTILINE
)
_BREAK_IN_MID_SENTENCE = re.compile(r"(?<=[a-zà-ÿ])\n(?=[a-zà-ÿ](?![.)]))")


def paragraphed(text: str) -> str:
    """Spaces and line breaks only change places, so offsets still hold. A point counts if it has the next number."""
    text = _BREAK_IN_MID_SENTENCE.sub(" ", text)
    pieces = []
    start = 0
    expected = {"arabic": 1, "roman": 1}
    for point in _POINT.finditer(text):
        number = point["number"]
        series = "roman" if number in _ROMAN_AS_DIGITS else "arabic"
        if _ROMAN_AS_DIGITS.get(number, number) != str(expected[series]):
            continue
        at = point.start()
        in_mid_line = text[at] == " "
        if in_mid_line and text[at - 1] == "." and not stop_separates(text, at - 1):
            continue  # a reference, as in `art. 3. Precedentes`
        expected[series] += 1
        if in_mid_line:
            pieces.append(text[start:at])
            start = at + 1
    return "\n".join([*pieces, text[start:]])
