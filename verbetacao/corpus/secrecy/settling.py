"""What only an admin does: lift a seal, and settle the decisions that are held."""

from collections import defaultdict
from collections.abc import Collection
from typing import Any

from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from verbetacao.accounts.models import User
from verbetacao.core.db.queries import in_batches
from verbetacao.core.errors import ConflictError, UserError
from verbetacao.corpus.matching.superseding import supersede
from verbetacao.corpus.models import Acordao, Action
from verbetacao.corpus.secrecy.holds import close, open_holds
from verbetacao.corpus.secrecy.models import Hold, Seal, SealKind, Settlement
from verbetacao.corpus.writes import Edit, save, writing
from verbetacao.jobs.running import Run

KINDS = {"seals": Q(seal__isnull=False), "duplicates": Q(twin__isnull=False)}
ON_SEALS = (Settlement.RELEASED, Settlement.SEALED)
ON_DUPLICATES = (Settlement.RELEASED, Settlement.MERGED, Settlement.DROPPED)
BATCH = 500


def _require_admin(user: User | None) -> None:
    if not user or not user.is_admin:
        raise UserError(_("Only an administrator can do that."))


def lift(seal_ids: Collection[int], because: str, user: User) -> int:
    """Returns how many were standing. What was held for these seals alone is released too."""
    _require_admin(user)
    if not because.strip():
        raise UserError(_("Say why the seal is lifted."))
    with writing():
        chosen = Seal.standing.filter(pk__any=seal_ids)
        count = chosen.count()
        if not count:
            raise ConflictError(_("That seal has already been lifted."))
        for kind in SealKind.values:
            decisions = set(chosen.filter(kind=kind).exclude(decision=None).values_list("decision", flat=True))
            alike = Seal.standing.filter(Q(pk__any=seal_ids) | Q(decision__any=decisions), kind=kind)
            lifted = list(alike.values_list("pk", flat=True))
            alike.update(lifted_at=timezone.now(), lifted_by=user, lifted_because=because)
            for batch in in_batches(Acordao.objects.filter(uuid__any=decisions)):
                save([Edit(each, {kind: False}, {"because": because}) for each in batch], Action.LIFT, user)
            close(open_holds().filter(seal__any=lifted), Settlement.LAPSED, user)
    return count


def settle(hold_ids: Collection[int], settlement: Settlement, user: User | None) -> int:
    """Returns how many decisions that settled. Holds that a colleague has settled meanwhile are passed over."""
    _require_admin(user)
    with writing():
        holds = list(open_holds().filter(pk__any=hold_ids).select_related("seal").order_by("pk"))
        if any(settlement not in (ON_SEALS if hold.seal else ON_DUPLICATES) for hold in holds):
            raise UserError(_("That does not apply to these decisions."))
        if settlement == Settlement.SEALED:
            _seal(holds, user)
        if settlement in (Settlement.MERGED, Settlement.DROPPED):
            supersede([hold.pk for hold in holds], settlement, user)
        else:
            close(open_holds().filter(pk__any=hold_ids), settlement, user)
    return len({hold.acordao_id for hold in holds})


def _seal(holds: list[Hold], user: User | None) -> None:
    flags: dict[int, dict[str, Any]] = defaultdict(dict)
    for hold in holds:
        if hold.seal:
            flags[hold.acordao_id][hold.seal.kind] = True
    save([Edit(each, flags[each.pk]) for each in Acordao.objects.filter(pk__any=flags)], Action.SEAL, user)


def settle_all(run: Run, held_as: str, settlement: str, up_to: int) -> dict[str, Any]:
    """The job for every hold of a kind that the admin was told of: those with an id up to the given one."""
    ids = list(open_holds().filter(KINDS[held_as], pk__lte=up_to).order_by("pk").values_list("pk", flat=True))
    settled = 0
    for start in range(0, len(ids), BATCH):
        run.progress(gettext_noop("Settling"), start / len(ids))
        settled += settle(ids[start : start + BATCH], Settlement(settlement), run.job.user)
    run.then("suggest")
    return {"settled": settled}
