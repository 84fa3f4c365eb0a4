"""A file's bytes and text, within the limits on its size."""

import gzip
import io
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import IO, AnyStr, cast

import charset_normalizer
from django.utils.translation import gettext as _

from verbetacao.core.errors import UserError

MB = 2**20
MAX_FILE = 4096 * MB  # also once unpacked
MAX_IN_MEMORY = 1024 * MB  # JSON and spreadsheets, which cannot be read a row at a time
MAX_ROW = 20 * MB
MAX_PACKING = 200  # no real table shrinks to less than a two-hundredth of its size
ALWAYS_UNPACKED = 64 * MB  # up to this size, however well it was packed
SAMPLE_SIZE = 4 * MB  # of a file's start, from which its encoding and its format are told
SIGNATURE_SIZE = 8
GZIP_SIGNATURE = b"\x1f\x8b"
ENCODINGS = ["utf_8", "utf_16", "cp1252", "latin_1"]  # the first that fits is taken


def too_large(limit: int) -> UserError:
    return UserError(_("The file holds more than the limit of %d MB. Split it and import each part.") % (limit // MB))


class OpenFile:
    """A file's unpacked content. Each way of reading it starts from the beginning."""

    def __init__(self, content: IO[bytes]) -> None:
        self._content = content
        self.signature = content.read(SIGNATURE_SIZE)  # the first bytes, which tell a binary format

    @cached_property
    def _text(self) -> IO[str]:
        encoding = _detect_encoding(self._content)
        self._content.seek(0)
        return io.TextIOWrapper(self._content, encoding, newline="")

    @cached_property
    def opening_text(self) -> str:
        """The start of the text without the blanks before it, which tells a text format. It is never empty."""
        self._text.seek(0)
        opening = self._text.read(SAMPLE_SIZE).lstrip()
        if not opening:
            raise UserError(_("The file is empty."))
        return opening

    def all_bytes(self) -> bytes:
        return _read_whole(self._content)

    def all_text(self) -> str:
        return _read_whole(self._text)

    def lines(self) -> Iterator[str]:
        """With their endings, and without null characters, which PostgreSQL cannot store."""
        text = self._text
        text.seek(0)
        number = 0
        while line := text.readline(MAX_ROW):
            number += 1
            if len(line) == MAX_ROW:
                message = _("Line %(line)d is longer than the limit of %(limit)d MB.")
                raise UserError(message % {"line": number, "limit": MAX_ROW // MB})
            yield line.replace("\0", "")


@contextmanager
def open_unpacked(path: Path) -> Iterator[OpenFile]:
    size = path.stat().st_size
    if size > MAX_FILE:
        raise too_large(MAX_FILE)
    with path.open("rb") as file:
        if not file.peek(len(GZIP_SIGNATURE)).startswith(GZIP_SIGNATURE):
            yield OpenFile(file)
            return
        limit = min(MAX_FILE, max(size * MAX_PACKING, ALWAYS_UNPACKED))
        unpacked = gzip.GzipFile(fileobj=file)
        # Seeking stops at the end, so it measures the content without holding it.
        if unpacked.seek(limit + 1) > limit:
            raise too_large(limit)
        unpacked.seek(0)
        yield OpenFile(cast("IO[bytes]", unpacked))


def _detect_encoding(content: IO[bytes]) -> str:
    content.seek(0)
    sample = content.read(SAMPLE_SIZE)
    if len(sample) == SAMPLE_SIZE:
        # Up to a line's end and to an even length, so that no character is cut in two.
        sample = sample[: sample.rfind(b"\n") + 1] or sample
        sample += b"\0" * (len(sample) % 2)
    matches = charset_normalizer.from_bytes(sample, cp_isolation=ENCODINGS, threshold=100, preemptive_behaviour=False)
    fitting = [name for match in matches for name in match.could_be_from_charset]
    encoding = min(fitting, key=ENCODINGS.index, default="utf_8")
    return "utf-8-sig" if encoding == "utf_8" else encoding


def _read_whole(stream: IO[AnyStr]) -> AnyStr:
    stream.seek(0)
    content = stream.read(MAX_IN_MEMORY + 1)
    if len(content) > MAX_IN_MEMORY:
        raise too_large(MAX_IN_MEMORY)
    return content
