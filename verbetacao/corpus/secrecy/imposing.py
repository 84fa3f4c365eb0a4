"""Secrecy that a row imposes. It reaches every decision that the row may mean, and waits for one that has not come."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from uuid import UUID

from verbetacao.accounts.models import User
from verbetacao.corpus.matching import lookup
from verbetacao.corpus.matching.marks import Marks
from verbetacao.corpus.models import Acordao, Action
from verbetacao.corpus.secrecy import seals
from verbetacao.corpus.secrecy.hits import Hit, decisions_under
from verbetacao.corpus.secrecy.models import Seal, SealKind
from verbetacao.corpus.writes import Edit, hide, save


@dataclass(frozen=True)
class Order:
    """What a row says is under secrecy."""

    marks: Marks
    decision: UUID | None
    title: str

    @property
    def any_court(self) -> bool:
        return not self.marks.courts and not self.decision


@dataclass(frozen=True)
class Imposed:
    reached: list[Acordao]  # the certain ones first
    is_news: bool


def impose(orders: Sequence[Order], user: User | None, batch: str) -> dict[Order, Imposed]:
    """An order joins the seals of the decisions that it surely means. Call inside `writing()`.

    It becomes a seal of its own if there is no such decision. So does one that names no court: it may yet mean
    another court's decision, which the seal of this one would let through.
    """
    unsaved_seals = {order: _seal_for(order, user, batch) for order in orders}
    hits_of: dict[int, list[Hit]] = defaultdict(list)  # by the identity of the seal's object
    for hit in decisions_under(list(unsaved_seals.values())):
        hits_of[id(hit.seal)].append(hit)
    already_sealed = _already_sealed(orders)

    imposed = {}
    surely_meant: dict[int, Acordao] = {}
    ordered_marks: dict[int, Marks] = defaultdict(Marks)
    new_seals = []
    for order, seal in unsaved_seals.items():
        certain = [hit.acordao for hit in hits_of[id(seal)] if hit.finding.certain]
        possible = [hit.acordao for hit in hits_of[id(seal)] if not hit.finding.certain]
        for acordao in certain:
            surely_meant[acordao.pk] = acordao
            ordered_marks[acordao.pk] |= order.marks
        needs_own_seal = not certain or (order.any_court and any(acordao.tribunal for acordao in certain))
        if needs_own_seal and order not in already_sealed:
            seal.decision = certain[0].uuid if certain else order.decision
            new_seals.append(seal)
        was_done_before = all(acordao.secret for acordao in certain) if certain else order in already_sealed
        imposed[order] = Imposed(certain + possible, is_news=not was_done_before)

    acordaos = list(surely_meant.values())
    save([Edit(acordao, {"secret": True}) for acordao in acordaos], Action.SEAL, user, batch)
    widened_seals = seals.create_or_widen(acordaos, user, batch, also=ordered_marks)
    seals.store(new_seals)
    hide(decisions_under(widened_seals + new_seals), user, batch)
    return imposed


def _seal_for(order: Order, user: User | None, batch: str) -> Seal:
    return Seal(
        kind=SealKind.SECRET.value,
        decision=order.decision,
        title=order.title,
        marks=order.marks.to_json(),
        any_court=order.any_court,
        imposed_by=user,
        batch=batch,
    )


def _already_sealed(orders: Sequence[Order]) -> set[Order]:
    """So that importing a file of seals again adds none."""
    found = lookup.SEALS.find([lookup.keys_of(order.marks) for order in orders], lookup.FOR_SEALS)
    standing = Seal.standing.filter(kind=SealKind.SECRET)
    by_marks = standing.filter(pk__any=set().union(*found)).values_list("marks", flat=True)
    known_marks = set(map(Marks.from_json, by_marks))
    by_decision = standing.filter(decision__any={order.decision for order in orders} - {None})
    known_decisions = set(by_decision.values_list("decision", flat=True))
    return {order for order in orders if order.marks in known_marks or order.decision in known_decisions}
