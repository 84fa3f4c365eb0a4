"""What can be known of a file only by going through all its rows, such as the order of its dates."""

from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from django.utils.translation import gettext as _

from ontology.headers import grammar
from ontology.text.cleaning import one_line
from verbetacao.core.errors import UserError
from verbetacao.core.tables.cells import cell_text
from verbetacao.core.tables.rows import Row
from verbetacao.imports.reading import dates, values
from verbetacao.imports.reading.dates import DateOrder
from verbetacao.imports.reading.options import Options
from verbetacao.imports.reading.records import Reader

MAX_COLUMNS = 2000
MOST_SECRECY_NAMES = 20
HEADERS_SAMPLED = 2000  # to tell whether commas separate verbetes
LONGEST_SAMPLED_HEADER = 2000  # characters
COMMA_MAJORITY = 3  # how many times commoner than other separators commas must be


class _WrittenDate(NamedTuple):
    line: int
    text: str


@dataclass
class Survey:
    """`add` each row, then ask for the `settled_options`."""

    reader: Reader  # with the options as the user gave them
    rows: int = 0
    secret_rows: int = 0
    # These two are sets that keep their order.
    column_names: dict[str, None] = field(default_factory=dict)
    secrecy_names: dict[str, None] = field(default_factory=dict)
    _first_proofs: dict[DateOrder, _WrittenDate] = field(default_factory=dict)
    _headers_split_by_commas_alone: int = 0
    _headers_split_otherwise: int = 0

    def add(self, row: Row) -> None:
        self.rows += 1
        self.column_names.update(dict.fromkeys(row.cells))
        if len(self.column_names) > MAX_COLUMNS:
            raise UserError(_("The file has more than the limit of %d columns.") % MAX_COLUMNS)
        self._note_secrecy(row)
        columns = self.reader.columns_by_field(row.cells)
        self._note_date(row.line, row.cells.get(columns.get("data", "")))
        self._note_header(row.cells.get(columns.get("header", "")))

    def _note_secrecy(self, row: Row) -> None:
        flags = self.reader.secrecy_flags(row.cells)
        if not flags:
            return
        for flag in flags:
            if len(self.secrecy_names) < MOST_SECRECY_NAMES:
                self.secrecy_names[flag.path] = None
        if any(flag.secret for flag in flags):
            self.secret_rows += 1

    def _note_date(self, line: int, cell: Any) -> None:
        written = cell_text(cell)
        order = dates.only_possible_order(written)
        if order and order not in self._first_proofs:
            self._first_proofs[order] = _WrittenDate(line, written)

    def _note_header(self, cell: Any) -> None:
        sampled = self._headers_split_by_commas_alone + self._headers_split_otherwise
        if sampled >= HEADERS_SAMPLED or not isinstance(cell, str) or values.as_list(cell) is not None:
            return
        header = cell[:LONGEST_SAMPLED_HEADER]
        groups_without_commas = len(grammar.parse(header, commas=False))
        if groups_without_commas > 1:
            self._headers_split_otherwise += 1
        elif groups_without_commas == 1 and len(grammar.parse(header, commas=True)) > 1:
            self._headers_split_by_commas_alone += 1

    def settled_options(self) -> Options:
        """The user's options, with what they left out filled in from the file."""
        given = self.reader.options
        commas = given.commas
        if commas is None:
            commas = self._headers_split_by_commas_alone > COMMA_MAJORITY * self._headers_split_otherwise
        date_order = given.date_order or self._date_order()
        return replace(given, date_order=date_order, commas=commas, tribunal=one_line(given.tribunal))

    def _date_order(self) -> DateOrder:
        day_first = self._first_proofs.get(DateOrder.DAY_FIRST)
        month_first = self._first_proofs.get(DateOrder.MONTH_FIRST)
        if day_first and month_first:
            message = _(
                "Dates are day first at line %(day_line)d (%(day)s) and month first at line %(month_line)d "
                "(%(month)s). Correct the file, or choose with --date-order."
            )
            places = {
                "day_line": day_first.line,
                "day": day_first.text,
                "month_line": month_first.line,
                "month": month_first.text,
            }
            raise UserError(message % places)
        return DateOrder.MONTH_FIRST if month_first else DateOrder.DAY_FIRST
