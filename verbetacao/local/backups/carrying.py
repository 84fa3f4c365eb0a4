"""What a restore must not take back: seals, revoked tokens, and people's loss of access.

They are read from the site that is about to be replaced, stored in a table of the restored database, and applied
once that has been migrated.
"""

import secrets
from dataclasses import asdict, dataclass, field, fields
from datetime import datetime
from typing import Any, TypeVar
from uuid import UUID

import msgspec
from django.db import connection
from django.db.models import QuerySet

from verbetacao.accounts.models import Role, Token, User
from verbetacao.core.db.queries import scalar
from verbetacao.corpus.matching.marks import Marks
from verbetacao.corpus.models import SiteState
from verbetacao.corpus.rebuilding import apply_seals
from verbetacao.corpus.secrecy import seals
from verbetacao.corpus.secrecy.models import Seal
from verbetacao.corpus.writes import writing

TABLE = "carried_over_a_restore"  # exists from a restore's commit until `apply`
T = TypeVar("T", "StandingSeal", "RevokedToken", "Account")


# The fields of these three are named as `QuerySet.values` takes them.
@dataclass(frozen=True)
class StandingSeal:
    kind: str
    decision: UUID | None
    title: str
    marks: dict[str, list[str]]
    boilerplate: bool | None
    any_court: bool
    imposed_at: datetime
    imposed_by__username: str | None  # a person's id may differ in the backup


@dataclass(frozen=True)
class RevokedToken:
    digest: str
    revoked_at: datetime
    name: str
    scope: str
    ending: str


@dataclass(frozen=True)
class Account:
    username: str
    name: str
    role: int
    is_active: bool
    password: str  # its hash


@dataclass(frozen=True)
class Restrictions:
    seals: list[StandingSeal] = field(default_factory=list)
    tokens: list[RevokedToken] = field(default_factory=list)
    people: list[Account] = field(default_factory=list)


def current_restrictions() -> Restrictions:
    return Restrictions(
        seals=_read_as(StandingSeal, Seal.standing.order_by("pk")),
        tokens=_read_as(RevokedToken, Token.objects.exclude(revoked_at=None)),
        people=_read_as(Account, User.objects.all()),
    )


def _read_as(kind: type[T], rows: QuerySet[Any]) -> list[T]:
    names = [column.name for column in fields(kind)]
    return [kind(**row) for row in rows.values(*names)]


def sql_to_store(restrictions: Restrictions) -> str:
    """For the restore to run in its own transaction. The JSON is in hexadecimal, which needs no quoting."""
    content = msgspec.json.encode(restrictions).hex()
    return f"CREATE TABLE public.{TABLE} AS SELECT convert_from(decode('{content}', 'hex'), 'UTF8') AS content;"


def is_waiting() -> bool:
    return bool(scalar("SELECT to_regclass(%s) IS NOT NULL", TABLE))


def apply() -> None:
    """On the restored database, once it has been migrated."""
    with writing(), connection.cursor() as cursor:
        content = scalar(f"SELECT content FROM {TABLE}")  # noqa: S608
        restrictions = msgspec.json.decode(content, type=Restrictions)
        _revoke_tokens(restrictions.tokens)
        _restrict_accounts(restrictions.people)
        _keep_an_admin(restrictions.people)
        _impose_seals(restrictions.seals)
        # A new epoch tells the feed's mirrors to start again.
        SiteState.objects.update_or_create(pk=1, defaults={"feed_epoch": secrets.token_hex(8)})
        cursor.execute(f"DROP TABLE {TABLE}")


def _revoke_tokens(tokens: list[RevokedToken]) -> None:
    """One that the backup lacks is kept too, or restoring a later backup next would bring it to life."""
    for token in tokens:
        Token.objects.update_or_create(digest=token.digest, defaults=asdict(token))


def _restrict_accounts(accounts: list[Account]) -> None:
    """Each person gets the lesser of the access that they had in the backup and just before the restore."""
    for account in accounts:
        restored = User.objects.filter(username__iexact=account.username).first()
        if restored:
            restored.is_active = restored.is_active and account.is_active
            restored.role = min(restored.role, account.role)
            restored.save()
        elif not account.is_active:
            User.objects.create(**asdict(account))


def _keep_an_admin(accounts: list[Account]) -> None:
    """If the backup's admins have all left since, their successors must be able to sign in."""
    if User.objects.filter(role=Role.ADMIN, is_active=True).exists():
        return
    for account in accounts:
        if account.role == Role.ADMIN and account.is_active:
            User.objects.update_or_create(username__iexact=account.username, defaults=asdict(account))


def _impose_seals(carried_seals: list[StandingSeal]) -> None:
    """A seal that the backup lacks is added, and one that it has gains the marks that it got since."""
    user_ids = dict(User.objects.values_list("username", "pk"))
    restored_seals = {_identity(seal): seal for seal in Seal.standing.all()}
    changed = []
    for carried in carried_seals:
        values = asdict(carried)
        imposed_by_id = user_ids.get(values.pop("imposed_by__username"))
        later = Seal(**values, imposed_by_id=imposed_by_id)
        restored = restored_seals.get(_identity(later))
        if restored is None:
            changed.append(later)
            continue
        all_marks = Marks.from_json(restored.marks) | Marks.from_json(later.marks)
        if all_marks.to_json() != restored.marks:
            restored.marks = all_marks.to_json()
            changed.append(restored)
    seals.store(changed)
    apply_seals(Seal.standing.filter(pk__any=[seal.pk for seal in changed]))


def _identity(seal: Seal) -> tuple[str, UUID | Marks]:
    """What makes it the same seal in two databases, where its id may differ."""
    if seal.decision and not seal.any_court:
        return seal.kind, seal.decision
    return seal.kind, Marks.from_json(seal.marks)
