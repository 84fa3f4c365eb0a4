"""The command-line options of every command that reads a file of decisions."""

from argparse import ArgumentParser, ArgumentTypeError, BooleanOptionalAction
from pathlib import Path
from typing import Any

from verbetacao.imports.reading.dates import DateOrder
from verbetacao.imports.reading.options import Options

# From the name of each field in an export, which is also what `--column` calls it, to its name in the code.
EXPORTED_NAMES = {
    "id": "source_id",
    "verbetacao": "header",
    "segredo_justica": "secret",
    "ementa": "ementa",
    "tribunal": "tribunal",
    "orgao": "orgao",
    "relator": "relator",
    "processo": "processo",
    "data": "data",
    "url": "url",
}


def _field_and_column(text: str) -> tuple[str, str]:
    name, equals, column = text.partition("=")
    if name not in EXPORTED_NAMES or not equals:
        raise ArgumentTypeError(f"write FIELD=COLUMN, where FIELD is one of {', '.join(EXPORTED_NAMES)}")
    return EXPORTED_NAMES[name], column


def add_file_arguments(parser: ArgumentParser, nargs: str | None = None) -> None:
    parser.add_argument(
        "file", nargs=nargs, type=Path, help="CSV, TSV, XLSX, XLS, ODS, JSON or JSON Lines, gzipped or not"
    )
    parser.add_argument(
        "--column",
        type=_field_and_column,
        action="append",
        default=[],
        metavar="FIELD=COLUMN",
        help=f"read a field ({', '.join(EXPORTED_NAMES)}) from this column, or from none if COLUMN is empty",
    )
    parser.add_argument("--date-order", choices=[order.value for order in DateOrder], default="")
    parser.add_argument("--commas", action=BooleanOptionalAction, help="whether commas separate verbetes")
    parser.add_argument("--tribunal", default="", help="the court, for rows that name none")
    parser.add_argument(
        "--header-in-ementa",
        action="store_true",
        help="the header is the top of the ementa, in upper case or in the CNJ's pattern",
    )


def file_options(options: dict[str, Any]) -> Options:
    return Options(
        columns=dict(options["column"]),
        date_order=options["date_order"],
        commas=options["commas"],
        tribunal=options["tribunal"],
        header_in_ementa=options["header_in_ementa"],
    )
