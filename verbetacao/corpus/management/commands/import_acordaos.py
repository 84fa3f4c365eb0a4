from argparse import ArgumentParser
from dataclasses import asdict
from pathlib import Path
from typing import Any

from verbetacao.commands import SiteCommand
from verbetacao.corpus.reading.arguments import add_file_arguments, file_options
from verbetacao.errors import UserError
from verbetacao.jobs.running import run_here


class Command(SiteCommand):
    help = "Import decisions. Rows with a header count as approved, and the rest await review."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add_file_arguments(parser)

    def handle(self, file: Path, **options: Any) -> None:
        result = run_here("import", path=str(file.resolve()), options=asdict(file_options(options))).result
        for problem in result["problems"]:
            self.stderr.write("line {line}: {kind}: {message}".format(**problem), str)
        summary = "{added} added, {updated} updated, {unchanged} unchanged, {rejected} rejected".format(**result)
        self.stdout.write(summary + (f", {result['conflicts']} in conflict" if result["conflicts"] else ""))
        if not result["added"] + result["updated"] + result["unchanged"]:
            raise UserError("No row could be imported.")
