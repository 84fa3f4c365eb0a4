"""The command-line options of every command that reads a file of decisions."""

from argparse import ArgumentParser, ArgumentTypeError, BooleanOptionalAction
from pathlib import Path
from typing import Any

from verbetacao.corpus.reading.dates import DateOrder
from verbetacao.corpus.reading.records import Options

# As the export names them.
_NAMES = {"id": "source_id", "verbetacao": "header", "segredo_justica": "secret"} | {
    name: name for name in ("ementa", "tribunal", "orgao", "relator", "processo", "data", "url")
}


def _column(text: str) -> tuple[str, str]:
    name, equals, column = text.partition("=")
    if name not in _NAMES or not equals:
        raise ArgumentTypeError(f"write FIELD=COLUMN, where FIELD is one of {', '.join(_NAMES)}")
    return _NAMES[name], column


def add_file_arguments(parser: ArgumentParser, nargs: str | None = None) -> None:
    parser.add_argument(
        "file", nargs=nargs, type=Path, help="CSV, TSV, XLSX, XLS, ODS, JSON or JSON Lines, gzipped or not"
    )
    parser.add_argument(
        "--column", type=_column, action="append", default=[], metavar="FIELD=COLUMN",
        help=f"read a field ({', '.join(_NAMES)}) from this column, or from none if COLUMN is empty",
    )  # fmt: skip
    parser.add_argument("--date-order", choices=[order.value for order in DateOrder], default="")
    parser.add_argument("--commas", action=BooleanOptionalAction, help="whether commas separate verbetes")
    parser.add_argument("--tribunal", default="", help="the court, for rows that name none")


def file_options(options: dict[str, Any]) -> Options:
    return Options(dict(options["column"]), options["date_order"], options["commas"], options["tribunal"])
