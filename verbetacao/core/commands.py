"""What the product's commands share."""

import os
from argparse import ArgumentParser, BooleanOptionalAction
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import IO, Any

from django import forms
from django.core.management.base import BaseCommand

from verbetacao.core.errors import UserError
from verbetacao.core.forms import filled_in_values


class SiteCommand(BaseCommand):
    # The checks import every view, and no command needs one.
    requires_system_checks: list[str] = []  # noqa: RUF012

    def note(self, message: str) -> None:
        """To the standard error, but not in an error's colour."""
        self.stderr.write(message, style_func=str)


def refuse_overwriting(file: Path | None, output: Path | None) -> None:
    if file and output and output.resolve() == file.resolve():
        raise UserError("The output would overwrite the input. Choose another --output.")


@contextmanager
def writing_atomically(path: Path) -> Iterator[IO[bytes]]:
    """A private file that takes the path's place only once it is whole."""
    if not path.parent.is_dir():
        raise UserError(f"The folder {path.parent} does not exist.")
    if path.exists() and not path.is_file():
        # A device or a pipe, such as /dev/stdout, cannot be replaced.
        with path.open("wb") as device:
            yield device
        return
    with NamedTemporaryFile(dir=path.parent, prefix=f".{path.name}.", delete=False) as draft:
        try:
            yield draft
            draft.flush()
            os.fsync(draft.fileno())
            Path(draft.name).replace(path)
        finally:
            Path(draft.name).unlink(missing_ok=True)


def add_form_arguments(parser: ArgumentParser, form: type[forms.Form]) -> None:
    """An option for each field, so that a command and a page take the same values under the same rules."""
    for name, field in form.base_fields.items():
        flag = f"--{name.replace('_', '-')}"
        description = _describe_option(field)
        if isinstance(field, forms.BooleanField):
            parser.add_argument(flag, action=BooleanOptionalAction, help=description)
            continue
        choices = [str(value) for value, _label in getattr(field, "choices", ()) if value]
        nargs = "+" if isinstance(field, forms.MultipleChoiceField) else None
        parser.add_argument(flag, choices=choices or None, nargs=nargs, help=description)


def _describe_option(field: forms.Field) -> str:
    placeholder = field.widget.attrs.get("placeholder")
    default = f"Default: {placeholder}" if placeholder else ""
    description = f"{field.label}. {field.help_text} {default}"
    return description.replace("%", "%%")  # argparse takes the text for a format string


def form_values(form: type[forms.Form], options: Mapping[str, Any]) -> dict[str, Any]:
    """Those options of `add_form_arguments` that the user gave, checked and converted by the form."""
    typed = {name: options[name] for name in form.base_fields if options.get(name) is not None}
    return filled_in_values(form(typed))
