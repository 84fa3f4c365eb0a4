"""From a row to a decision's record, with the problems that the row had."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any
from uuid import UUID

from django.utils.translation import gettext as _

from ontology.headers import grammar, headnote
from ontology.text.cleaning import clean
from ontology.text.folding import fold
from ontology.text.secrecy import is_notice
from verbetacao.core.tables.cells import FIRST_INEXACT_NUMBER, cell_identifier, cell_text
from verbetacao.core.tables.rows import Row
from verbetacao.corpus.fields import DecisionFields, only
from verbetacao.corpus.models import MAX_EMENTA, MAX_HEADER
from verbetacao.corpus.verbetes.models import MAX_LABEL
from verbetacao.imports.reading import columns, dates, values
from verbetacao.imports.reading.dates import DateOrder
from verbetacao.imports.reading.options import Options
from verbetacao.imports.reading.secrecy import Flag, flags_in_cell, flags_in_row

MAX_FIELD = 600  # keeps a court's name within what an index holds
LONGEST_CLEANED = 3 * MAX_EMENTA  # with its markup; a longer one is refused without the work of cleaning it
LONGEST_QUOTED = 40  # characters of a cell, in a note about it
PREVIEWED_FIELDS = ("source_id", "tribunal", "orgao", "relator", "processo", "data")
_SHORT_FIELDS = ("source_id", "processo", "tribunal", "orgao", "relator")  # those that MAX_FIELD limits
_CELL_READERS = {
    "source_id": cell_identifier,
    "processo": values.process_number,
    "tribunal": values.single_line,
    "orgao": values.single_line,
    "relator": values.single_line,
    "url": values.single_line,
}


@dataclass(slots=True)
class Record:
    """What one row says of a decision."""

    line: int
    row: dict[str, Any]  # its cells, as they came
    fields: DecisionFields = field(default_factory=DecisionFields)  # those that it gives; a blank says nothing
    groups: grammar.Groups = field(default_factory=list)  # its header, as labels
    body_start: int = 0  # past the header, if that was cut from the ementa
    rejection: str = ""
    notes: list[str] = field(default_factory=list)
    only_seals: bool = False  # it names a decision to put under secrecy, and has no ementa of it

    @property
    def secret(self) -> bool:
        return self.fields.get("secret", False)

    @property
    def is_decision(self) -> bool:
        return not self.rejection and not self.only_seals

    @property
    def uuid(self) -> UUID | None:
        """In a row of our own export."""
        if "uuid" in self.row:
            with suppress(ValueError):
                return UUID(str(self.row["uuid"]))
        return None

    @property
    def body(self) -> str:
        """What a model reads."""
        return self.fields["ementa"][self.body_start :]

    @property
    def details(self) -> list[object]:
        """For the preview."""
        given: Mapping[str, object] = self.fields
        return [given[name] for name in PREVIEWED_FIELDS if name in given]


@dataclass(frozen=True)
class Reader:
    """Turns a row into a record."""

    options: Options = field(default_factory=Options)

    def columns_by_field(self, row: Mapping[str, Any]) -> dict[str, str]:
        """Each row is asked, since the rows of a JSON file need not have the same keys."""
        return _cached_guess(tuple(row), tuple(self.options.columns.items()))

    def secrecy_flags(self, row: Mapping[str, Any]) -> list[Flag]:
        """Every name that speaks of secrecy counts, unless the user chose one column, or none."""
        chosen = self.options.columns.get("secret")
        if chosen is None:
            return flags_in_row(row)
        if chosen and chosen in row:
            return list(flags_in_cell(chosen, row[chosen], is_flag=True))
        return []

    def record(self, row: Row) -> Record:
        record = Record(row.line, row.cells, rejection=row.problem)
        if row.problem:
            return record
        cells = {name: row.cells[column] for name, column in self.columns_by_field(row.cells).items()}
        record.fields = self._read_fields(cells, record.notes)
        self._set_secrecy(record)
        record.groups = self._read_header(cells, row.cells)
        if self.options.header_in_ementa and not record.groups and "ementa" in record.fields:
            _cut_header_from_ementa(record)
        record.rejection = _reason_to_reject(record)
        return record

    def _read_fields(self, cells: Mapping[str, Any], notes: list[str]) -> DecisionFields:
        """`cells` are by the name of the field that each holds. What had to be left out is added to `notes`."""
        found: dict[str, object] = {name: read(cells[name]) for name, read in _CELL_READERS.items() if name in cells}
        ementa = cell_text(cells.get("ementa"))
        found["ementa"] = clean(ementa) if len(ementa) <= LONGEST_CLEANED else ementa
        found["tribunal"] = found.get("tribunal") or self.options.tribunal
        if written_date := cell_text(cells.get("data")):
            order = DateOrder(self.options.date_order or DateOrder.DAY_FIRST)
            found["data"] = dates.read(written_date, order)
            if not found["data"]:
                notes.append(_("“%s” is not a date, so the decision has none") % written_date[:LONGEST_QUOTED])
        if isinstance(cells.get("processo"), float) and cells["processo"] >= FIRST_INEXACT_NUMBER:
            del found["processo"]
            notes.append(_("the process number was stored as a number and lost its last digits, so it was left out"))
        filled_in = {name for name, value in found.items() if value}
        return only(found, filled_in)

    def _set_secrecy(self, record: Record) -> None:
        fields = record.fields
        answers = [flag.secret for flag in self.secrecy_flags(record.row) if flag.secret is not None]
        if answers:
            fields["secret"] = any(answers)
        # "Segredo de justiça" in place of a number or an ementa says so too, and must not replace the real one.
        number_is_notice = is_notice(fields.get("processo", ""))
        id_is_notice = is_notice(fields.get("source_id", ""))
        ementa_is_notice = is_notice(fields.get("ementa", ""))
        secrecy_is_ignored = self.options.columns.get("secret") == ""
        if (number_is_notice or id_is_notice or ementa_is_notice) and not secrecy_is_ignored:
            fields["secret"] = True
        if not record.secret:
            return
        if number_is_notice:
            del fields["processo"]
        if id_is_notice:
            del fields["source_id"]
        has_text = not ementa_is_notice and any(map(str.isalnum, fields.get("ementa", "")))
        has_number = any(map(str.isdigit, fields.get("processo", "")))
        names_a_decision = "source_id" in fields or has_number or record.uuid is not None
        record.only_seals = not has_text and (names_a_decision or ementa_is_notice)

    def _read_header(self, cells: Mapping[str, Any], row: Mapping[str, Any]) -> grammar.Groups:
        """`cells` are by field, and `row` is by column."""
        if "header" not in cells:
            return []
        header = cells["header"]
        if _repeats_ementa(header, cells.get("ementa")):
            return []
        groups = values.header_groups(header, bool(self.options.commas))
        has_text_as_well = "verbetacao" in row and row["verbetacao"] is not header
        if has_text_as_well and "header" not in self.options.columns:
            return _list_or_text(groups, row)
        return groups


@lru_cache(maxsize=256)
def _cached_guess(names: tuple[str, ...], chosen: tuple[tuple[str, str], ...]) -> dict[str, str]:
    return columns.guess(names, dict(chosen))


def _repeats_ementa(header: Any, ementa_cell: Any) -> bool:
    """Kollemata repeats the ementa where there is no header."""
    if not isinstance(header, str):
        return False
    ementa = cell_text(ementa_cell)
    # Comparing lengths first spares nearly every row the cleaning.
    return len(header) > len(ementa) / 2 and fold(clean(header)) == fold(clean(ementa))


def _list_or_text(listed: grammar.Groups, row: Mapping[str, Any]) -> grammar.Groups:
    """The header of a row that has both a list of verbetes and a text, as our own export does."""
    written = values.header_groups(row["verbetacao"])
    if "groups" in row:
        # The export's `groups` say exactly how the verbetes are joined, unless someone has edited the text.
        exported = values.header_groups(row["groups"])
        return exported if values.same_words(exported, written) else written
    if not listed:
        return written
    # The text also shows which verbetes are qualifiers, so it is better wherever it splits into the list's own.
    splits_alike = values.same_words(listed, written) and sum(map(len, written)) == len(listed)
    return written if splits_alike else listed


def _cut_header_from_ementa(record: Record) -> None:
    if top := headnote.cut(record.fields["ementa"]):
        record.groups = top.groups
        record.body_start = top.body_start
    else:
        record.notes.append(_("no header could be cut cleanly from the ementa, so it awaits review"))


def _reason_to_reject(record: Record) -> str:
    """Empty if there is none."""
    ementa = record.fields.get("ementa", "")
    if not any(map(str.isalnum, ementa)):
        return _("no ementa")
    if len(ementa) > MAX_EMENTA:
        return _("the ementa is longer than the limit of %d characters") % MAX_EMENTA
    labels = [label for group in record.groups for label in group]
    if len(labels) > MAX_HEADER or any(len(label) > MAX_LABEL for label in labels):
        message = _("the header has over %(count)d verbetes, or one of over %(length)d characters")
        return message % {"count": MAX_HEADER, "length": MAX_LABEL}
    for name in _SHORT_FIELDS:
        if len(str(record.fields.get(name, ""))) > MAX_FIELD:
            message = _("“%(field)s” is longer than the limit of %(limit)d characters")
            return message % {"field": columns.FIELDS[name], "limit": MAX_FIELD}
    return ""
