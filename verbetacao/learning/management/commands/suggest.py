from argparse import ArgumentParser, BooleanOptionalAction
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

import orjson
from tqdm import tqdm

from verbetacao.core.commands import SiteCommand, refuse_overwriting, writing_atomically
from verbetacao.core.errors import UserError
from verbetacao.core.prefetching import in_thread
from verbetacao.corpus.models import Preferences
from verbetacao.imports.merging.batches import batched
from verbetacao.imports.reading.arguments import add_file_arguments, file_options
from verbetacao.imports.reading.files import examine
from verbetacao.imports.reading.records import Record
from verbetacao.learning.encoder import reranking
from verbetacao.learning.suggesting import answers, serving
from verbetacao.learning.suggesting.engine import Engine
from verbetacao.learning.suggesting.proposals import Proposal
from verbetacao.learning.training.examples import document_in

# Small, since nothing overlaps the reading of the first batch or the writing of the last.
BATCH_ROWS = 1024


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
        # Nothing is stored or published, so neither the header nor the secrecy flags are worth reading.
        options["column"] += [("header", ""), ("secret", "")]
        records = examine(file, file_options(options))
        engine = serving.engine_for_command()
        if engine.version.knows_little:
            self.note(f"The model knows little so far: it has learned from {engine.version.decisions} decisions.")
        with_transformer = _uses_transformer(engine, asked=options["transformer"])
        style = Preferences.load().style

        written = 0
        progress = tqdm(records, total=records.rows, disable=None, leave=False, unit=" decisions")
        with writing_atomically(output) as out:
            # Reading, the engine and writing each have a batch in hand.
            batches = in_thread(batched(self.without_rejected(progress), BATCH_ROWS))
            for batch, proposals in in_thread(_with_proposals(batches, engine, with_transformer)):
                for record, proposal in zip(batch, proposals, strict=True):
                    record_id = record.fields.get("source_id", str(record.line))
                    answer = {"id": record_id, **answers.as_json(engine, proposal, style)}
                    out.write(orjson.dumps(answer, option=orjson.OPT_APPEND_NEWLINE))
                written += len(batch)
            if not written:
                raise UserError("No row has an ementa to suggest for.")
        how = ", with the transformer" if with_transformer else ""
        self.stdout.write(f"Suggested for {written} decisions in {output}{how}.")

    def without_rejected(self, records: Iterable[Record]) -> Iterator[Record]:
        for record in records:
            if record.rejection:
                self.note(f"line {record.line}: rejected: {record.rejection}")
            else:
                yield record


def _uses_transformer(engine: Engine, asked: bool | None) -> bool:
    has_transformer = bool(engine.version.transformer_folder)
    if asked and not has_transformer:
        raise UserError("The model in service has no transformer. `verbetacao add_transformer` tries one.")
    if asked is None:
        return has_transformer and reranking.has_gpu()
    return asked


def _with_proposals(
    batches: Iterable[Sequence[Record]], engine: Engine, with_transformer: bool
) -> Iterator[tuple[Sequence[Record], list[Proposal]]]:
    for batch in batches:
        documents = [document_in(record) for record in batch]
        proposals = reranking.propose(engine, documents) if with_transformer else engine.propose(documents)
        yield batch, proposals
