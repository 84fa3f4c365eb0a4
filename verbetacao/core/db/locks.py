"""Advisory locks, by which writers in any process take turns."""

from collections.abc import Iterator
from contextlib import contextmanager
from enum import IntEnum

from django.db import transaction

from verbetacao.core.db.queries import scalar


class Lock(IntEnum):
    CORPUS = 1
    ACCOUNTS = 2
    MIGRATION = 3
    MODELS = 4
    HIERARCHY = 6
    JOB = 5  # with the job's id


@contextmanager
def exclusively(lock: Lock) -> Iterator[None]:
    """A transaction that no other holder of the lock overlaps."""
    with transaction.atomic():
        scalar("SELECT pg_advisory_xact_lock(%s, 0)", int(lock))
        yield
