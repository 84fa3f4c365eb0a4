"""A held copy gives way to its twin, which is known by the copy's row and marks from then on."""

import json
from collections import defaultdict
from collections.abc import Collection
from typing import Any

from verbetacao.accounts.models import User
from verbetacao.core.db.bulk import insert, update
from verbetacao.corpus.corrections import body_start
from verbetacao.corpus.matching.marks import ALIAS, IDENTIFYING
from verbetacao.corpus.models import Acordao, Action, Listing, Revision, Source
from verbetacao.corpus.secrecy.holds import discard, open_holds
from verbetacao.corpus.secrecy.models import Hold, Settlement
from verbetacao.corpus.writes import Edit, last_revision, plain, save

CORRECTED = (*IDENTIFYING, "orgao", "relator", "url")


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
    found = Source.objects.filter(pk__any=[*twin_of, *twin_of.values()]).select_related("acordao")
    sources = {source.pk: source for source in found}
    first_steps = Revision.objects.filter(acordao__any=twin_of).order_by("acordao", "pk").distinct("acordao")
    # The twin's change is filed as the copy's arrival was, so that undoing that import takes it back.
    edits: dict[tuple[bool, str], list[Edit]] = defaultdict(list)
    for pk, action, batch in first_steps.values_list("acordao", "action", "batch"):
        pasted = action == Action.CREATE
        edits[pasted, batch].append(_hand_over(sources[pk], sources[twin_of[pk]], settlement, pasted))
    for (pasted, batch), group in edits.items():
        action = Action.SETTLE if settlement == Settlement.DROPPED else Action.APPROVE if pasted else Action.IMPORT
        save(group, action, user, batch)
        if not pasted:
            named = [edit.acordao.pk for edit in group]
            insert([Listing(batch=batch, acordao_ids=named, fields=[], last_revision=last_revision())])
    update(list(sources.values()), ["row", "digests", "id_key", "fingerprint", "superseded_by_id"])

    earlier_copies = list(Source.objects.filter(superseded_by__any=twin_of))
    for source in earlier_copies:
        source.superseded_by_id = twin_of[source.superseded_by_id or 0]
    update(earlier_copies, ["superseded_by_id"])
    later_holds = list(open_holds().filter(twin__any=twin_of))
    for hold in later_holds:
        hold.twin_id = twin_of[hold.twin_id or 0]
    update(later_holds, ["twin_id"])
    discard(list(Acordao.objects.filter(pk__any=twin_of)), Action.SETTLE, user, settlement=settlement)


def _hand_over(copy: Source, twin: Source, settlement: Settlement, pasted: bool) -> Edit:
    """Changes both sources, and returns the twin's edit."""
    copy.superseded_by_id = twin.pk
    values: dict[str, Any] = {"secret": True} if copy.acordao.secret else {}
    alias = {name: plain(getattr(copy.acordao, name)) for name in IDENTIFYING}
    details: dict[str, Any] = {"settlement": settlement.value, ALIAS: alias}
    if settlement == Settlement.MERGED:
        values |= _corrections(copy.acordao, twin.acordao, pasted)
    if settlement == Settlement.MERGED and not pasted:
        details["cells"] = {name: twin.row.get(name) for name in copy.row}
        # As text, since the history's long numbers are read back as floats.
        details["fingerprint"] = json.dumps([twin.id_key, twin.fingerprint])
        twin.row = twin.row | copy.row
        twin.digests = twin.digests | copy.digests
        # The twin's own row is now the superseded one.
        twin.fingerprint, copy.fingerprint = copy.fingerprint, twin.fingerprint
        twin.id_key, copy.id_key = copy.id_key or twin.id_key, twin.id_key
    return Edit(twin.acordao, values, details)


def _corrections(copy: Acordao, twin: Acordao, pasted: bool) -> dict[str, Any]:
    """As in an import, a blank erases nothing, and what an editor did to the twin stays unless the copy is an editor's."""
    kept = () if pasted else {*twin.edited_fields} - {*copy.edited_fields}
    values = {name: getattr(copy, name) for name in CORRECTED if getattr(copy, name) and name not in kept}
    if "ementa" in values:
        values["body_start"] = copy.body_start or (body_start(copy.ementa, twin) if twin.body_start else 0)
    if copy.header and "header" not in kept:
        values |= {"header": copy.header, "provenance": copy.provenance}
        if "header" in copy.edited_fields:
            values |= {"category_verdicts": copy.category_verdicts, "rejected_ids": copy.rejected_ids}
    return values
