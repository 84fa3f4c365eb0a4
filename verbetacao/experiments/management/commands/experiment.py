from argparse import ArgumentParser
from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path
from typing import Any

import msgspec

from verbetacao.core.commands import (
    SiteCommand,
    add_form_arguments,
    form_values,
    refuse_overwriting,
    writing_atomically,
)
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
        kind = EXPERIMENTS[paper]
        arguments = msgspec.convert(form_values(FORMS[paper], options), kind.arguments)
        if file:
            arguments = replace(arguments, path=str(file.resolve()), options=file_options(options))
        # Opened first, so that a bad path does not cost the run.
        with writing_atomically(output) if output else nullcontext() as out:
            job = run_here(kind, arguments).job
            *summaries, everything = reports.tables(job)
            if out:
                out.write(csv_file(everything.csv_rows))
        for table in summaries:
            self.stdout.write(_as_text(table))
        self.stdout.write(f"Every result, with charts, is on the site at {job.get_absolute_url()}.")


def _as_text(table: reports.Table) -> str:
    """In aligned columns, with a blank line after it."""
    rows = [table.headings, *table.cells]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = ["  ".join(map(str.ljust, row, widths)) for row in rows]
    return "\n".join([table.title, *lines]) + "\n\n"
