"""A file of decisions as records, each with the problems that its row had."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import lru_cache, partial
from itertools import islice
from pathlib import Path
from typing import Any

from django.utils.translation import gettext as _

from ontology import header as grammar
from ontology import headnote
from ontology.cleaning import clean, one_line
from ontology.folding import fold
from verbetacao.corpus.models import MAX_EMENTA, MAX_HEADER, MAX_LABEL
from verbetacao.corpus.reading import columns, dates, tables, values
from verbetacao.corpus.reading.dates import DateOrder
from verbetacao.errors import UserError

MAX_FIELD = 600  # keeps a court's name within what an index holds
MAX_COLUMNS = 2000


@dataclass(frozen=True)
class Options:
    """What a user can say about a file. Whatever is left out is worked out from the file."""

    columns: Mapping[str, str] = field(default_factory=dict)
    date_order: str = ""
    commas: bool | None = None  # whether they separate verbetes
    tribunal: str = ""  # for rows that name no court
    header_in_ementa: bool = False


@dataclass(slots=True)
class Record:
    line: int
    row: dict[str, Any]
    values: dict[str, Any] = field(default_factory=dict)  # the decision's fields that the row gives, header aside
    groups: grammar.Groups = field(default_factory=list)
    rejection: str = ""
    notes: list[str] = field(default_factory=list)

    @property
    def body(self) -> str:
        """What a model reads."""
        return self.values["ementa"][self.values.get("body_start", 0) :]

    @property
    def details(self) -> list[Any]:
        return [
            self.values[name]
            for name in ("source_id", "tribunal", "orgao", "relator", "processo", "data")
            if name in self.values
        ]


_READERS = {"source_id": values.identifier, "processo": values.process_number} | dict.fromkeys(
    ("tribunal", "orgao", "relator", "url"), values.line
)


@dataclass(frozen=True)
class Reader:
    """Turns a row into a record."""

    options: Options = field(default_factory=Options)

    def mapping(self, row: Mapping[str, Any]) -> dict[str, str]:
        return _mapping(tuple(row), tuple(self.options.columns.items()))

    def record(self, row: tables.Row) -> Record:
        record = Record(row.line, row.cells, rejection=row.problem)
        if row.problem:
            return record
        cells = {name: row.cells[column] for name, column in self.mapping(row.cells).items()}
        found: dict[str, Any] = {name: read(cells[name]) for name, read in _READERS.items() if name in cells}
        ementa = values.text(cells.get("ementa"))
        found["ementa"] = clean(ementa) if len(ementa) <= 3 * MAX_EMENTA else ementa
        found["tribunal"] = found.get("tribunal") or self.options.tribunal
        if written := values.text(cells.get("data")):
            found["data"] = dates.read(written, DateOrder(self.options.date_order or DateOrder.DAY_FIRST))
            if not found["data"]:
                record.notes.append(_("“%s” is not a date, so the decision has none") % written[:40])
        if isinstance(cells.get("processo"), float) and cells["processo"] >= tables.EXACT:
            del found["processo"]
            record.notes.append(
                _("the process number was stored as a number and lost its last digits, so it was left out")
            )
        record.values = {name: value for name, value in found.items() if value}
        # Any column that speaks of secrecy counts, not only the best named.
        flags = [cell for column, cell in row.cells.items() if "secret" in columns.ranks(column)]
        flags = [cells["secret"]] if self.options.columns.get("secret") and "secret" in cells else flags
        if any(map(values.flag, flags)):
            record.values["secret"] = any(map(values.is_secret, flags))
        record.groups = self._groups(cells, row.cells)
        if self.options.header_in_ementa and not record.groups and "ementa" in record.values:
            if top := headnote.cut(record.values["ementa"]):
                record.groups, record.values["body_start"] = top
            else:
                record.notes.append(_("no header could be cut cleanly from the ementa, so it awaits review"))
        record.rejection = _fault(record)
        return record

    def _groups(self, cells: Mapping[str, Any], row: Mapping[str, Any]) -> grammar.Groups:
        if "header" not in cells:
            return []
        header = cells["header"]
        if (
            isinstance(header, str)
            and len(header) > 0.5 * len(values.text(cells.get("ementa")))
            and fold(clean(header)) == fold(clean(values.text(cells.get("ementa"))))
        ):
            return []  # Kollemata repeats the ementa where there is no header
        groups = values.groups(header, bool(self.options.commas))
        if "verbetacao" not in row or row["verbetacao"] is header or "header" in self.options.columns:
            return groups
        # Both a list and a text, as in our own export. Its `groups` say how they are joined, unless the text was edited.
        written = values.groups(row["verbetacao"])
        if "groups" in row:
            exported = values.groups(row["groups"])
            return exported if values.same_words(exported, written) else written
        return (
            written
            if not groups or (values.same_words(groups, written) and sum(map(len, written)) == len(groups))
            else groups
        )


@lru_cache(maxsize=256)
def _mapping(names: tuple[str, ...], chosen: tuple[tuple[str, str], ...]) -> dict[str, str]:
    return columns.guess(names, dict(chosen))


def _fault(record: Record) -> str:
    ementa = record.values.get("ementa", "")
    labels = [label for group in record.groups for label in group]
    if not any(map(str.isalnum, ementa)):
        return _("no ementa")
    if len(ementa) > MAX_EMENTA:
        return _("the ementa is longer than the limit of %d characters") % MAX_EMENTA
    if len(labels) > MAX_HEADER or any(len(label) > MAX_LABEL for label in labels):
        return _("the header has over %(count)d verbetes, or one of over %(length)d characters") % {
            "count": MAX_HEADER,
            "length": MAX_LABEL,
        }
    for name in _READERS.keys() - {"url"}:
        if len(record.values.get(name, "")) > MAX_FIELD:
            return _("“%(field)s” is longer than the limit of %(limit)d characters") % {
                "field": columns.FIELDS[name],
                "limit": MAX_FIELD,
            }
    return ""


@dataclass(frozen=True)
class DecisionFile:
    """A file that has been read through once, so that it is known to be readable and its habits are known."""

    path: Path
    reader: Reader
    rows: int
    column_names: list[str]

    @property
    def has_headers_in_ementas(self) -> bool:
        """Whether to offer that option: many of the first rows without a header of their own open with one."""
        bare = [record.values["ementa"] for record in islice(self, 100) if not record.groups and not record.rejection]
        return sum(bool(headnote.cut(ementa)) for ementa in bare) > len(bare) / 3

    def __iter__(self) -> Iterator[Record]:
        return map(self.reader.record, _rows(self.path, self.reader.options))


def _rows(path: Path, options: Options) -> Iterator[tables.Row]:
    try:
        yield from tables.read(path, partial(columns.header_score, chosen=options.columns))
    except tables.NoHeaderError as error:
        raise _no_ementa_column(str(error)) from None


def _no_ementa_column(names: str) -> UserError:
    return UserError(
        _("No column looks like the ementa (found: %s). Name it “ementa”, or choose it with --column ementa=NAME.")
        % (names or "–")
    )


def examine(path: Path, options: Options) -> DecisionFile:
    reader, rows = Reader(options), 0
    names: dict[str, None] = {}
    orders: dict[DateOrder, tuple[int, str]] = {}
    with_commas = without_commas = 0
    for row in _rows(path, options):
        rows += 1
        names.update(dict.fromkeys(row.cells))
        if len(names) > MAX_COLUMNS:
            raise UserError(_("The file has more than the limit of %d columns.") % MAX_COLUMNS)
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
    if rows and "ementa" not in reader.mapping(names):
        raise _no_ementa_column(", ".join(list(names)[:30]))
    if not rows:
        raise UserError(_("The file has no decisions."))
    if len(orders) > 1 and not options.date_order:
        (day_line, day), (month_line, month) = orders[DateOrder.DAY_FIRST], orders[DateOrder.MONTH_FIRST]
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
    return DecisionFile(path, Reader(settled), rows, list(names))


def column_names(path: Path) -> list[str]:
    """For choosing by hand, in a file that could not be read unaided. Its fullest early row is taken as the header."""
    try:
        rows = islice(tables.read(path, lambda names: sum(map(bool, names))), 50)
        return list(dict.fromkeys(name for row in rows for name in row.cells))[:MAX_COLUMNS]
    except UserError:
        return []
