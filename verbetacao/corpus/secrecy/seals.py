"""Keep a seal for every secret or withdrawn decision."""

from collections.abc import Mapping, Sequence
from typing import Any

from django.utils.text import Truncator

from verbetacao.accounts.models import User
from verbetacao.core.db.bulk import insert, update
from verbetacao.corpus.matching import lookup
from verbetacao.corpus.matching.marks import Marks, marks_of
from verbetacao.corpus.models import Acordao
from verbetacao.corpus.secrecy.models import Seal


def title_of(values: Mapping[str, Any]) -> str:
    """What an admin knows a seal by, from a decision's fields."""
    source_id = values.get("source_id")
    details = [values.get("tribunal"), values.get("processo"), source_id and f"id {source_id}"]
    return " · ".join(filter(None, details)) or Truncator(values.get("ementa") or "?").words(8)


def keep(
    acordaos: Sequence[Acordao], user: User | None, batch: str = "", also: Mapping[int, Marks] | None = None
) -> list[Seal]:
    """Give the secret and the withdrawn a seal with all their marks, and any in `also`. Returns the new or widened."""
    wanted = [(each, kind) for each in acordaos for kind in each.seal_kinds]
    if not wanted:
        return []
    marks = marks_of([each for each, _kind in wanted])
    standing = Seal.standing.filter(decision__any=[each.uuid for each, _kind in wanted], any_court=False)
    known = {(seal.decision, seal.kind): seal for seal in standing}
    changed = []
    for acordao, kind in wanted:
        seal = known.get((acordao.uuid, kind))
        if seal is None:
            seal = Seal(kind=kind, decision=acordao.uuid, marks={}, imposed_by=user, batch=batch)
        widened = Marks.from_json(seal.marks) | marks[acordao.pk] | (also or {}).get(acordao.pk, Marks())
        if widened.to_json() != seal.marks:
            seal.marks = widened.to_json()
            seal.title = title_of(vars(acordao))
            changed.append(seal)
    store(changed)
    return changed


def store(seals: Sequence[Seal]) -> None:
    """New and widened seals, with the keys that find them."""
    new = [seal for seal in seals if seal.pk is None]
    widened = [seal for seal in seals if seal.pk is not None]
    insert(new)
    update(widened, ["marks", "title"])
    for group in (new, widened):
        keys = {seal.pk: lookup.keys_of(Marks.from_json(seal.marks)) for seal in group}
        lookup.SEALS.add(keys, new=group is new)
