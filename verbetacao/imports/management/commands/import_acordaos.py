from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from verbetacao.core.commands import SiteCommand
from verbetacao.core.errors import UserError
from verbetacao.imports.jobs import IMPORT, ImportArguments
from verbetacao.imports.reading.arguments import add_file_arguments, file_options
from verbetacao.imports.report import ImportReport
from verbetacao.jobs.running import run_here


class Command(SiteCommand):
    help = "Import decisions. Rows with a header count as approved, and the rest await review."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add_file_arguments(parser)
        parser.add_argument("--dry-run", action="store_true", help="say what would happen, and change nothing")

    def handle(self, file: Path, dry_run: bool, **options: Any) -> None:
        asked = ImportArguments(path=str(file.resolve()), options=file_options(options), dry_run=dry_run)
        report = run_here(IMPORT, asked).result
        for problem in report.problems:
            self.note(f"line {problem.line}: {problem.kind}: {problem.message}")
        if report.headers_in_ementas:
            self.note("These ementas seem to open with their own header. --header-in-ementa takes it as approved.")
        if report.secrecy_names:
            names = ", ".join(report.secrecy_names)
            self.note(f"Secrecy was read from {names}. Rows under secrecy: {report.secret_rows}.")
        self.stdout.write(f"Dry run: {_counts(report)}" if dry_run else _counts(report))
        if report.held and not dry_run:
            self.note("What is held stays unpublished until an admin settles it, at /admin/held/.")
        if not report.imported_any:
            raise UserError("No row could be imported.")


def _counts(report: ImportReport) -> str:
    usual = {
        "added": report.added,
        "updated": report.updated,
        "unchanged": report.unchanged,
        "rejected": report.rejected,
    }
    unusual = {
        "held for an admin": report.held,
        "sealed": report.sealed,
        "in conflict": report.conflicts,
        "other decisions hidden by its seals": report.others_hidden,
    }
    shown = usual | {wording: count for wording, count in unusual.items() if count}
    return ", ".join(f"{count} {wording}" for wording, count in shown.items())
