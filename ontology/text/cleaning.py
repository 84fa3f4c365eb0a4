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
_TILDE_BEFORE_MARK = r"(?<=[A-ZÇ])Ã(?:[\xa0»®°’…–—\x85\x92\x96\x97]|(?<=[A-ZÇ]{2}.)[¹²³\xad])"
_TILDE_ENDING_QUOTATION = r"(?<![ÃÂ€\x80])[“\x93][^“”\x93\x94]{1,300}[A-ZÇ]Ã[”\x94]"
_FALSE_MOJIBAKE = re.compile(f"({_TILDE_BEFORE_MARK}|{_TILDE_ENDING_QUOTATION})")
_ODD_CHARACTER = re.compile("[^\n -~¡-¬®-ÿ–—“”‘’]")
_LOOSE_SPACE = re.compile(r" [ \n]|\n[ \n]")

# Control characters, the soft hyphen, zero-width marks and lone surrogates.
_INVISIBLE = dict.fromkeys([*range(32), 0x7F, 0xAD, 0x200B, 0xFEFF, *range(0xD800, 0xE000)], "")
# U+0080 to U+009F are Windows-1252's dashes and quotes, read as Latin-1.
_WINDOWS_1252 = {byte: bytes([byte]).decode("cp1252", "ignore") for byte in range(0x80, 0xA0)}
_LINE_BREAKS = dict.fromkeys(map(ord, "\n\r\v\f\u2028\u2029"), "\n")
_SPACES = dict.fromkeys([ord("\t"), 0xA0, 0x202F, *range(0x2000, 0x200B)], " ")
_REPLACEMENTS = _INVISIBLE | _WINDOWS_1252 | _LINE_BREAKS | _SPACES
_ESCAPED = {"n": "\n", "r": "\n", "t": " ", "'": "'", '"': '"'}

_MOST_LAYERS = 6


def clean(text: str) -> str:
    """Plain text, one paragraph a line. Cleaning it again changes nothing."""
    # Exports escape their escapes, so removing one layer can uncover another.
    for _ in range(_MOST_LAYERS):
        cleaner = _remove_one_layer(text)
        if cleaner == text:
            break
        text = cleaner
    return text


def one_line(text: str) -> str:
    return clean(text).replace("\n", " ")


def _remove_one_layer(text: str) -> str:
    if _MOJIBAKE.search(text):
        text = _mend_encoding(text)
    if _ODD_CHARACTER.search(text):
        text = unicodedata.normalize("NFC", text.translate(_REPLACEMENTS))
    if "\\" in text:
        text = _ESCAPE.sub(lambda escape: _ESCAPED[escape[1]], text)
    if ">" in text:
        text = _remove_tags(text)
    if "&" in text:
        text = _ENTITY.sub(_decode_entity, text)
    if _LOOSE_SPACE.search(text):
        lines = (" ".join(line.split()) for line in text.split("\n"))
        text = "\n".join(line for line in lines if line)
    return text.strip()


def _mend_encoding(text: str) -> str:
    """Undo a reading of UTF-8 as Latin-1, around the places where right Portuguese only looks like one."""
    import ftfy  # slow to import, and seldom needed

    # The split keeps those places, as every second piece.
    pieces = _FALSE_MOJIBAKE.split(text)
    pieces[::2] = [ftfy.fix_encoding(piece) if _MOJIBAKE.search(piece) else piece for piece in pieces[::2]]
    return "".join(pieces)


def _remove_tags(text: str) -> str:
    # What is not a tag is escaped first, so that it comes through the HTML parser as it was.
    markup = _PLAIN_BRACKET.sub("&lt;", text.replace("&", "&amp;"))
    markup = _BLOCK_TAG.sub("\n", markup)
    return html.unescape(nh3.clean(markup, tags=set()))


def _decode_entity(found: re.Match[str]) -> str:
    entity = found[0]
    name = entity.removeprefix("&")
    if name.startswith("#") or not name.isupper():
        return html.unescape(entity)
    # Text that was put in upper case with its entities has `&CCEDIL;` for `&Ccedil;`.
    for spelling in (name, name.capitalize(), name.lower()):
        if spelling in html5:
            return html5[spelling]
    return entity
