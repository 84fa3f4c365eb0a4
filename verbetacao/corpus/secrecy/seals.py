"""Keep a seal for every secret or withdrawn decision."""

from collections.abc import Mapping, Sequence

from django.utils.text import Truncator

from verbetacao.accounts.models import User
from verbetacao.core.db.bulk import insert, update
from verbetacao.corpus.fields import DecisionFields
from verbetacao.corpus.matching import lookup
from verbetacao.corpus.matching.marks import Marks, marks_of
from verbetacao.corpus.models import Acordao
from verbetacao.corpus.secrecy.models import Seal


def title_of(fields: DecisionFields) -> str:
    """What an admin knows a seal by."""
    details = [fields.get("tribunal"), fields.get("processo")]
    if source_id := fields.get("source_id"):
        details.append(f"id {source_id}")
    title = " · ".join(filter(None, details))
    return title or Truncator(fields.get("ementa") or "?").words(8)


def create_or_widen(
    acordaos: Sequence[Acordao], user: User | None, batch: str = "", also: Mapping[int, Marks] | None = None
) -> list[Seal]:
    """Give the secret and the withdrawn a seal with all their marks, and any in `also`. Returns those that changed."""
    sealed = [acordao for acordao in acordaos if acordao.seal_kinds]
    if not sealed:
        return []
    marks = marks_of(sealed)
    further_marks = also or {}
    standing = Seal.standing.filter(decision__any=[acordao.uuid for acordao in sealed], any_court=False)
    known = {(seal.decision, seal.kind): seal for seal in standing}
    changed = []
    for acordao in sealed:
        its_marks = marks[acordao.pk] | further_marks.get(acordao.pk, Marks())
        for kind in acordao.seal_kinds:
            seal = known.get((acordao.uuid, kind))
            if seal is None:
                seal = Seal(kind=kind, decision=acordao.uuid, marks={}, imposed_by=user, batch=batch)
            widened = (Marks.from_json(seal.marks) | its_marks).to_json()
            if widened != seal.marks:
                seal.marks = widened
                seal.title = title_of(acordao.as_fields())
                changed.append(seal)
    store(changed)
    return changed


def store(seals: Sequence[Seal]) -> None:
    """New and widened seals, with the keys that find them."""
    new = [seal for seal in seals if seal.pk is None]
    widened = [seal for seal in seals if seal.pk is not None]
    insert(new)
    update(widened, ["marks", "title"])
    lookup.SEALS.add(_keys_of(new), new=True)
    lookup.SEALS.add(_keys_of(widened), new=False)


def _keys_of(seals: Sequence[Seal]) -> dict[int, lookup.Keys]:
    return {seal.pk: lookup.keys_of(Marks.from_json(seal.marks)) for seal in seals}
