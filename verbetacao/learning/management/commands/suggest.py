from argparse import ArgumentParser, BooleanOptionalAction
from functools import partial
from pathlib import Path
from typing import Any

import orjson
from tqdm import tqdm

from verbetacao.ahead import in_thread
from verbetacao.commands import SiteCommand, refuse_overwriting, replacing
from verbetacao.corpus.batches import batched
from verbetacao.corpus.models import Preferences
from verbetacao.corpus.reading.arguments import add_file_arguments, file_options
from verbetacao.corpus.reading.files import examine
from verbetacao.corpus.reading.records import Record
from verbetacao.errors import UserError
from verbetacao.learning import deep, serving
from verbetacao.learning.examples import document_in
from verbetacao.learning.lines import line


class Command(SiteCommand):
    help = "Suggest a header for each decision in a file. Nothing is stored, and headers in the file are ignored."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add_file_arguments(parser)
        parser.add_argument("--output", type=Path, required=True, help="the JSON Lines file to write")
        parser.add_argument(
            "--transformer",
            action=BooleanOptionalAction,
            help="use the model's transformer; by default, if there is a GPU",
        )

    def handle(self, file: Path, output: Path, **options: Any) -> None:
        refuse_overwriting(file, output)
        options["column"] += [("header", "")]
        records, engine = examine(file, file_options(options)), serving.engine_for_command()
        style = Preferences.load().style
        if engine.version.knows_little:
            self.stderr.write(
                f"The model knows little so far: it has learned from {engine.version.decisions} decisions.", str
            )
        if options["transformer"] and not engine.version.transformer_folder:
            raise UserError("The model in service has no transformer. `verbetacao add_transformer` tries one.")
        deeply = engine.version.transformer_folder and (
            deep.has_gpu() if options["transformer"] is None else options["transformer"]
        )
        propose = partial(deep.propose, engine) if deeply else engine.propose

        written = 0
        progress = tqdm(records, total=records.rows, disable=None, leave=False, unit=" decisions")
        with replacing(output) as out:
            # Reading, the engine and writing each have a batch in hand.
            read = in_thread(batched(filter(self.usable, progress)))
            for batch, proposals in in_thread((batch, propose(list(map(document_in, batch)))) for batch in read):
                for record, proposal in zip(batch, proposals, strict=True):
                    answer = {"id": record.values.get("source_id", str(record.line))} | line(engine, proposal, style)
                    out.write(orjson.dumps(answer, option=orjson.OPT_APPEND_NEWLINE))
                written += len(batch)
            if not written:
                raise UserError("No row has an ementa to suggest for.")
        self.stdout.write(f"Suggested for {written} decisions in {output}{', with the transformer' if deeply else ''}.")

    def usable(self, record: Record) -> bool:
        if record.rejection:
            self.stderr.write(f"line {record.line}: rejected: {record.rejection}", str)
        return not record.rejection
