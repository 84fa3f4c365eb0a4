"""What only an admin does: lift a seal, and settle the decisions that are held."""

from collections.abc import Collection, Sequence
from typing import Any

from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from verbetacao.accounts.models import User
from verbetacao.corpus.corrections import body_start
from verbetacao.corpus.models import Acordao, Action, Hold, Listing, Seal, Settlement, Source
from verbetacao.corpus.writes import DISCARDED, Edit, last_revision, save, writing
from verbetacao.errors import ConflictError, UserError

DETAILS = ("source_id", "tribunal", "orgao", "relator", "processo", "data", "url", "ementa")
ON_SEALS = (Settlement.RELEASED, Settlement.SEALED)
ON_DUPLICATES = (Settlement.RELEASED, Settlement.MERGED, Settlement.DROPPED)


def open_holds() -> QuerySet[Hold]:
    return Hold.objects.filter(settlement="")


def _require_admin(user: User) -> None:
    if not user.is_admin:
        raise UserError(_("Only an administrator can do that."))


def lift(seal_id: int, because: str, user: User) -> Acordao | None:
    """Returns its decision, if the site has it. What was held for this seal alone is released too."""
    _require_admin(user)
    if not because.strip():
        raise UserError(_("Say why the seal is lifted."))
    with writing():
        seal = Seal.standing.filter(pk=seal_id).first()
        if not seal:
            raise ConflictError(_("That seal has already been lifted."))
        alike = Seal.standing.filter(decision=seal.decision, kind=seal.kind) if seal.decision else [seal]
        lifted = [each.pk for each in alike]
        Seal.objects.filter(pk__in=lifted).update(lifted_at=timezone.now(), lifted_by=user, lifted_because=because)
        acordao = Acordao.objects.filter(uuid=seal.decision).first() if seal.decision else None
        if acordao:
            save([Edit(acordao, {seal.kind: False}, {"because": because})], Action.LIFT, user)
        close(open_holds().filter(seal__in=lifted), Settlement.LAPSED, user)
    return acordao


def settle(hold_ids: Collection[int], settlement: Settlement, user: User) -> int:
    """Returns how many decisions that settled. Holds that a colleague has settled meanwhile are passed over."""
    _require_admin(user)
    with writing():
        holds = list(open_holds().filter(pk__any=hold_ids).select_related("seal").order_by("pk"))
        if any(settlement not in (ON_SEALS if hold.seal else ON_DUPLICATES) for hold in holds):
            raise UserError(_("That does not apply to these decisions."))
        acordaos = Acordao.objects.in_bulk({hold.acordao_id for hold in holds})
        if settlement == Settlement.SEALED:
            flags: dict[int, dict[str, Any]] = {pk: {} for pk in acordaos}
            for hold in holds:
                flags[hold.acordao_id][hold.seal.kind] = True  # type: ignore[union-attr]
            save([Edit(acordaos[pk], values) for pk, values in flags.items()], Action.SEAL, user)
        close(open_holds().filter(pk__any=hold_ids), settlement, user)
        if settlement in (Settlement.MERGED, Settlement.DROPPED):
            for hold in holds:
                _supersede(hold, settlement, user)
    return len(acordaos)


def close(holds: QuerySet[Hold], settlement: Settlement, user: User | None) -> None:
    """A decision comes into view once none of its holds is open. Call inside `writing()`."""
    ids = set(holds.values_list("acordao", flat=True))
    if not ids:
        return
    holds.update(settlement=settlement, settled_at=timezone.now(), settled_by=user)
    if settlement not in (Settlement.MERGED, Settlement.DROPPED):
        free = Acordao.objects.filter(pk__any=ids, held=True).exclude(pk__in=open_holds().values("acordao"))
        save([Edit(each, {"held": False}, {"settlement": settlement.value}) for each in free], Action.SETTLE, user)


def discard(acordaos: Sequence[Acordao], action: Action, user: User | None, batch: str = "") -> None:
    """Put decisions out of sight for good. Their seals stand, and what was held as a copy of one is a copy no more."""
    ids = [each.pk for each in acordaos]
    save([Edit(each, DISCARDED, {"discarded": True}) for each in acordaos], action, user, batch)
    close(open_holds().filter(acordao__any=ids), Settlement.LAPSED, user)
    close(open_holds().filter(twin__any=ids), Settlement.LAPSED, user)


def _supersede(hold: Hold, settlement: Settlement, user: User) -> None:
    """The twin stands, corrected by the copy if it is merged, and the copy's row means the twin from now on."""
    copy = Acordao.objects.get(pk=hold.acordao_id)
    twin = Acordao.everything.get(pk=hold.twin_id or 0)
    if twin.discarded:
        raise ConflictError(_("The other decision was itself discarded as a copy. Settle these one at a time."))
    if copy.secret:
        save([Edit(twin, {"secret": True})], Action.SEAL, user)
    first_step = copy.revisions.order_by("pk")[0]
    pasted = first_step.action == Action.CREATE
    sources = Source.objects.in_bulk([copy.pk, twin.pk])
    theirs = sources[twin.pk]
    ours = sources[copy.pk]
    if settlement == Settlement.MERGED:
        action = Action.APPROVE if pasted else Action.IMPORT
        save([Edit(twin, _corrections(copy, twin, pasted))], action, user, first_step.batch)
        if not pasted:
            theirs.row |= ours.row
            theirs.digests |= ours.digests
            theirs.fingerprint, ours.fingerprint = ours.fingerprint, theirs.fingerprint
            theirs.id_key, ours.id_key = ours.id_key or theirs.id_key, theirs.id_key
            theirs.save()
    ours.superseded_by = twin
    ours.save()
    Source.objects.filter(superseded_by=copy).update(superseded_by=twin)
    if not pasted:
        Listing.objects.create(batch=first_step.batch, acordao_ids=[twin.pk], last_revision=last_revision())
    open_holds().filter(twin=copy).update(twin=twin)
    discard([copy], Action.SETTLE, user)


def _corrections(copy: Acordao, twin: Acordao, pasted: bool) -> dict[str, Any]:
    """As in an import, a blank erases nothing, and what an editor did to the twin stays unless the copy is an editor's."""
    kept = () if pasted else {*twin.edited_fields} - {*copy.edited_fields}
    values = {name: getattr(copy, name) for name in DETAILS if getattr(copy, name) and name not in kept}
    if "ementa" in values:
        values["body_start"] = copy.body_start or (body_start(copy.ementa, twin) if twin.body_start else 0)
    if copy.header and "header" not in kept:
        values |= {"header": copy.header, "provenance": copy.provenance}
        if "header" in copy.edited_fields:
            values |= {"category_verdicts": copy.category_verdicts, "rejected_ids": copy.rejected_ids}
    return values
