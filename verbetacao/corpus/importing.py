"""The import job: a file of decisions, merged a batch at a time."""

from collections import Counter
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

from django.db import connection
from django.utils import translation
from django.utils.translation import gettext_noop

from verbetacao.corpus.merging import Batch, Merger, Outcome, Result
from verbetacao.corpus.reading.records import Options, Record, examine
from verbetacao.corpus.uploads import source_path
from verbetacao.jobs.running import Run

BATCH_ROWS, BATCH_CHARACTERS = 3000, 4_000_000
MAX_REPORTED = 10_000
T = TypeVar("T")


def batches(records: Iterable[Record]) -> Iterator[list[Record]]:
    batch: list[Record] = []
    characters = 0
    for record in records:
        batch.append(record)
        characters += sum(len(cell) for cell in record.row.values() if isinstance(cell, str))
        if len(batch) == BATCH_ROWS or characters > BATCH_CHARACTERS:
            yield batch
            batch, characters = [], 0
    if batch:
        yield batch


def ahead(items: Iterator[T]) -> Iterator[T]:
    """Make each item in a thread while the one before is in use, so that Python and what it waits for both have work."""
    language = translation.get_language()

    def make() -> T | None:
        with translation.override(language):
            return next(items, None)

    with ThreadPoolExecutor(1) as thread:
        coming = thread.submit(make)
        while (item := coming.result()) is not None:
            coming = thread.submit(make)
            yield item


def _problems(outcome: Outcome) -> Iterator[dict[str, Any]]:
    record = outcome.record
    found = [("rejected", record.rejection), ("conflict", outcome.conflict), *(("note", note) for note in record.notes)]
    for kind, message in found:
        if message:
            yield {
                "line": record.line,
                "id": record.values.get("source_id", "")[:100],
                "kind": kind,
                "message": message,
            }


def import_file(
    run: Run, path: str = "", upload: str = "", options: dict[str, Any] | None = None, dry_run: bool = False
) -> dict[str, Any]:
    """Each batch is whole or absent, so running an interrupted import again finishes it."""
    run.progress(gettext_noop("Reading the file"), 0)
    file = examine(source_path(path, upload), Options(**options or {}))
    merger = Merger(run.job.user, f"import-{run.job.pk}", dry_run)
    counts: Counter[str] = Counter(dict.fromkeys([*Result, "conflicts"], 0))
    problems: list[dict[str, Any]] = []
    done = 0
    for batch in ahead(map(Batch, batches(file))):
        run.progress(gettext_noop("Importing"), done / file.rows)
        for outcome in merger.merge(batch):
            counts[outcome.result] += 1
            counts["conflicts"] += bool(outcome.conflicts)
            if len(problems) < MAX_REPORTED:
                problems.extend(_problems(outcome))
        done += len(batch.records)
        run.report(dict(counts))
    result = {
        **counts,
        "problems": problems,
        "headers_in_ementas": not file.reader.options.header_in_ementa and file.has_headers_in_ementas,
    }
    if dry_run:
        return result
    if counts[Result.ADDED] > BATCH_ROWS:
        # The planner would otherwise go on taking the tables for as small as they were, and every search
        # would scan the index's unsorted tail.
        with connection.cursor() as cursor:
            cursor.execute("SELECT gin_clean_pending_list('search_by_word')")
            cursor.execute("ANALYZE corpus_acordao, corpus_searchentry, corpus_verbete")
    run.then("suggest")
    return result
