"""What only an admin does: lift a seal, and settle the decisions that are held."""

from collections import defaultdict
from collections.abc import Collection

from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from verbetacao.accounts.models import User
from verbetacao.core.db.queries import in_batches
from verbetacao.core.errors import ConflictError, UserError
from verbetacao.corpus.fields import with_flags
from verbetacao.corpus.jobs import DECISIONS_ARRIVED, SettlingArguments, SettlingResult
from verbetacao.corpus.matching.superseding import supersede
from verbetacao.corpus.models import Acordao, Action
from verbetacao.corpus.secrecy.holds import close, open_holds
from verbetacao.corpus.secrecy.models import Hold, Seal, SealKind, Settlement
from verbetacao.corpus.writes import Edit, save, writing
from verbetacao.jobs.running import Run

HELD_AS = {"seals": Q(seal__isnull=False), "duplicates": Q(twin__isnull=False)}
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
        count = Seal.standing.filter(pk__any=seal_ids).count()
        if not count:
            raise ConflictError(_("That seal has already been lifted."))
        for kind in SealKind.values:
            _lift_of_kind(kind, seal_ids, because, user)
    return count


def _lift_of_kind(kind: str, seal_ids: Collection[int], because: str, user: User) -> None:
    """With every other seal of that kind on the same decisions."""
    standing = Seal.standing.filter(kind=kind)
    uuids = set(standing.filter(pk__any=seal_ids).exclude(decision=None).values_list("decision", flat=True))
    lifted = standing.filter(Q(pk__any=seal_ids) | Q(decision__any=uuids))
    lifted_ids = list(lifted.values_list("pk", flat=True))
    lifted.update(lifted_at=timezone.now(), lifted_by=user, lifted_because=because)
    unsealed = with_flags([kind], False)
    for batch in in_batches(Acordao.objects.filter(uuid__any=uuids)):
        save([Edit(acordao, unsealed, details={"because": because}) for acordao in batch], Action.LIFT, user)
    close(open_holds().filter(seal__any=lifted_ids), Settlement.LAPSED, user)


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
            _release_copies(holds, user)
    return len({hold.acordao_id for hold in holds})


def _release_copies(settled: list[Hold], user: User | None) -> None:
    """What was held along with these decisions. If one has become secret, its own seal has taken over."""
    answered = {(hold.acordao_id, hold.seal_id) for hold in settled if hold.seal_id and not hold.copy_of_id}
    of_copies = open_holds().filter(copy_of__any={acordao_id for acordao_id, _seal_id in answered})
    hold_ids = [hold.pk for hold in of_copies if (hold.copy_of_id, hold.seal_id) in answered]
    close(open_holds().filter(pk__any=hold_ids), Settlement.LAPSED, user)


def _seal(holds: list[Hold], user: User | None) -> None:
    kinds: dict[int, list[str]] = defaultdict(list)
    for hold in holds:
        if hold.seal:
            kinds[hold.acordao_id].append(hold.seal.kind)
    acordaos = Acordao.objects.filter(pk__any=kinds)
    save([Edit(acordao, with_flags(kinds[acordao.pk])) for acordao in acordaos], Action.SEAL, user)


def settle_all(run: Run, asked: SettlingArguments) -> SettlingResult:
    holds = open_holds().filter(HELD_AS[asked.held_as], pk__lte=asked.up_to)
    hold_ids = list(holds.order_by("pk").values_list("pk", flat=True))
    settled = 0
    for start in range(0, len(hold_ids), BATCH):
        run.progress(gettext_noop("Settling"), start / len(hold_ids))
        settled += settle(hold_ids[start : start + BATCH], Settlement(asked.settlement), run.job.user)
    run.announce(DECISIONS_ARRIVED)
    return SettlingResult(settled)
