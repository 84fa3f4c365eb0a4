"""The end of a hold. Call these inside `writing()`."""

from collections.abc import Sequence

from django.db.models import QuerySet
from django.utils import timezone

from verbetacao.accounts.models import User
from verbetacao.core.db.bulk import update
from verbetacao.core.db.queries import in_batches
from verbetacao.corpus.fields import DecisionFields
from verbetacao.corpus.history import StepDetails
from verbetacao.corpus.models import Acordao, Action
from verbetacao.corpus.publishing import BACK_TO_REVIEW
from verbetacao.corpus.secrecy.models import Hold, Settlement
from verbetacao.corpus.writes import Edit, save


def open_holds() -> QuerySet[Hold]:
    return Hold.objects.filter(settlement="")


def close(holds: QuerySet[Hold], settlement: Settlement, user: User | None) -> None:
    """A decision comes into view once none of its holds is open."""
    acordao_ids = set(holds.values_list("acordao", flat=True))
    if not acordao_ids:
        return
    holds.update(settlement=settlement, settled_at=timezone.now(), settled_by=user)
    still_held = open_holds().values("acordao")
    released = Acordao.objects.filter(pk__any=acordao_ids, held=True).exclude(pk__in=still_held)
    details = StepDetails(settlement=settlement.value)
    for batch in in_batches(released):
        save([Edit(acordao, {"held": False}, details=details) for acordao in batch], Action.SETTLE, user)


def discard(
    acordaos: Sequence[Acordao],
    action: Action,
    user: User | None,
    batch: str = "",
    settlement: Settlement = Settlement.LAPSED,
) -> None:
    """Put decisions out of sight for good, since history cannot be deleted. Their seals stand."""
    ids = [acordao.pk for acordao in acordaos]
    out_of_sight = DecisionFields(discarded=True, withdrawn=True, held=False)
    edits = [Edit(acordao, out_of_sight, BACK_TO_REVIEW, {"discarded": True}) for acordao in acordaos]
    save(edits, action, user, batch)
    close(open_holds().filter(acordao__any=ids), settlement, user)
    _promote_oldest_copies(ids, user)


def _promote_oldest_copies(discarded_ids: list[int], user: User | None) -> None:
    """Of the copies held against a discarded decision, the oldest is released, and the rest are held against it."""
    oldest_copy_of: dict[int | None, int] = {}
    younger = []
    for hold in open_holds().filter(twin__any=discarded_ids).order_by("acordao"):
        hold.twin_id = oldest_copy_of.setdefault(hold.twin_id, hold.acordao_id)
        if hold.twin_id != hold.acordao_id:
            younger.append(hold)
    update(younger, ["twin_id"])
    close(open_holds().filter(twin__any=discarded_ids), Settlement.LAPSED, user)
