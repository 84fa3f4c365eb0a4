from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from verbetacao.core.commands import SiteCommand
from verbetacao.jobs.running import run_here
from verbetacao.local.jobs import BACKUP_BY_HAND, BackupFile


class Command(SiteCommand):
    help = "Write everything that the site holds to one file, secret decisions included. The site may be running."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)

    def handle(self, file: Path, **options: Any) -> None:
        run_here(BACKUP_BY_HAND, BackupFile(str(file.resolve())))
        self.stdout.write(f"Wrote {file}.")
