"""Secrecy that a row imposes. It reaches every decision that the row may mean, and waits for one that has not come."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from uuid import UUID

from verbetacao.accounts.models import User
from verbetacao.corpus.matching import lookup
from verbetacao.corpus.matching.marks import Marks
from verbetacao.corpus.models import Acordao, Action, Seal, SealKind
from verbetacao.corpus.secrecy import seals
from verbetacao.corpus.writes import Edit, hide, save


@dataclass(frozen=True)
class Order:
    """What a row says is under secrecy."""

    marks: Marks
    decision: UUID | None
    title: str


@dataclass(frozen=True)
class Imposed:
    acordao: Acordao | None  # one that the order reached
    is_news: bool


def impose(orders: Sequence[Order], user: User | None) -> dict[Order, Imposed]:
    """Call inside `writing()`."""
    asked = {order: _seal_for(order, user) for order in orders}
    hits_of: dict[int, list[seals.Hit]] = defaultdict(list)
    for hit in seals.decisions_under(list(asked.values())):
        hits_of[id(hit.seal)].append(hit)

    imposed = {}
    targets: dict[int, Acordao] = {}
    their_marks: dict[int, Marks] = defaultdict(Marks)
    unplaced = []
    for order, seal in asked.items():
        certain = [hit.acordao for hit in hits_of[id(seal)] if hit.finding.certain]
        for acordao in certain:
            targets[acordao.pk] = acordao
            their_marks[acordao.pk] |= order.marks
        if certain:
            imposed[order] = Imposed(certain[0], is_news=not all(each.secret for each in certain))
        else:
            unplaced.append(order)

    waiting = _not_yet_sealed(unplaced)
    for order in unplaced:
        possible = next((hit.acordao for hit in hits_of[id(asked[order])]), None)
        imposed[order] = Imposed(possible, is_news=order in waiting)

    save([Edit(acordao, {"secret": True}) for acordao in targets.values()], Action.SEAL, user)
    widened = seals.keep(list(targets.values()), user, also=their_marks)
    new = [asked[order] for order in waiting]
    seals.store(new)
    hide(seals.decisions_under(widened + new), user)
    return imposed


def _seal_for(order: Order, user: User | None) -> Seal:
    marks = order.marks.to_json()
    return Seal(kind=SealKind.SECRET.value, decision=order.decision, title=order.title, marks=marks, imposed_by=user)


def _not_yet_sealed(orders: Sequence[Order]) -> dict[Order, None]:
    """So that importing a file of seals again adds none."""
    found = lookup.SEALS.find([lookup.keys_of(order.marks) for order in orders])
    standing = Seal.standing.filter(kind=SealKind.SECRET)
    by_marks = standing.filter(pk__any=set().union(*found)).values_list("marks", flat=True)
    known_marks = set(map(Marks.from_json, by_marks))
    by_decision = standing.filter(decision__any={order.decision for order in orders} - {None})
    known_decisions = set(by_decision.values_list("decision", flat=True))
    return dict.fromkeys(
        order for order in orders if order.marks not in known_marks and order.decision not in known_decisions
    )
