"""A file's bytes and text, within the limits on its size."""

import gzip
import io
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any, cast

import charset_normalizer
from django.utils.translation import gettext as _

from verbetacao.core.errors import UserError

MB = 2**20
MAX_FILE = 4096 * MB  # also once unpacked
MAX_IN_MEMORY = 1024 * MB  # JSON and spreadsheets, which cannot be read a row at a time
MAX_ROW = 20 * MB
MAX_PACKING = 200  # no archive of decisions shrinks to less than a two-hundredth
SAMPLE = 4 * MB


def too_large(limit: int) -> UserError:
    return UserError(_("The file holds more than the limit of %d MB. Split it and import each part.") % (limit // MB))


@contextmanager
def unpacked_file(path: Path) -> Iterator[IO[bytes]]:
    size = path.stat().st_size
    if size > MAX_FILE:
        raise too_large(MAX_FILE)
    with path.open("rb") as file:
        if not file.peek(2).startswith(b"\x1f\x8b"):
            yield file
            return
        limit = min(MAX_FILE, max(size * MAX_PACKING, 64 * MB))
        unpacked = gzip.GzipFile(fileobj=file)
        if unpacked.seek(limit + 1) > limit:
            raise too_large(limit)
        unpacked.seek(0)
        yield cast("IO[bytes]", unpacked)


def decoded(file: IO[bytes]) -> IO[str]:
    sample = file.read(SAMPLE)
    if len(sample) == SAMPLE:
        # Up to a line's end and to an even length, so that no character is cut in two.
        sample = sample[: sample.rfind(b"\n") + 1] or sample
        sample += b"\0" * (len(sample) % 2)
    file.seek(0)
    encodings = ["utf_8", "utf_16", "cp1252", "latin_1"]
    matches = charset_normalizer.from_bytes(sample, cp_isolation=encodings, threshold=100, preemptive_behaviour=False)
    encoding = min(
        (name for match in matches for name in match.could_be_from_charset), key=encodings.index, default="utf_8"
    )
    return io.TextIOWrapper(file, "utf-8-sig" if encoding == "utf_8" else encoding, newline="")


def text_lines(text: IO[str]) -> Iterator[str]:
    for number, line in enumerate(iter(lambda: text.readline(MAX_ROW), ""), 1):
        if len(line) == MAX_ROW:
            raise UserError(
                _("Line %(line)d is longer than the limit of %(limit)d MB.") % {"line": number, "limit": MAX_ROW // MB}
            )
        yield line.replace("\0", "")


def whole(read: Callable[[int], Any]) -> Any:
    content = read(MAX_IN_MEMORY + 1)
    if len(content) > MAX_IN_MEMORY:
        raise too_large(MAX_IN_MEMORY)
    return content
