from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from verbetacao.core.commands import SiteCommand
from verbetacao.core.uploads import FileArguments
from verbetacao.jobs.running import run_here
from verbetacao.vocabulary.jobs import IMPORT_VERBETES


class Command(SiteCommand):
    help = "Import a vocabulary. Its verbetes can be suggested even before any header has them."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "file", type=Path, help="a list, one verbete a line; a table with codes and parents; or SKOS"
        )

    def handle(self, file: Path, **options: Any) -> None:
        result = run_here(IMPORT_VERBETES, FileArguments(path=str(file.resolve()))).result
        for problem in result.problems:
            self.note(problem)
        self.stdout.write(
            f"{result.added} verbetes added, {result.known} already known, {result.links} links to broader terms added"
        )
