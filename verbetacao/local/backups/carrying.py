"""What a restore must not take back: seals, revoked tokens, and people's loss of access."""

import json
import secrets
from datetime import datetime
from typing import Any
from uuid import UUID

from django.db import connection

from verbetacao.accounts.models import Role, Token, User
from verbetacao.core.db.queries import scalar
from verbetacao.corpus.matching.marks import Marks
from verbetacao.corpus.models import SiteState
from verbetacao.corpus.rebuilding import apply_seals
from verbetacao.corpus.secrecy import seals
from verbetacao.corpus.secrecy.models import Seal
from verbetacao.corpus.writes import writing

TABLE = "carried_over_a_restore"  # exists from a restore's commit until `apply`
Carried = dict[str, list[dict[str, Any]]]


def gather() -> Carried:
    seal_fields = (
        "kind",
        "decision",
        "title",
        "marks",
        "boilerplate",
        "any_court",
        "imposed_at",
        "imposed_by__username",
    )
    revoked = Token.objects.exclude(revoked_at=None)
    return {
        "seals": [dict(row) for row in Seal.standing.order_by("pk").values(*seal_fields)],
        "tokens": [dict(row) for row in revoked.values("digest", "revoked_at", "name", "scope", "ending")],
        "people": [dict(row) for row in User.objects.values("username", "name", "role", "is_active", "password")],
    }


def is_waiting() -> bool:
    return bool(scalar("SELECT to_regclass(%s) IS NOT NULL", TABLE))


def apply() -> None:
    """On the restored database, once it has been migrated."""
    with writing(), connection.cursor() as cursor:
        carried: Carried = json.loads(scalar(f"SELECT content FROM {TABLE}"))  # noqa: S608
        _revoke(carried.get("tokens", []))
        _restrict(carried.get("people", []))
        _seal(carried.get("seals", []))
        SiteState.objects.update_or_create(pk=1, defaults={"feed_epoch": secrets.token_hex(8)})
        cursor.execute(f"DROP TABLE {TABLE}")


def _revoke(tokens: list[dict[str, Any]]) -> None:
    """One that the backup lacks is kept too, or restoring a later backup next would bring it to life."""
    for token in tokens:
        Token.objects.update_or_create(digest=token["digest"], defaults=token)


def _restrict(people: list[dict[str, Any]]) -> None:
    for person in people:
        restored = User.objects.filter(username__iexact=person["username"]).first()
        if restored:
            restored.is_active = restored.is_active and person["is_active"]
            restored.role = min(restored.role, person["role"])
            restored.save()
        elif not person["is_active"]:
            User.objects.create(**person)
    if not User.objects.filter(role=Role.ADMIN, is_active=True).exists():
        # The backup's admins have all left since, so their successors must be able to sign in.
        for person in people:
            if person["role"] == Role.ADMIN and person["is_active"]:
                User.objects.update_or_create(username__iexact=person["username"], defaults=person)


def _seal(carried: list[dict[str, Any]]) -> None:
    people = dict(User.objects.values_list("username", "pk"))
    standing = {_identity(seal): seal for seal in Seal.standing.all()}
    changed = []
    for values in carried:
        imposed_by = people.get(values.pop("imposed_by__username"))
        values["decision"] = values["decision"] and UUID(values["decision"])
        values["imposed_at"] = datetime.fromisoformat(values["imposed_at"])
        later = Seal(**values, imposed_by_id=imposed_by)
        seal = standing.get(_identity(later))
        if seal is None:
            changed.append(later)
            continue
        widened = (Marks.from_json(seal.marks) | Marks.from_json(later.marks)).to_json()
        if widened != seal.marks:
            seal.marks = widened
            changed.append(seal)
    seals.store(changed)
    apply_seals(Seal.standing.filter(pk__any=[seal.pk for seal in changed]))


def _identity(seal: Seal) -> tuple[str, UUID | Marks]:
    return seal.kind, Marks.from_json(seal.marks) if seal.any_court or not seal.decision else seal.decision
