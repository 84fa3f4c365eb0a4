"""Keep two editors off one decision. Leases only steer the queues; what prevents a lost edit is the version check."""

from datetime import timedelta
from uuid import UUID

from django.db import connection
from django.db.models import QuerySet
from django.utils import timezone

from verbetacao.accounts.models import User
from verbetacao.review.models import Lease

DURATION = timedelta(minutes=5)  # an open screen renews it every minute


def take(acordao_id: int, user: User) -> bool:
    """Take or renew the lease, unless someone else has it."""
    now = timezone.now()
    with connection.cursor() as cursor:
        cursor.execute(
            """
            INSERT INTO review_lease AS lease (acordao_id, user_id, expires_at) VALUES (%s, %s, %s)
            ON CONFLICT (acordao_id) DO UPDATE SET user_id = excluded.user_id, expires_at = excluded.expires_at
            WHERE lease.user_id = excluded.user_id OR lease.expires_at < %s
            """,
            [acordao_id, user.pk, now + DURATION, now],
        )
        return bool(cursor.rowcount)


def of_others(user: User) -> QuerySet[Lease]:
    return Lease.objects.filter(expires_at__gte=timezone.now()).exclude(user=user)


def take_or_name_holder(acordao_id: int, user: User) -> str:
    """Empty if the lease is this user's afterwards."""
    if take(acordao_id, user):
        return ""
    lease = Lease.objects.select_related("user").filter(pk=acordao_id).first()
    return str(lease.user) if lease else ""


def release(uuid: UUID, user: User) -> None:
    Lease.objects.filter(user=user, acordao__uuid=uuid).delete()
