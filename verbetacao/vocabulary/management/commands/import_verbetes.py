from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from verbetacao.core.commands import SiteCommand
from verbetacao.jobs.running import run_here


class Command(SiteCommand):
    help = "Import a vocabulary. Its verbetes can be suggested even before any header has them."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "file", type=Path, help="a list, one verbete a line; a table with codes and parents; or SKOS"
        )

    def handle(self, file: Path, **options: Any) -> None:
        result = run_here("vocabulary", path=str(file.resolve())).result
        for problem in result["problems"]:
            self.stderr.write(problem, str)
        self.stdout.write(
            "{added} verbetes added, {known} already known, {links} links to broader terms added".format(**result)
        )
