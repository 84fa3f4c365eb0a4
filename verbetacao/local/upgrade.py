"""Bring a site's database up to this version."""

import sys
from typing import NamedTuple

from django.conf import settings
from django.core.management import call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor

from verbetacao.core.db.locks import Lock, holding
from verbetacao.core.errors import UserError
from verbetacao.corpus import rebuilding
from verbetacao.local.backups import carrying

# A first start applies this one among the last, so a database without it has never held a working site.
LATE_FIRST_MIGRATION = ("sessions", "0001_initial")


class NewerDatabaseError(UserError):
    pass


class _Migrations(NamedTuple):
    are_pending: bool
    ever_completed: bool


def bring_up_to_date() -> None:
    """Migrates, rebuilds outdated indexes, and finishes a restore. Commands that start together take turns.

    A local database is backed up first, unless it has just come from a backup.
    """
    has_work = _check_migrations().are_pending or rebuilding.is_due() or carrying.is_waiting()
    if not has_work:
        return
    with holding(Lock.MIGRATION):
        migrations = _check_migrations()  # again, since another command may have had its turn
        is_upgrade = migrations.are_pending and migrations.ever_completed
        if is_upgrade and settings.LOCAL_DATABASE and not carrying.is_waiting():
            _back_up()
        call_command("migrate", verbosity=0, interactive=False, skip_checks=True)
        if rebuilding.is_due():
            rebuilding.rebuild()
        if carrying.is_waiting():
            carrying.apply()


def _check_migrations() -> _Migrations:
    executor = MigrationExecutor(connection)
    loader = executor.loader
    unknown = loader.applied_migrations.keys() - loader.disk_migrations.keys()
    if any(app in loader.migrated_apps for app, _name in unknown):
        raise NewerDatabaseError(
            "The database is from a newer version of Verbetação. Upgrade, or restore a backup from before."
        )
    plan = executor.migration_plan(loader.graph.leaf_nodes())
    return _Migrations(are_pending=bool(plan), ever_completed=LATE_FIRST_MIGRATION in loader.applied_migrations)


def _back_up() -> None:
    # Imported here, because every command runs this module and few of them upgrade.
    from verbetacao.local.backups import making

    path = making.write_dated("before-upgrade")
    print(f"Backed up to {path}; upgrading the database.", file=sys.stderr)
