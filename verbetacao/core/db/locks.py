"""Advisory locks, by which writers in any process take turns."""

from collections.abc import Iterator
from contextlib import contextmanager
from enum import IntEnum

from django.db import connection, transaction

from verbetacao.core.db.queries import scalar


class Lock(IntEnum):
    CORPUS = 1
    ACCOUNTS = 2
    MIGRATION = 3
    MODELS = 4
    JOB = 5  # with the job's id as the key
    HIERARCHY = 6


@contextmanager
def exclusively(lock: Lock) -> Iterator[None]:
    """A transaction that no other holder of the lock overlaps."""
    with transaction.atomic():
        scalar("SELECT pg_advisory_xact_lock(%s, 0)", int(lock))
        yield


@contextmanager
def holding(lock: Lock) -> Iterator[None]:
    """As `exclusively`, for work that makes transactions of its own."""
    scalar("SELECT pg_advisory_lock(%s, 0)", int(lock))
    try:
        yield
    finally:
        scalar("SELECT pg_advisory_unlock(%s, 0)", int(lock))


def try_lock_until_commit(lock: Lock, key: int) -> bool:
    """Call inside a transaction. False if another connection has it."""
    return bool(scalar("SELECT pg_try_advisory_xact_lock(%s, %s)", int(lock), key))


@contextmanager
def try_lock(lock: Lock, key: int) -> Iterator[bool]:
    """Gives whether it was free. It is held across transactions, until the block or the connection ends."""
    if not scalar("SELECT pg_try_advisory_lock(%s, %s)", int(lock), key):
        yield False
        return
    try:
        yield True
    finally:
        if connection.is_usable():
            scalar("SELECT pg_advisory_unlock(%s, %s)", int(lock), key)
