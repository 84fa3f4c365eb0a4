"""Make the site the one in a backup, or leave it as it was."""

import shutil
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from django.conf import settings
from django.db import DatabaseError, connection
from django.db.migrations.loader import MigrationLoader

from verbetacao.core.db.queries import scalar
from verbetacao.core.errors import UserError
from verbetacao.local import upgrade
from verbetacao.local.backups import archives, carrying
from verbetacao.local.backups.making import DUMP, MODELS
from verbetacao.local.clients import run_client

TABLES_OF_A_USED_SITE = {"accounts_user", "accounts_token", "corpus_acordao", "corpus_verbete", "corpus_seal"}
COUNT_CONNECTIONS = """
    SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() AND backend_type = 'client backend'
"""
EMPTY_THE_DATABASE = "SET client_min_messages = error; DROP SCHEMA public CASCADE; CREATE SCHEMA public"
STOP_JOBS = """
    UPDATE public.jobs_job SET state = 'done', done = 1, finished_at = started_at -- it made this backup
        WHERE state = 'running' AND kind LIKE 'backup%';
    UPDATE public.jobs_job SET state = 'cancelled', finished_at = started_at WHERE state IN ('queued', 'running');
    DELETE FROM public.jobs_process
"""
# The change log has gone back in time. Moving its ids far ahead and logging every decision again brings a mirror
# that sends no epoch, wherever its cursor is, to the restored state of each.
ANNOUNCE_ALL = """
    SELECT setval('public.corpus_change_id_seq', (extract(epoch FROM now()) * 1e6)::bigint);
    INSERT INTO public.corpus_change (acordao_id) SELECT DISTINCT acordao_id FROM public.corpus_change ORDER BY 1
"""
# PostgreSQL 17 brought this setting, and older servers refuse a script that names it.
NEWER_SETTING = b"SET transaction_timeout = 0;"
SCRIPT_OPENING = 4096  # bytes, in which a script makes its settings


def restore(path: Path, overwrite: bool) -> bool:
    """Returns whether the site had seals and accounts that could be carried over.

    The backup is checked whole first. The database is then replaced in one transaction, which also records what is
    to be carried over, so that the next command finishes that if this one cannot.
    """
    has_data = _has_data()
    if has_data and not overwrite:
        raise UserError(
            "This site already has data. Restore into an empty VERBETACAO_HOME, or replace it with --overwrite."
        )
    if scalar(COUNT_CONNECTIONS) > 1:
        raise UserError("The site is in use. Stop its web server and workers first.")
    settings.MEDIA_ROOT.mkdir(mode=0o700, parents=True, exist_ok=True)
    with TemporaryDirectory(dir=settings.MEDIA_ROOT) as folder:
        draft = Path(folder)
        manifest = archives.unpack(path, draft)
        _check_version(manifest.migrations)
        script = _write_sql_script(draft)
        restrictions = _upgrade_and_read_restrictions() if has_data else None
        _replace_database(script, restrictions or carrying.Restrictions(), draft)
        _replace_models(draft / MODELS)
    upgrade.bring_up_to_date()
    return restrictions is not None


def _has_data() -> bool:
    tables = TABLES_OF_A_USED_SITE.intersection(connection.introspection.table_names())
    return any(scalar(f"SELECT EXISTS (SELECT FROM {table})") for table in tables)  # noqa: S608


def _check_version(migrations: list[archives.Migration]) -> None:
    known = MigrationLoader(None).disk_migrations
    if any(migration not in known for migration in migrations):
        raise UserError(archives.NEWER_BACKUP)


def _write_sql_script(draft: Path) -> Path:
    """The dump as SQL. Making it reads the whole dump, so a damaged one fails here."""
    script = draft / "all.sql"
    try:
        run_client("pg_restore", "--no-owner", "--no-privileges", "--file", script, draft / DUMP)
    except UserError as error:
        raise UserError(f"The backup's database cannot be read ({error}). Nothing was changed.") from error
    with script.open("r+b") as file:
        opening = file.read(SCRIPT_OPENING)
        file.seek(0)
        file.write(opening.replace(NEWER_SETTING, b" " * len(NEWER_SETTING)))
    return script


def _upgrade_and_read_restrictions() -> carrying.Restrictions | None:
    """None if the database is too damaged, or too new, to be read. That is what restores are for."""
    with suppress(DatabaseError, upgrade.NewerDatabaseError):
        upgrade.bring_up_to_date()
    try:
        return carrying.current_restrictions()
    except DatabaseError:
        return None


def _replace_database(script: Path, restrictions: carrying.Restrictions, draft: Path) -> None:
    restrictions_script = draft / "restrictions.sql"
    restrictions_script.write_text(carrying.sql_to_store(restrictions))
    connection.close()
    steps: list[str | Path] = ["-c", EMPTY_THE_DATABASE, "-f", script, "-f", restrictions_script]
    steps += ["-c", STOP_JOBS, "-c", ANNOUNCE_ALL, "-c", "ANALYZE"]
    try:
        run_client("psql", "-X", "--single-transaction", "--set=ON_ERROR_STOP=1", *steps)
    except UserError as error:
        raise UserError(f"The restore was rolled back, and the site is as it was. {error}") from error


def _replace_models(restored: Path) -> None:
    """Only once the database that names them is in place. It renames folders, so it cannot run out of space."""
    models = settings.MEDIA_ROOT / MODELS
    models.mkdir(mode=0o700, exist_ok=True)
    for folder in sorted(restored.glob("*")):
        target = models / folder.name
        if target.exists():
            shutil.move(target, restored / f"replaced-{folder.name}")
        shutil.move(folder, target)
