from argparse import ArgumentParser
from contextlib import nullcontext
from dataclasses import asdict
from pathlib import Path
from typing import Any

from verbetacao.core.commands import SiteCommand, add_form_arguments, form_values, refuse_overwriting, replacing
from verbetacao.core.spreadsheets import csv_file
from verbetacao.experiments import reports
from verbetacao.experiments.forms import FORMS
from verbetacao.experiments.jobs import EXPERIMENTS
from verbetacao.imports.reading.arguments import add_file_arguments, file_options
from verbetacao.jobs.running import run_here


class Command(SiteCommand):
    help = "Repeat a paper's experiment on the approved decisions, or on a file."

    def add_arguments(self, parser: ArgumentParser) -> None:
        papers = parser.add_subparsers(dest="paper", required=True)
        for name, form in FORMS.items():
            paper = papers.add_parser(
                name, description="Where an option takes several values, put commas between them."
            )
            add_file_arguments(paper, nargs="?")
            paper.add_argument("--output", type=Path, help="a CSV file for every result")
            add_form_arguments(paper, form)

    def handle(self, paper: str, file: Path | None, output: Path | None, **options: Any) -> None:
        refuse_overwriting(file, output)
        source = {"path": str(file.resolve()), "options": asdict(file_options(options))} if file else {}
        # Opened first, so that a bad path does not cost the run.
        with replacing(output) if output else nullcontext() as out:
            job = run_here(EXPERIMENTS[paper], source | form_values(FORMS[paper], options)).job
            *summaries, everything = reports.tables(job)
            if out:
                out.write(csv_file([everything.columns, *everything.rows]))
        for table in summaries:
            rows = [table.headings, *table.cells]
            widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
            self.stdout.write("\n".join([table.title, *("  ".join(map(str.ljust, row, widths)) for row in rows), "\n"]))
        self.stdout.write(f"Every result, with charts, is on the site at {job.get_absolute_url()}.")
