"""This app's kinds of job."""

from dataclasses import dataclass

from django.utils.translation import gettext_noop

from verbetacao.jobs.kinds import JobKind, Nothing, register


@dataclass(frozen=True)
class BackupFile:
    path: str


NIGHTLY_BACKUP = register(
    JobKind(
        name="backup",
        title=gettext_noop("Back up the site"),
        function="verbetacao.local.backups.making.nightly_job",
        arguments=Nothing,
        result=BackupFile,
        one_at_a_time=True,
        writes_backup=True,
    )
)

BACKUP_BY_HAND = register(
    JobKind(
        name="backup-by-hand",
        title=gettext_noop("Back up the site"),
        function="verbetacao.local.backups.making.job_by_hand",
        arguments=BackupFile,
        result=BackupFile,
        writes_backup=True,
    )
)
