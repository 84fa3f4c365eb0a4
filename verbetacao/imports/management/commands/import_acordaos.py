from argparse import ArgumentParser
from dataclasses import asdict
from pathlib import Path
from typing import Any

from verbetacao.core.commands import SiteCommand
from verbetacao.core.errors import UserError
from verbetacao.imports.outcomes import Result
from verbetacao.imports.reading.arguments import add_file_arguments, file_options
from verbetacao.jobs.running import run_here

UNUSUAL = {
    "held": "held for an admin",
    "sealed": "sealed",
    "conflicts": "in conflict",
    "others_hidden": "other decisions hidden by its seals",
}


class Command(SiteCommand):
    help = "Import decisions. Rows with a header count as approved, and the rest await review."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add_file_arguments(parser)
        parser.add_argument("--dry-run", action="store_true", help="say what would happen, and change nothing")

    def handle(self, file: Path, dry_run: bool, **options: Any) -> None:
        result = run_here(
            "import", path=str(file.resolve()), options=asdict(file_options(options)), dry_run=dry_run
        ).result
        for problem in result["problems"]:
            self.stderr.write("line {line}: {kind}: {message}".format(**problem), str)
        if result["headers_in_ementas"]:
            self.stderr.write(
                "These ementas seem to open with their own header. --header-in-ementa takes it as approved.", str
            )
        if names := result["secrecy_names"]:
            self.stderr.write(
                f"Secrecy was read from {', '.join(names)}. Rows under secrecy: {result['secret_rows']}.", str
            )
        counts = [f"{result[name]} {name}" for name in ("added", "updated", "unchanged", "rejected")]
        counts += [f"{result[name]} {wording}" for name, wording in UNUSUAL.items() if result[name]]
        self.stdout.write(("Dry run: " if dry_run else "") + ", ".join(counts))
        if result["held"] and not dry_run:
            self.stderr.write("What is held stays unpublished until an admin settles it, at /admin/held/.", str)
        if not any(result[name] for name in Result if name != Result.REJECTED):
            raise UserError("No row could be imported.")
