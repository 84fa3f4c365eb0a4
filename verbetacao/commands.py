"""What the product's commands share."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import IO

from django.core.management.base import BaseCommand

from verbetacao.errors import UserError


class SiteCommand(BaseCommand):
    # The checks import every view, and no command needs one.
    requires_system_checks: list[str] = []  # noqa: RUF012


@contextmanager
def replacing(path: Path) -> Iterator[IO[bytes]]:
    """A private file that takes the path's place only once it is whole."""
    if not path.parent.is_dir():
        raise UserError(f"The folder {path.parent} does not exist.")
    if path.exists() and not path.is_file():
        with path.open("wb") as device:
            yield device
        return
    with NamedTemporaryFile(dir=path.parent, prefix=f".{path.name}.", delete=False) as draft:
        try:
            yield draft
            draft.flush()
            Path(draft.name).replace(path)
        finally:
            Path(draft.name).unlink(missing_ok=True)
