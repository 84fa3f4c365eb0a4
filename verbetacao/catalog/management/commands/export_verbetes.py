from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from verbetacao.catalog.skos import as_skos
from verbetacao.core.commands import SiteCommand, writing_atomically
from verbetacao.core.errors import UserError

SYNTAXES = {".ttl": "turtle", ".rdf": "xml"}


class Command(SiteCommand):
    help = "Write the vocabulary, with the published categories, as SKOS."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--output", type=Path, required=True, help="a .ttl or .rdf file")

    def handle(self, output: Path, **options: Any) -> None:
        if output.suffix.lower() not in SYNTAXES:
            raise UserError("The output's name must end in .ttl or .rdf.")
        with writing_atomically(output) as out:
            out.write(as_skos(SYNTAXES[output.suffix.lower()]))
        self.stdout.write(f"Wrote {output}.")
