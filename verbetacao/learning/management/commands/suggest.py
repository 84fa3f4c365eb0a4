from argparse import ArgumentParser
from pathlib import Path
from typing import Any

import orjson
from tqdm import tqdm

from classifier.records import Document
from ontology.header import Style
from verbetacao.commands import SiteCommand, replacing
from verbetacao.corpus.importing import batches
from verbetacao.corpus.models import Preferences
from verbetacao.corpus.reading.arguments import add_file_arguments, file_options
from verbetacao.corpus.reading.records import examine
from verbetacao.errors import UserError
from verbetacao.learning import serving
from verbetacao.learning.lines import line


class Command(SiteCommand):
    help = "Suggest a header for each decision in a file. Nothing is stored, and headers in the file are ignored."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add_file_arguments(parser)
        parser.add_argument("--output", type=Path, required=True, help="the JSON Lines file to write")

    def handle(self, file: Path, output: Path, **options: Any) -> None:
        if output.resolve() == file.resolve():
            raise UserError("The output would overwrite the input. Choose another --output.")
        options["column"] += [("header", "")]
        records, engine = examine(file, file_options(options)), serving.engine()
        style = Style(Preferences.load().header_style)
        if engine.version.knows_little:
            self.stderr.write(
                f"The model knows little so far: it has learned from {engine.version.decisions} decisions.", str
            )
        written = 0
        with replacing(output) as out:
            for batch in batches(tqdm(records, total=records.rows, disable=None, leave=False, unit=" decisions")):
                for record in batch:
                    if record.rejection:
                        self.stderr.write(f"line {record.line}: rejected: {record.rejection}", str)
                good = [record for record in batch if not record.rejection]
                documents = [
                    Document(each.body, each.values.get("tribunal", ""), each.values.get("data")) for each in good
                ]
                for record, proposal in zip(good, engine.propose(documents), strict=True):
                    source_id = record.values.get("source_id", str(record.line))
                    out.write(
                        orjson.dumps(
                            {"id": source_id} | line(engine, proposal, style), option=orjson.OPT_APPEND_NEWLINE
                        )
                    )
                written += len(good)
            if not written:
                raise UserError("No row has an ementa to suggest for.")
        self.stdout.write(f"Suggested for {written} decisions in {output}.")
