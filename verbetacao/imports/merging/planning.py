"""What a record changes in its decision. It leaves people's work alone, and never lifts secrecy."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from ontology.headers.grammar import Groups
from verbetacao.corpus.corrections import body_start
from verbetacao.corpus.fields import DecisionFields, only
from verbetacao.corpus.history import StepDetails
from verbetacao.corpus.models import Acordao, Provenance, Source
from verbetacao.corpus.publishing import Publication
from verbetacao.corpus.verbetes import spellings
from verbetacao.corpus.writes import Edit
from verbetacao.imports.merging.batches import Prepared
from verbetacao.imports.reading.records import Record


@dataclass
class Plan:
    """What is to be written for one decision."""

    source: Source
    fields: DecisionFields = field(default_factory=DecisionFields)
    groups: Groups = field(default_factory=list)  # a new header, as labels
    body_start: int = 0  # if that header was cut from the ementa
    former_cells: dict[str, Any] = field(default_factory=dict)  # of the source's row, for the history
    twin: Acordao | None = None  # for a new decision, one that it may be a copy of

    @property
    def is_new(self) -> bool:
        return self.source.acordao.pk is None

    def take(self, record: Record, names: list[str]) -> None:
        """These of the record's fields, among which `header` may be."""
        self.fields.update(only(record.fields, names))
        if "header" in names:
            self.groups = record.groups
            self.body_start = record.body_start

    def edit(self, verbetes: spellings.VerbetesByLabel) -> Edit:
        acordao = self.source.acordao
        fields = self.fields.copy()
        if "ementa" in fields and acordao.body_start:
            fields["body_start"] = body_start(fields["ementa"], acordao)
        if self.twin:
            fields["held"] = True

        publication = None
        if self.groups:
            provenance = Provenance.EMENTA if self.body_start else Provenance.IMPORTED
            publication = Publication(spellings.header_of(self.groups, verbetes), provenance)
            if self.body_start:
                fields["body_start"] = self.body_start

        details = StepDetails()
        if self.is_new:
            details["added"] = True
        elif self.former_cells:
            details["cells"] = self.former_cells
        return Edit(acordao, fields, publication, details)


class Differences(NamedTuple):
    """The names of the fields in which a row differs from its decision. The header counts as one."""

    changes: list[str]
    conflicts: list[str]  # those that it may not change


def differences(prepared: Prepared, source: Source, repeated: bool) -> Differences:
    """`repeated` says that another row has been this decision, and that one stands."""
    acordao = source.acordao
    found = Differences([], [])
    for name, digest in prepared.digests.items():
        imposes_secrecy = name == "secret" and prepared.record.secret
        came_before = source.digests.get(name) == digest
        # A file may always impose secrecy, even where an admin lifted what it imposed before.
        if came_before and not (imposes_secrecy and acordao.pk):
            continue
        if _already_so(acordao, name, prepared.record):
            continue
        protected = name == "secret" or name in acordao.edited_fields or (repeated and name in source.digests)
        if protected and not imposes_secrecy:
            found.conflicts.append(name)
        else:
            found.changes.append(name)
    return found


def _already_so(acordao: Acordao, name: str, record: Record) -> bool:
    if name != "header":
        return bool(getattr(acordao, name) == record.fields.get(name))
    labels = {label for group in record.groups for label in group}
    verbetes = spellings.find(labels)
    if verbetes.keys() != labels:
        return False
    return spellings.header_of(record.groups, verbetes).reads_as(acordao.header.without_repeats())


def new_cells(row: dict[str, Any], source: Source, repeated: bool) -> dict[str, Any]:
    """Those that the stored row lacks or, unless an earlier row stands, has otherwise."""
    stored = source.row
    return {name: cell for name, cell in row.items() if name not in stored or (not repeated and stored[name] != cell)}
