from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from verbetacao.commands import SiteCommand
from verbetacao.local import backups, upgrade


class Command(SiteCommand):
    help = "Make this site the one in a backup. The site must not be running."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)
        parser.add_argument("--overwrite", action="store_true", help="replace the data that this site has")

    def handle(self, file: Path, overwrite: bool, **options: Any) -> None:
        backups.restore(file.resolve(), overwrite)
        upgrade.migrate()
        self.stdout.write(f"Restored {file}.")
