from argparse import ArgumentParser, BooleanOptionalAction
from functools import partial
from pathlib import Path
from typing import Any

import orjson
from tqdm import tqdm

from verbetacao.core.commands import SiteCommand, refuse_overwriting, replacing
from verbetacao.core.errors import UserError
from verbetacao.core.prefetching import in_thread
from verbetacao.corpus.models import Preferences
from verbetacao.imports.batches import batched
from verbetacao.imports.reading.arguments import add_file_arguments, file_options
from verbetacao.imports.reading.files import examine
from verbetacao.imports.reading.records import Record
from verbetacao.learning.encoder import reranking
from verbetacao.learning.suggesting import serving
from verbetacao.learning.suggesting.answers import line
from verbetacao.learning.training.examples import document_in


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
        records = examine(file, file_options(options))
        engine = serving.engine_for_command()
        style = Preferences.load().style
        if engine.version.knows_little:
            self.stderr.write(
                f"The model knows little so far: it has learned from {engine.version.decisions} decisions.", str
            )
        if options["transformer"] and not engine.version.transformer_folder:
            raise UserError("The model in service has no transformer. `verbetacao add_transformer` tries one.")
        deeply = engine.version.transformer_folder and (
            reranking.has_gpu() if options["transformer"] is None else options["transformer"]
        )
        propose = partial(reranking.propose, engine) if deeply else engine.propose

        written = 0
        progress = tqdm(records, total=records.rows, disable=None, leave=False, unit=" decisions")
        with replacing(output) as out:
            # Reading, the engine and writing each have a batch in hand.
            read = in_thread(batched(filter(self.usable, progress)))
            for batch, proposals in in_thread((batch, propose(list(map(document_in, batch)))) for batch in read):
                for record, proposal in zip(batch, proposals, strict=True):
                    answer = {"id": record.fields.get("source_id", str(record.line))} | line(engine, proposal, style)
                    out.write(orjson.dumps(answer, option=orjson.OPT_APPEND_NEWLINE))
                written += len(batch)
            if not written:
                raise UserError("No row has an ementa to suggest for.")
        self.stdout.write(f"Suggested for {written} decisions in {output}{', with the transformer' if deeply else ''}.")

    def usable(self, record: Record) -> bool:
        if record.rejection:
            self.stderr.write(f"line {record.line}: rejected: {record.rejection}", str)
        return not record.rejection
