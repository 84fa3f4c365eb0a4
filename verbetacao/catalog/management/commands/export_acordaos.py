from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from tqdm import tqdm

from verbetacao.catalog.export import Exporter
from verbetacao.catalog.formats import FORMATS
from verbetacao.core.commands import SiteCommand, writing_atomically
from verbetacao.core.db.queries import snapshot
from verbetacao.core.errors import UserError
from verbetacao.corpus.models import PUBLISHED, VISIBLE, Acordao


class Command(SiteCommand):
    help = "Write the approved decisions to a file. Secret and withdrawn ones are always left out."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--output", type=Path, required=True, help="a .jsonl, .csv or .xlsx file")
        parser.add_argument("--all", action="store_true", help="also those that await review, without a header")

    def handle(self, output: Path, **options: Any) -> None:
        kind = output.suffix.lower().removeprefix(".")
        if kind not in FORMATS:
            raise UserError("The output's name must end in .jsonl, .csv or .xlsx.")
        with snapshot(), writing_atomically(output) as out:
            acordaos = Acordao.objects.filter(VISIBLE if options["all"] else PUBLISHED)
            exporter = Exporter()
            count = acordaos.count()
            items = tqdm(exporter.items(acordaos), total=count, disable=None, leave=False, unit=" decisions")
            out.writelines(FORMATS[kind].write(items, exporter.extra_columns))
        self.stdout.write(f"Exported {count} decisions to {output}.")
