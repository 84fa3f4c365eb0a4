"""Everything that a site holds, in one tar file: a manifest, the database's dump, and the models."""

import json
import os
import shutil
import subprocess
import tarfile
from contextlib import suppress
from datetime import time
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from django.conf import settings
from django.db import connection
from django.db.migrations.loader import MigrationLoader
from django.utils import timezone
from django.utils.translation import gettext_noop

from verbetacao.commands import replacing
from verbetacao.database import scalar
from verbetacao.errors import UserError
from verbetacao.jobs.running import Run
from verbetacao.jobs.schedules import nightly
from verbetacao.local.binaries import program

FORMAT = 1
MANIFEST, DUMP, MODELS = "manifest.json", "database.dump", "models"
USUAL_TIME = time(4)


def _client(name: str, *arguments: str | Path) -> None:
    """Run one of PostgreSQL's programs on the site's database. The password goes by the environment, out of sight."""
    database = connection.settings_dict
    keys = {"PGHOST": "HOST", "PGPORT": "PORT", "PGUSER": "USER", "PGPASSWORD": "PASSWORD", "PGDATABASE": "NAME"}
    given = {variable: str(database[key]) for variable, key in keys.items() if database[key]}
    given |= {f"PG{key.upper()}": str(value) for key, value in database["OPTIONS"].items()}
    done = subprocess.run(
        [program(name), *arguments], env=os.environ | given, capture_output=True, text=True, check=False
    )
    if done.returncode:
        raise UserError(f"{name} failed: {' '.join(done.stderr.split())[:300]}")


def write(path: Path) -> None:
    """Safe on a live site: the dump is of one moment, and the models that it names were written before it."""
    with (
        replacing(path) as out,
        TemporaryDirectory(dir=path.parent) as draft,
        tarfile.open(fileobj=out, mode="w") as tar,
    ):
        migrations = sorted(MigrationLoader(connection).applied_migrations)
        (Path(draft) / MANIFEST).write_text(json.dumps({"format": FORMAT, "migrations": migrations}))
        _client(
            "pg_dump", "--format=custom", "--compress=1", "--no-owner", "--no-privileges", "--file", Path(draft) / DUMP
        )
        for name in (MANIFEST, DUMP):
            tar.add(Path(draft) / name, name)
        for file in sorted((settings.MEDIA_ROOT / MODELS).rglob("*")):
            # A training may prune an old model meanwhile.
            with suppress(FileNotFoundError):
                if file.is_file():
                    tar.add(file, str(file.relative_to(settings.MEDIA_ROOT)))


def _has_data() -> bool:
    tables = {"accounts_user", "accounts_token", "corpus_acordao", "corpus_verbete"} & {
        *connection.introspection.table_names()
    }
    return any(scalar(f"SELECT EXISTS (SELECT FROM {table})") for table in tables)  # noqa: S608


def restore(path: Path, overwrite: bool) -> None:
    """The database is replaced in one transaction, so a restore that fails leaves the site as it was."""
    if _has_data() and not overwrite:
        raise UserError(
            "This site already has data. Restore into an empty VERBETACAO_HOME, or replace it with --overwrite."
        )
    others = (
        "SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() AND backend_type = 'client backend'"
    )
    if scalar(others) > 1:
        raise UserError("The site is in use. Stop its web server and workers first.")
    settings.MEDIA_ROOT.mkdir(mode=0o700, parents=True, exist_ok=True)
    with TemporaryDirectory(dir=settings.MEDIA_ROOT) as folder:
        draft = Path(folder)
        _unpack(path, draft)
        _client("pg_restore", "--no-owner", "--no-privileges", "--file", draft / "all.sql", draft / DUMP)
        if (draft / MODELS).exists():
            # Models are immutable and their folders' names unique, so adding them harms nothing.
            shutil.copytree(draft / MODELS, settings.MEDIA_ROOT / MODELS, copy_function=shutil.move, dirs_exist_ok=True)
        connection.close()
        empty = "DROP SCHEMA public CASCADE; CREATE SCHEMA public"
        stop_jobs = "UPDATE public.jobs_job SET state = 'cancelled' WHERE state IN ('queued', 'running'); DELETE FROM public.jobs_process"
        # The change log has gone back in time. Moving its ids far ahead and logging every decision again brings
        # a mirror, wherever its cursor is, to the restored state of each.
        announce = """
            SELECT setval('public.corpus_change_id_seq', (extract(epoch FROM now()) * 1e6)::bigint);
            INSERT INTO public.corpus_change (acordao_id) SELECT DISTINCT acordao_id FROM public.corpus_change ORDER BY 1
        """
        _client(
            "psql",
            "-X",
            "--single-transaction",
            "--set=ON_ERROR_STOP=1",
            "-c",
            empty,
            "-f",
            draft / "all.sql",
            "-c",
            stop_jobs,
            "-c",
            announce,
            "-c",
            "ANALYZE",
        )


def _unpack(path: Path, folder: Path) -> None:
    try:
        with tarfile.open(path) as tar:
            tar.extractall(folder, filter="data")
        manifest = json.loads((folder / MANIFEST).read_text())
    except (tarfile.TarError, FileNotFoundError, ValueError) as error:
        raise UserError(
            f"{path} is not a whole backup of a site." if path.exists() else f"There is no file at {path}."
        ) from error
    known = MigrationLoader(None).disk_migrations
    if manifest["format"] != FORMAT or any(tuple(migration) not in known for migration in manifest["migrations"]):
        raise UserError("The backup is from a newer version of Verbetação. Upgrade, and then restore it.")


def write_dated(kind: str) -> Path:
    """Into the backups folder, which keeps the newest few of each kind."""
    settings.BACKUPS.mkdir(mode=0o700, parents=True, exist_ok=True)
    path: Path = settings.BACKUPS / f"{kind}-{timezone.localtime():%Y-%m-%d-%H%M%S}.tar"
    write(path)
    for old in sorted(settings.BACKUPS.glob(f"{kind}-*.tar"))[: -settings.BACKUPS_KEPT]:
        old.unlink()
    return path


def nightly_job(run: Run) -> dict[str, Any]:
    run.progress(gettext_noop("Writing the backup"), 0)
    return {"path": str(write_dated("nightly"))}


def schedule() -> None:
    nightly("Backup", "backup", USUAL_TIME)
