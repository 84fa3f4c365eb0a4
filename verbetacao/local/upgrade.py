"""Bring a site's database up to this version."""

import sys

from django.conf import settings
from django.core.management import call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor

from verbetacao.core.db.locks import Lock
from verbetacao.core.db.queries import scalar
from verbetacao.core.errors import UserError
from verbetacao.corpus import rebuilding
from verbetacao.local.backups import carrying


class NewerDatabaseError(UserError):
    pass


def _state() -> tuple[bool, bool]:
    """Whether migrations are pending, and whether the site is older than they are."""
    executor = MigrationExecutor(connection)
    loader = executor.loader
    if any(app in loader.migrated_apps for app, _ in loader.applied_migrations.keys() - loader.disk_migrations.keys()):
        raise NewerDatabaseError(
            "The database is from a newer version of Verbetação. Upgrade, or restore a backup from before."
        )
    pending = bool(executor.migration_plan(loader.graph.leaf_nodes()))
    return pending, ("sessions", "0001_initial") in loader.applied_migrations


def migrate() -> None:
    """Also rebuilds outdated indexes, and finishes a restore. Commands that start together take turns.

    A local database is backed up first, unless it has just come from a backup.
    """
    if not _state()[0] and not rebuilding.is_due() and not carrying.is_waiting():
        return
    scalar("SELECT pg_advisory_lock(%s, 0)", int(Lock.MIGRATION))
    try:
        if all(_state()) and settings.LOCAL_DATABASE and not carrying.is_waiting():
            from verbetacao.local.backups import making

            print(f"Backed up to {making.write_dated('before-upgrade')}; upgrading the database.", file=sys.stderr)
        call_command("migrate", verbosity=0, interactive=False, skip_checks=True)
        if rebuilding.is_due():
            rebuilding.rebuild()
        if carrying.is_waiting():
            carrying.apply()
    finally:
        scalar("SELECT pg_advisory_unlock(%s, 0)", int(Lock.MIGRATION))
