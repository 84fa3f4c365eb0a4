"""Everything that a site holds, in one file: the database's dump and the models."""

from datetime import time
from pathlib import Path
from tempfile import TemporaryDirectory

from django.conf import settings
from django.db import connection
from django.db.migrations.loader import MigrationLoader
from django.utils import timezone
from django.utils.translation import gettext_noop

from verbetacao.core.commands import writing_atomically
from verbetacao.jobs.kinds import Nothing
from verbetacao.jobs.running import Run
from verbetacao.jobs.schedules import nightly
from verbetacao.local.backups import archives
from verbetacao.local.clients import run_client
from verbetacao.local.jobs import NIGHTLY_BACKUP, BackupFile

DUMP = "database.dump"
MODELS = "models"
NIGHTLY_AT = time(hour=4)


def write(path: Path) -> None:
    """Safe on a live site: the dump is of one moment, and the models that it names were written before it."""
    with writing_atomically(path) as out, TemporaryDirectory(dir=path.parent) as draft:
        migrations = sorted(MigrationLoader(connection).applied_migrations)
        dump = Path(draft) / DUMP
        run_client("pg_dump", "--format=custom", "--compress=1", "--no-owner", "--no-privileges", "--file", dump)
        archives.write(out, {DUMP: dump} | _model_files(), migrations)


def _model_files() -> dict[str, Path]:
    """By their names in a backup."""
    paths = sorted((settings.MEDIA_ROOT / MODELS).rglob("*"))
    return {str(path.relative_to(settings.MEDIA_ROOT)): path for path in paths if path.is_file()}


def write_dated(kind: str) -> Path:
    """Into the backups folder, which keeps the newest few of each kind."""
    settings.BACKUPS.mkdir(mode=0o700, parents=True, exist_ok=True)
    path: Path = settings.BACKUPS / f"{kind}-{timezone.localtime():%Y-%m-%d-%H%M%S}.tar"
    write(path)
    oldest_first = sorted(settings.BACKUPS.glob(f"{kind}-*.tar"))
    for old in oldest_first[: -settings.BACKUPS_KEPT]:
        old.unlink()
    return path


def nightly_job(run: Run, asked: Nothing) -> BackupFile:
    run.progress(gettext_noop("Writing the backup"), 0)
    return BackupFile(str(write_dated("nightly")))


def job_by_hand(run: Run, asked: BackupFile) -> BackupFile:
    run.progress(gettext_noop("Writing the backup"), 0)
    write(Path(asked.path))
    return asked


def create_schedule() -> None:
    nightly("Backup", NIGHTLY_BACKUP, Nothing(), NIGHTLY_AT)
