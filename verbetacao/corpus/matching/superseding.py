"""A held copy gives way to its twin, which is known by the copy's row and marks from then on."""

import json
from collections import defaultdict
from collections.abc import Collection, Mapping
from typing import NamedTuple

from verbetacao.accounts.models import User
from verbetacao.core.db.bulk import insert, update
from verbetacao.corpus.corrections import body_start
from verbetacao.corpus.fields import DESCRIPTIVE, IDENTIFYING, DecisionFields, as_json, only
from verbetacao.corpus.history import StepDetails
from verbetacao.corpus.models import Acordao, Action, Listing, Provenance, Revision, Source
from verbetacao.corpus.publishing import Publication
from verbetacao.corpus.secrecy.holds import discard, open_holds
from verbetacao.corpus.secrecy.models import Hold, Settlement
from verbetacao.corpus.writes import Edit, last_revision, save


class Arrival(NamedTuple):
    """How a copy came. Its twin's change is filed in the same way, so that undoing that import takes it back."""

    pasted: bool
    batch: str


def supersede(hold_ids: Collection[int], settlement: Settlement, user: User | None) -> None:
    """Merged copies first correct their twins, the oldest first. Call inside `writing()`."""
    while holds := list(open_holds().filter(pk__any=hold_ids).order_by("pk")):
        _supersede(_independent(holds), settlement, user)


def _independent(holds: list[Hold]) -> list[Hold]:
    """Those that share no decision with an earlier one, and so can be written together."""
    involved: set[int | None] = set()
    chosen = []
    for hold in holds:
        if involved.isdisjoint((hold.acordao_id, hold.twin_id)):
            chosen.append(hold)
        involved.update((hold.acordao_id, hold.twin_id))
    return chosen


def _supersede(holds: list[Hold], settlement: Settlement, user: User | None) -> None:
    twin_of = {hold.acordao_id: hold.twin_id for hold in holds if hold.twin_id}
    both_sides = Source.objects.filter(pk__any=[*twin_of, *twin_of.values()]).select_related("acordao")
    sources = {source.pk: source for source in both_sides}

    edits: dict[Arrival, list[Edit]] = defaultdict(list)
    for copy_id, arrival in _arrivals(twin_of).items():
        copy = sources[copy_id]
        twin = sources[twin_of[copy_id]]
        edits[arrival].append(_hand_over(copy, twin, settlement, arrival))
    for arrival, twins_edits in edits.items():
        _save_twins(twins_edits, settlement, arrival, user)
    update(list(sources.values()), ["row", "digests", "id_key", "fingerprint", "superseded_by_id"])

    _point_at_twins(twin_of)
    copies = list(Acordao.objects.filter(pk__any=twin_of))
    discard(copies, Action.SETTLE, user, settlement=settlement)


def _arrivals(copy_ids: Collection[int]) -> dict[int, Arrival]:
    first_steps = Revision.objects.filter(acordao__any=copy_ids).order_by("acordao", "pk").distinct("acordao")
    return {
        pk: Arrival(pasted=action == Action.CREATE, batch=batch)
        for pk, action, batch in first_steps.values_list("acordao", "action", "batch")
    }


def _save_twins(edits: list[Edit], settlement: Settlement, arrival: Arrival, user: User | None) -> None:
    if settlement == Settlement.DROPPED:
        action = Action.SETTLE
    elif arrival.pasted:
        action = Action.APPROVE
    else:
        action = Action.IMPORT
    save(edits, action, user, arrival.batch)
    if not arrival.pasted:
        twin_ids = [edit.acordao.pk for edit in edits]
        insert([Listing(batch=arrival.batch, acordao_ids=twin_ids, fields=[], last_revision=last_revision())])


def _point_at_twins(twin_of: Mapping[int, int]) -> None:
    """Whatever gave way to one of the copies, or is held against one."""
    earlier_copies = list(Source.objects.filter(superseded_by__any=twin_of))
    for source in earlier_copies:
        source.superseded_by_id = twin_of[source.superseded_by_id or 0]
    update(earlier_copies, ["superseded_by_id"])
    later_holds = list(open_holds().filter(twin__any=twin_of))
    for hold in later_holds:
        hold.twin_id = twin_of[hold.twin_id or 0]
    update(later_holds, ["twin_id"])


def _hand_over(copy: Source, twin: Source, settlement: Settlement, arrival: Arrival) -> Edit:
    """Changes both sources, and returns the twin's edit."""
    copy.superseded_by_id = twin.pk
    fields = DecisionFields(secret=True) if copy.acordao.secret else DecisionFields()
    other_names = {name: as_json(getattr(copy.acordao, name)) for name in IDENTIFYING}
    details = StepDetails(settlement=settlement.value, also_known_as=other_names)
    if settlement != Settlement.MERGED:
        return Edit(twin.acordao, fields, details=details)

    # What an editor did to the twin stays, unless the copy is an editor's.
    protected = set() if arrival.pasted else set(twin.acordao.edited_fields) - set(copy.acordao.edited_fields)
    fields.update(_corrected_fields(copy.acordao, twin.acordao, protected))
    publication = None if "header" in protected else _header_of(copy.acordao)
    if not arrival.pasted:
        details.update(_take_row(copy, twin))
    return Edit(twin.acordao, fields, publication, details)


def _take_row(copy: Source, twin: Source) -> StepDetails:
    """The copy's row becomes the twin's, whose own is then the superseded one. Returns what an undo needs."""
    former_cells = {name: twin.row.get(name) for name in copy.row}
    former_id_key = twin.id_key
    former_fingerprint = twin.fingerprint
    twin.row = twin.row | copy.row
    twin.digests = twin.digests | copy.digests
    twin.id_key = copy.id_key or former_id_key
    twin.fingerprint = copy.fingerprint
    copy.id_key = former_id_key
    copy.fingerprint = former_fingerprint
    # As text, since the history's long numbers are read back as floats.
    return StepDetails(cells=former_cells, fingerprint=json.dumps([former_id_key, former_fingerprint]))


def _corrected_fields(copy: Acordao, twin: Acordao, protected: set[str]) -> DecisionFields:
    """As in an import, a blank erases nothing."""
    filled = {name for name in DESCRIPTIVE if getattr(copy, name)}
    fields = only(copy.as_fields(), filled - protected)
    if "ementa" in fields:
        fields["body_start"] = copy.body_start
        if twin.body_start and not copy.body_start:
            fields["body_start"] = body_start(copy.ementa, twin)
    return fields


def _header_of(copy: Acordao) -> Publication | None:
    if not copy.approved:
        return None
    provenance = Provenance(copy.provenance)
    if "header" in copy.edited_fields:
        return Publication(copy.header, provenance, copy.rejected_ids, copy.category_verdicts)
    return Publication(copy.header, provenance)
