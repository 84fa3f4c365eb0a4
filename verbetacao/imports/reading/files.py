"""A file of decisions. It is read twice: once to check it and settle how to read it, and once for its records."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from itertools import islice
from pathlib import Path

from django.utils.translation import gettext as _

from ontology.headers import headnote
from ontology.text.secrecy import names_secrecy
from verbetacao.core.errors import UserError
from verbetacao.core.tables.files import read_rows
from verbetacao.core.tables.grids import count_filled
from verbetacao.core.tables.rows import MOST_NAMES_SHOWN, HeaderScore, NoHeaderError, Row, WantedTable
from verbetacao.imports.reading import columns, secrecy
from verbetacao.imports.reading.options import Options
from verbetacao.imports.reading.records import Reader, Record
from verbetacao.imports.reading.survey import MAX_COLUMNS, Survey

LONGEST_DETAIL = 200  # characters; a longer cell is prose
ROWS_TRIED_FOR_HEADNOTES = 100
ROWS_READ_FOR_COLUMN_NAMES = 50


@dataclass(frozen=True)
class DecisionFile:
    """A file that has been read through once, so it is known to be readable. Iterate over it for its records."""

    path: Path
    reader: Reader
    rows: int
    column_names: list[str]
    secrecy_names: list[str]  # the columns and nested keys that secrecy is read from
    secret_rows: int  # those that any of them says yes in
    only_seals: bool  # it has no ementas, and only lists decisions to put under secrecy

    @property
    def has_headers_in_ementas(self) -> bool:
        """Whether to offer that option: over a third of the first rows without a header of their own open with one."""
        first_records = islice(self, ROWS_TRIED_FOR_HEADNOTES)
        ementas = [record.fields["ementa"] for record in first_records if record.is_decision and not record.groups]
        with_header = sum(1 for ementa in ementas if headnote.cut(ementa))
        return with_header > len(ementas) / 3

    def __iter__(self) -> Iterator[Record]:
        rows = _rows(self.path, self.reader.options, self.only_seals)
        return map(self.reader.record, rows)


class NoEmentasError(UserError):
    pass


def examine(path: Path, options: Options) -> DecisionFile:
    """Raises UserError unless it is a file of decisions or, failing that, a list of decisions to put under secrecy."""
    try:
        return _read_through(path, options, only_seals=False)
    except NoEmentasError:
        with suppress(UserError):
            return _read_through(path, options, only_seals=True)
        raise


def _read_through(path: Path, options: Options, only_seals: bool) -> DecisionFile:
    survey = Survey(Reader(options))
    for row in _rows(path, options, only_seals):
        survey.add(row)
        if only_seals and _has_prose(row):
            raise _no_ementa_column("")  # it has ementas after all, under a name that was not recognised
    _check_columns(survey, only_seals)
    return DecisionFile(
        path=path,
        reader=Reader(survey.settled_options()),
        rows=survey.rows,
        column_names=list(survey.column_names),
        secrecy_names=list(survey.secrecy_names),
        secret_rows=survey.secret_rows,
        only_seals=only_seals,
    )


def _rows(path: Path, options: Options, only_seals: bool) -> Iterator[Row]:
    wanted = WantedTable(
        header_score=partial(columns.header_score, chosen=options.columns, only_seals=only_seals),
        # What a process says of its secrecy holds for its decisions, and no word on secrecy may be lost.
        is_inherited=names_secrecy,
        survives_overriding=secrecy.has_flag,
    )
    try:
        yield from read_rows(path, wanted)
    except NoHeaderError as error:
        raise _no_ementa_column(str(error)) from None


def _has_prose(row: Row) -> bool:
    return any(len(str(cell)) > LONGEST_DETAIL for cell in row.cells.values())


def _check_columns(survey: Survey, only_seals: bool) -> None:
    for field, column in survey.reader.options.columns.items():
        if column and column not in survey.column_names:
            message = _("The file has no column “%(column)s” to read “%(field)s” from.")
            raise UserError(message % {"column": column, "field": field})
    if not survey.rows:
        raise NoEmentasError(_("The file has no decisions."))
    has_ementas = "ementa" in survey.reader.columns_by_field(survey.column_names)
    lists_seals = only_seals and survey.secret_rows > 0
    if not has_ementas and not lists_seals:
        raise _no_ementa_column(", ".join(islice(survey.column_names, MOST_NAMES_SHOWN)))


def _no_ementa_column(found_names: str) -> NoEmentasError:
    message = _(
        "No column looks like the ementa (found: %s). Name it “ementa”, or choose it with --column ementa=NAME."
    )
    return NoEmentasError(message % (found_names or "–"))


def column_names(path: Path) -> list[str]:
    """For choosing by hand, in a file that could not be read unaided."""
    try:
        return _names_under(path, partial(columns.header_score, chosen={}, only_seals=False))
    except NoHeaderError as error:
        likely_names = [name for name in error.names if name]
    except UserError:
        return []
    if len(likely_names) > 1:
        return likely_names[:MAX_COLUMNS]
    # A title may have hidden the delimiter, so the fullest early row is taken as the header.
    with suppress(UserError):
        return _names_under(path, count_filled)
    return likely_names


def _names_under(path: Path, header_score: HeaderScore) -> list[str]:
    wanted = WantedTable(header_score, is_inherited=names_secrecy, survives_overriding=secrecy.has_flag)
    rows = islice(read_rows(path, wanted), ROWS_READ_FOR_COLUMN_NAMES)
    names = dict.fromkeys(name for row in rows for name in row.cells)
    return list(names)[:MAX_COLUMNS]
