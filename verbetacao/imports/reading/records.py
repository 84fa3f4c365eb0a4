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
from verbetacao.core.tables.rows import Row
from verbetacao.core.tables.formats.workbook import EXACT
from verbetacao.corpus.fields import DecisionFields, only
from verbetacao.corpus.models import MAX_EMENTA, MAX_HEADER, MAX_LABEL
from verbetacao.imports.reading import columns, dates, values
from verbetacao.imports.reading.dates import DateOrder
from verbetacao.imports.reading.options import Options
from verbetacao.imports.reading.secrecy import Flag, flags, flags_in

MAX_FIELD = 600  # keeps a court's name within what an index holds
LONGEST_CLEANED = 3 * MAX_EMENTA  # with its markup; a longer one is refused without the work of cleaning it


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


PREVIEWED_FIELDS = ("source_id", "tribunal", "orgao", "relator", "processo", "data")
_READERS = {
    "source_id": values.identifier,
    "processo": values.process_number,
    "tribunal": values.line,
    "orgao": values.line,
    "relator": values.line,
    "url": values.line,
}


@dataclass(frozen=True)
class Reader:
    """Turns a row into a record."""

    options: Options = field(default_factory=Options)

    def mapping(self, row: Mapping[str, Any]) -> dict[str, str]:
        return _mapping(tuple(row), tuple(self.options.columns.items()))

    def secrecy(self, row: Mapping[str, Any]) -> list[Flag]:
        """The row's flags. Every name that speaks of secrecy counts, unless the user chose one column, or none."""
        chosen = self.options.columns.get("secret")
        if chosen is None:
            return flags(row)
        return list(flags_in(chosen, row[chosen], is_flag=True)) if chosen and chosen in row else []

    def record(self, row: Row) -> Record:
        record = Record(row.line, row.cells, rejection=row.problem)
        if row.problem:
            return record
        cells = {name: row.cells[column] for name, column in self.mapping(row.cells).items()}
        record.fields = self._fields(cells, record.notes)
        self._read_secrecy(record)
        record.groups = self._groups(cells, row.cells)
        if self.options.header_in_ementa and not record.groups and "ementa" in record.fields:
            if top := headnote.cut(record.fields["ementa"]):
                record.groups, record.body_start = top
            else:
                record.notes.append(_("no header could be cut cleanly from the ementa, so it awaits review"))
        record.rejection = _fault(record)
        return record

    def _fields(self, cells: Mapping[str, Any], notes: list[str]) -> DecisionFields:
        """`cells` are by the name of the field that each holds."""
        found: dict[str, object] = {name: read(cells[name]) for name, read in _READERS.items() if name in cells}
        ementa = values.text(cells.get("ementa"))
        found["ementa"] = clean(ementa) if len(ementa) <= LONGEST_CLEANED else ementa
        found["tribunal"] = found.get("tribunal") or self.options.tribunal
        if written := values.text(cells.get("data")):
            found["data"] = dates.read(written, DateOrder(self.options.date_order or DateOrder.DAY_FIRST))
            if not found["data"]:
                notes.append(_("“%s” is not a date, so the decision has none") % written[:40])
        if isinstance(cells.get("processo"), float) and cells["processo"] >= EXACT:
            del found["processo"]
            notes.append(_("the process number was stored as a number and lost its last digits, so it was left out"))
        return only(found, {name for name, value in found.items() if value})

    def _read_secrecy(self, record: Record) -> None:
        fields = record.fields
        answers = [flag.secret for flag in self.secrecy(record.row) if flag.secret is not None]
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
    ementa = record.fields.get("ementa", "")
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
        if len(str(record.fields.get(name, ""))) > MAX_FIELD:
            return _("“%(field)s” is longer than the limit of %(limit)d characters") % {
                "field": columns.FIELDS[name],
                "limit": MAX_FIELD,
            }
    return ""
