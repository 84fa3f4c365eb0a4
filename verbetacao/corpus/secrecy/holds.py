"""The end of a hold. Call these inside `writing()`."""

from collections.abc import Sequence

from django.db.models import QuerySet
from django.utils import timezone

from verbetacao.accounts.models import User
from verbetacao.core.db.bulk import update
from verbetacao.core.db.queries import in_batches
from verbetacao.corpus.models import Acordao, Action
from verbetacao.corpus.secrecy.models import Hold, Settlement
from verbetacao.corpus.writes import DISCARDED, Edit, save


def open_holds() -> QuerySet[Hold]:
    return Hold.objects.filter(settlement="")


def close(holds: QuerySet[Hold], settlement: Settlement, user: User | None) -> None:
    """A decision comes into view once none of its holds is open."""
    ids = set(holds.values_list("acordao", flat=True))
    if not ids:
        return
    holds.update(settlement=settlement, settled_at=timezone.now(), settled_by=user)
    free = Acordao.objects.filter(pk__any=ids, held=True).exclude(pk__in=open_holds().values("acordao"))
    for batch in in_batches(free):
        save([Edit(each, {"held": False}, {"settlement": settlement.value}) for each in batch], Action.SETTLE, user)


def discard(
    acordaos: Sequence[Acordao],
    action: Action,
    user: User | None,
    batch: str = "",
    settlement: Settlement = Settlement.LAPSED,
) -> None:
    """Put decisions out of sight for good. Their seals stand. Of the copies held against one, the oldest takes its place."""
    ids = [each.pk for each in acordaos]
    save([Edit(each, DISCARDED, {"discarded": True}) for each in acordaos], action, user, batch)
    close(open_holds().filter(acordao__any=ids), settlement, user)
    heirs: dict[int | None, int] = {}
    copies = list(open_holds().filter(twin__any=ids).order_by("acordao"))
    for hold in copies:
        hold.twin_id = heirs.setdefault(hold.twin_id, hold.acordao_id)
    update([hold for hold in copies if hold.twin_id != hold.acordao_id], ["twin_id"])
    close(open_holds().filter(twin__any=ids), Settlement.LAPSED, user)
