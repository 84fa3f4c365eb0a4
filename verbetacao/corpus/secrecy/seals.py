"""Keep a seal for every secret or withdrawn decision, and find the other decisions that the seals must hide.

`writes.save` calls this and applies what it finds, so nothing here changes a decision.
"""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from django.utils.text import Truncator

from verbetacao.accounts.models import User
from verbetacao.bulk import insert, update
from verbetacao.corpus.matching import lookup
from verbetacao.corpus.matching.marks import Comparison, Marks, marks_of
from verbetacao.corpus.models import Acordao, Hold, Seal, SealKind
from verbetacao.corpus.secrecy import rules


@dataclass(frozen=True)
class Hit:
    """A decision that is, or might be, the one that a seal is on."""

    seal: Seal
    acordao: Acordao
    finding: rules.Finding


def title_of(values: Mapping[str, Any]) -> str:
    """What an admin finds a seal by, from a decision's fields."""
    source_id = values.get("source_id")
    details = [values.get("tribunal"), values.get("processo"), source_id and f"id {source_id}"]
    return " · ".join(filter(None, details)) or Truncator(values.get("ementa") or "?").words(8)


def keep(acordaos: Sequence[Acordao], user: User | None, also: Mapping[int, Marks] | None = None) -> list[Seal]:
    """Give the secret and the withdrawn a seal with all their marks, and any in `also`. Returns the new or widened."""
    wanted = [(each, kind) for each in acordaos for kind in each.seal_kinds]
    if not wanted:
        return []
    marks = marks_of([each for each, _kind in wanted])
    standing = Seal.standing.filter(decision__any=[each.uuid for each, _kind in wanted])
    known = {(seal.decision, seal.kind): seal for seal in standing}
    changed = []
    for acordao, kind in wanted:
        seal = known.get((acordao.uuid, kind)) or Seal(kind=kind, decision=acordao.uuid, marks={}, imposed_by=user)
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


def decisions_under(seals: Sequence[Seal]) -> list[Hit]:
    """The seals need not be stored. A seal's own decision is among the hits, and certain."""
    if not seals:
        return []
    sealed = [Marks.from_json(seal.marks) for seal in seals]
    found = lookup.DECISIONS.find([lookup.keys_of(marks) for marks in sealed])
    own = dict(Acordao.objects.filter(uuid__any={seal.decision for seal in seals} - {None}).values_list("uuid", "pk"))
    candidates = {each.pk: each for each in Acordao.objects.filter(pk__any=set(own.values()).union(*found))}
    marks = marks_of(list(candidates.values()))
    hits = []
    for seal, its_marks, ids in zip(seals, sealed, found, strict=True):
        own_id = own.get(seal.decision) if seal.decision else None
        if own_id:
            hits.append(Hit(seal, candidates[own_id], rules.OWN))
        pairs = {pk: Comparison(its_marks, marks[pk]) for pk in sorted(ids) if pk in marks and pk != own_id}
        if seal.boilerplate is None:
            seal.boilerplate = sum(map(rules.is_another_case, pairs.values())) >= rules.BOILERPLATE_FROM
        for pk, pair in pairs.items():
            if finding := rules.finding(pair, seal.boilerplate):
                hits.append(Hit(seal, candidates[pk], finding))
    update([seal for seal in seals if seal.pk], ["boilerplate"])
    return hits


def seals_over(acordaos: Sequence[Acordao], keys: Mapping[int, lookup.Keys]) -> list[Hit]:
    """`keys` are these decisions', by their ids."""
    if not acordaos or not Seal.standing.exists():
        return []
    found = lookup.SEALS.find([keys[each.pk] for each in acordaos])
    suspects = [(each, ids) for each, ids in zip(acordaos, found, strict=True) if ids]
    seals = {seal.pk: seal for seal in Seal.standing.filter(pk__any=set().union(*found))}
    sealed = {pk: Marks.from_json(seal.marks) for pk, seal in seals.items()}
    marks = marks_of([each for each, _ids in suspects])
    hits = []
    for acordao, ids in suspects:
        for pk in sorted(ids & seals.keys()):
            seal = seals[pk]
            if seal.decision == acordao.uuid:
                continue
            if finding := rules.finding(Comparison(sealed[pk], marks[acordao.pk]), bool(seal.boilerplate)):
                hits.append(Hit(seal, acordao, finding))
    return hits


def enforce(hits: Sequence[Hit], only_hold: Collection[int] = ()) -> dict[int, set[str]]:
    """Record the holds, and say for each decision to hide which flags to set: `secret`, `withdrawn` or `held`.

    A withdrawal only holds other decisions: one of two copies is often withdrawn so that the other may stay.
    """
    hits = [hit for hit in hits if not getattr(hit.acordao, hit.seal.kind)]
    if not hits:
        return {}
    earlier = Hold.objects.filter(acordao__any={hit.acordao.pk for hit in hits})
    asked = set(earlier.values_list("acordao", "seal", "reason"))
    flags: dict[int, set[str]] = defaultdict(set)
    doubts: dict[tuple[int, int], Hold] = {}
    for hit in hits:
        pk = hit.acordao.pk
        if hit.finding is rules.OWN:
            flags[pk].add(hit.seal.kind)
        elif hit.acordao.secret or (pk, hit.seal.pk, hit.finding.reason) in asked:
            continue
        elif hit.finding.certain and hit.seal.kind == SealKind.SECRET and pk not in only_hold:
            flags[pk].add(hit.seal.kind)
            _adopt(hit)
        else:
            doubts[pk, hit.seal.pk] = Hold(acordao_id=pk, seal_id=hit.seal.pk, reason=hit.finding.reason.value)
    holds = [hold for hold in doubts.values() if hold.acordao_id not in flags]
    insert(holds)
    return {hold.acordao_id: {"held"} for hold in holds} | flags


def _adopt(hit: Hit) -> None:
    """A seal whose decision is gone, or had never come, becomes that of the decision that it has found."""
    seal = hit.seal
    if not seal.decision or not Acordao.objects.filter(uuid=seal.decision).exists():
        seal.decision = hit.acordao.uuid
        seal.save(update_fields=["decision"])
