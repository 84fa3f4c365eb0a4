"""Remove the debris that exports leave in text: HTML, entities, escapes and stray control characters."""

import html
import re
import unicodedata
from html.entities import html5

import nh3

_BLOCKS = "p|br|div|li|ul|ol|tr|td|th|table|tbody|thead|h[1-6]|blockquote|hr|pre|center"
_INLINE = "a|b|i|u|s|em|strong|span|font|sup|sub|small|big|mark|img|script|style|iframe|svg|html|head|body|meta|o:p"
_TAG = rf"/?(?:{_BLOCKS}|{_INLINE})(?:\s+[\w:-]+\s*=[^<>]*|\s*/?)>"
# Only known tags are markup: `Área < 2 ha` and `<nome omitido>` are text.
_PLAIN_BRACKET = re.compile(rf"<(?!{_TAG}|!--)", re.IGNORECASE)
_BLOCK_TAG = re.compile(rf"</?(?:{_BLOCKS})\b[^<>]*>|/p>", re.IGNORECASE)
_ENTITY = re.compile(r"&(?:#\d{1,7}|#x[\da-fA-F]{1,6}|[a-zA-Z]{2,10}\d?);")
_ESCAPE = re.compile(r"\\+([nrt'\"])")
_MOJIBAKE = re.compile("[ÃÂ][\x80-\xbf]|â€")
# A word in upper case that ends in Ã, before a mark that would make UTF-8 of it: IRMÃ and » would give û.
_SOUND_ENDING = re.compile(
    r"((?<=[A-ZÇ])Ã(?:[\xa0»®°’…–—\x85\x92\x96\x97]|(?<=[A-ZÇ]{2}.)[¹²³\xad])|(?<![ÃÂ€\x80])[“\x93][^“”\x93\x94]{1,300}[A-ZÇ]Ã[”\x94])"
)
_ODD_CHARACTER = re.compile("[^\n -~¡-¬®-ÿ–—“”‘’]")
_LOOSE_SPACE = re.compile(r" [ \n]|\n[ \n]")
# U+0080 to U+009F are Windows-1252's dashes and quotes, read as Latin-1.
_CHARACTERS: dict[int, str] = (
    dict.fromkeys([*range(32), 0x7F, 0xAD, 0x200B, 0xFEFF, *range(0xD800, 0xE000)], "")
    | {byte: bytes([byte]).decode("cp1252", "ignore") for byte in range(0x80, 0xA0)}
    | dict.fromkeys(map(ord, "\n\r\v\f\u2028\u2029"), "\n")
    | dict.fromkeys([9, 0xA0, 0x202F, *range(0x2000, 0x200B)], " ")
)


def clean(text: str) -> str:
    """Plain text, one paragraph a line. Cleaning it again changes nothing."""
    # Exports escape their escapes, so removing one layer can uncover another.
    for _ in range(6):
        text, before = _peel(text), text
        if text == before:
            break
    return text


def one_line(text: str) -> str:
    return clean(text).replace("\n", " ")


def _peel(text: str) -> str:
    if _MOJIBAKE.search(text):
        text = _mend_encoding(text)
    if _ODD_CHARACTER.search(text):
        text = unicodedata.normalize("NFC", text.translate(_CHARACTERS))
    if "\\" in text:
        text = _ESCAPE.sub(lambda escape: {"n": "\n", "r": "\n", "t": " "}.get(escape[1], escape[1]), text)
    if ">" in text:
        markup = _BLOCK_TAG.sub("\n", _PLAIN_BRACKET.sub("&lt;", text.replace("&", "&amp;")))
        text = html.unescape(nh3.clean(markup, tags=set()))
    if "&" in text:
        text = _ENTITY.sub(_character, text)
    if _LOOSE_SPACE.search(text):
        text = "\n".join(filter(None, (" ".join(line.split()) for line in text.split("\n"))))
    return text.strip()


def _mend_encoding(text: str) -> str:
    """Undo a reading of UTF-8 as Latin-1, around the places where right Portuguese only looks like one."""
    import ftfy  # slow to import, and seldom needed

    pieces = _SOUND_ENDING.split(text)
    pieces[::2] = [ftfy.fix_encoding(piece) if _MOJIBAKE.search(piece) else piece for piece in pieces[::2]]
    return "".join(pieces)


def _character(entity: re.Match[str]) -> str:
    """Text that was put in upper case with its entities has `&CCEDIL;` for `&Ccedil;`."""
    name = entity[0][1:]
    if name.isupper() and not name.startswith("#"):
        spellings = (name, name.capitalize(), name.lower())
        return next((html5[each] for each in spellings if each in html5), entity[0])
    return html.unescape(entity[0])
