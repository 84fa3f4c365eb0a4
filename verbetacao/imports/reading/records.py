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
from verbetacao.core.tables.workbooks import EXACT
from verbetacao.corpus.models import MAX_EMENTA, MAX_HEADER, MAX_LABEL
from verbetacao.imports.reading import columns, dates, values
from verbetacao.imports.reading.dates import DateOrder
from verbetacao.imports.reading.secrecy import Flag, flags, flags_in

MAX_FIELD = 600  # keeps a court's name within what an index holds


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
    only_seals: bool = False  # it names a decision to put under secrecy, and has no ementa of it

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
        found: dict[str, Any] = {name: read(cells[name]) for name, read in _READERS.items() if name in cells}
        ementa = values.text(cells.get("ementa"))
        found["ementa"] = clean(ementa) if len(ementa) <= 3 * MAX_EMENTA else ementa
        found["tribunal"] = found.get("tribunal") or self.options.tribunal
        if written := values.text(cells.get("data")):
            found["data"] = dates.read(written, DateOrder(self.options.date_order or DateOrder.DAY_FIRST))
            if not found["data"]:
                record.notes.append(_("“%s” is not a date, so the decision has none") % written[:40])
        if isinstance(cells.get("processo"), float) and cells["processo"] >= EXACT:
            del found["processo"]
            record.notes.append(
                _("the process number was stored as a number and lost its last digits, so it was left out")
            )
        record.values = {name: value for name, value in found.items() if value}
        self._read_secrecy(record)
        record.groups = self._groups(cells, row.cells)
        if self.options.header_in_ementa and not record.groups and "ementa" in record.values:
            if top := headnote.cut(record.values["ementa"]):
                record.groups, record.values["body_start"] = top
            else:
                record.notes.append(_("no header could be cut cleanly from the ementa, so it awaits review"))
        record.rejection = _fault(record)
        return record

    def _read_secrecy(self, record: Record) -> None:
        if said := [secret for _name, secret in self.secrecy(record.row) if secret is not None]:
            record.values["secret"] = any(said)
        # "Segredo de justiça" in place of a number or an ementa says so too, and must not replace the real one.
        notices = [name for name in ("processo", "source_id", "ementa") if is_notice(record.values.get(name, ""))]
        if notices and self.options.columns.get("secret") != "":
            record.values["secret"] = True
        if not record.values.get("secret"):
            return
        for name in {*notices} - {"ementa"}:
            del record.values[name]
        has_text = "ementa" not in notices and any(map(str.isalnum, record.values.get("ementa", "")))
        names_one = "source_id" in record.values or any(map(str.isdigit, record.values.get("processo", "")))
        record.only_seals = not has_text and (names_one or record.uuid is not None or "ementa" in notices)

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
