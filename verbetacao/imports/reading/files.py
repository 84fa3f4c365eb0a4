"""A file of decisions, read through once to learn its habits before any record is made."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from itertools import islice
from pathlib import Path

from django.utils.translation import gettext as _

from ontology.headers import grammar, headnote
from ontology.text.cleaning import one_line
from verbetacao.core.errors import UserError
from verbetacao.core.tables import files
from verbetacao.core.tables.rows import NoHeaderError, Row
from verbetacao.imports.reading import columns, dates, values
from verbetacao.imports.reading.dates import DateOrder
from verbetacao.imports.reading.options import Options
from verbetacao.imports.reading.records import Reader, Record

MAX_COLUMNS = 2000
MOST_NAMED = 20
LONGEST_DETAIL = 200  # characters; a longer cell is prose


@dataclass(frozen=True)
class DecisionFile:
    """A file that has been read through once, so that it is known to be readable and its habits are known."""

    path: Path
    reader: Reader
    rows: int
    column_names: list[str]
    secrecy_names: list[str]  # the columns and nested keys that secrecy is read from
    secret_rows: int  # those that any of them says yes in
    seals_alone: bool  # it has no ementas, and only lists decisions to put under secrecy

    @property
    def has_headers_in_ementas(self) -> bool:
        """Whether to offer that option: many of the first rows without a header of their own open with one."""
        bare = [record.fields["ementa"] for record in islice(self, 100) if not record.groups and record.is_decision]
        return sum(bool(headnote.cut(ementa)) for ementa in bare) > len(bare) / 3

    def __iter__(self) -> Iterator[Record]:
        return map(self.reader.record, _rows(self.path, self.reader.options, self.seals_alone))


class NoEmentasError(UserError):
    pass


def _rows(path: Path, options: Options, seals_alone: bool) -> Iterator[Row]:
    score = columns.seals_score if seals_alone else columns.header_score
    try:
        yield from files.read(path, partial(score, chosen=options.columns))
    except NoHeaderError as error:
        raise _no_ementa_column(str(error)) from None


def _no_ementa_column(names: str) -> UserError:
    return NoEmentasError(
        _("No column looks like the ementa (found: %s). Name it “ementa”, or choose it with --column ementa=NAME.")
        % (names or "–")
    )


def examine(path: Path, options: Options) -> DecisionFile:
    try:
        return _examine(path, options, seals_alone=False)
    except NoEmentasError:
        with suppress(UserError):
            return _examine(path, options, seals_alone=True)
        raise


def _examine(path: Path, options: Options, seals_alone: bool) -> DecisionFile:
    reader = Reader(options)
    rows = secret_rows = 0
    names: dict[str, None] = {}
    secrecy_names: dict[str, None] = {}
    orders: dict[DateOrder, tuple[int, str]] = {}
    with_commas = without_commas = 0
    for row in _rows(path, options, seals_alone):
        rows += 1
        names.update(dict.fromkeys(row.cells))
        if len(names) > MAX_COLUMNS:
            raise UserError(_("The file has more than the limit of %d columns.") % MAX_COLUMNS)
        if seals_alone and any(len(str(cell)) > LONGEST_DETAIL for cell in row.cells.values()):
            raise _no_ementa_column("")  # it has ementas after all, under a name that was not recognised
        if flags := reader.secrecy(row.cells):
            secrecy_names.update((name, None) for name, _secret in flags if len(secrecy_names) < MOST_NAMED)
            secret_rows += any(secret for _name, secret in flags)
        mapping = reader.mapping(row.cells)
        written = values.text(row.cells.get(mapping.get("data", "")))
        if order := dates.proves(written):
            orders.setdefault(order, (row.line, written))
        header = row.cells.get(mapping.get("header", ""))
        if isinstance(header, str) and with_commas + without_commas < 2000 and values.as_list(header) is None:
            pieces, by_commas = (len(grammar.parse(header[:2000], commas)) for commas in (False, True))
            without_commas += pieces > 1
            with_commas += pieces == 1 and by_commas > 1
    for name, column in options.columns.items():
        if column and column not in names:
            raise UserError(
                _("The file has no column “%(column)s” to read “%(field)s” from.") % {"column": column, "field": name}
            )
    if rows and "ementa" not in reader.mapping(names) and not (seals_alone and secret_rows):
        raise _no_ementa_column(", ".join(list(names)[:30]))
    if not rows:
        raise NoEmentasError(_("The file has no decisions."))
    if len(orders) > 1 and not options.date_order:
        (day_line, day) = orders[DateOrder.DAY_FIRST]
        (month_line, month) = orders[DateOrder.MONTH_FIRST]
        raise UserError(
            _(
                "Dates are day first at line %(day_line)d (%(day)s) and month first at line %(month_line)d (%(month)s). Correct the file, or choose with --date-order."
            )
            % {"day_line": day_line, "day": day, "month_line": month_line, "month": month}
        )
    settled = Options(
        options.columns,
        options.date_order or next(iter(orders), DateOrder.DAY_FIRST),
        with_commas > 3 * without_commas if options.commas is None else options.commas,
        one_line(options.tribunal),
        options.header_in_ementa,
    )
    return DecisionFile(path, Reader(settled), rows, list(names), list(secrecy_names), secret_rows, seals_alone)


def column_names(path: Path) -> list[str]:
    """For choosing by hand, in a file that could not be read unaided. Its fullest early row is taken as the header."""
    try:
        rows = islice(files.read(path, lambda names: sum(map(bool, names))), 50)
        return list(dict.fromkeys(name for row in rows for name in row.cells))[:MAX_COLUMNS]
    except UserError:
        return []
