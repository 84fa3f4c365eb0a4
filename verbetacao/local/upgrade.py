from django.core.management import call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor

from verbetacao.database import Lock, scalar


def _pending() -> bool:
    executor = MigrationExecutor(connection)
    return bool(executor.migration_plan(executor.loader.graph.leaf_nodes()))


def migrate() -> None:
    """Bring the database up to date. Commands that start together take turns."""
    if _pending():
        scalar("SELECT pg_advisory_lock(%s, 0)", int(Lock.MIGRATION))
        try:
            call_command("migrate", verbosity=0, interactive=False, skip_checks=True)
        finally:
            scalar("SELECT pg_advisory_unlock(%s, 0)", int(Lock.MIGRATION))
