"""The import job: a file of decisions, merged a batch at a time."""

from collections import Counter
from collections.abc import Iterator
from contextlib import nullcontext
from typing import Any

from django.db import connection
from django.utils.translation import gettext_noop

from verbetacao.ahead import SecondProcess
from verbetacao.corpus import batches
from verbetacao.corpus.merging import Merger, Outcome, Result
from verbetacao.corpus.reading.files import examine
from verbetacao.corpus.reading.records import Options
from verbetacao.corpus.uploads import source_path
from verbetacao.jobs.running import Run

MAX_REPORTED = 10_000
FILTERED_BY = "id, tribunal, data, verbete_ids, provenance, secret, withdrawn, discarded, category_verdicts"
LARGE_FILE = 2_000_000  # bytes, from which a second process repays its start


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
    source, merger = source_path(path, upload), Merger(run.job.user, f"import-{run.job.pk}", dry_run)
    counts: Counter[str] = Counter(dict.fromkeys([*Result, "conflicts"], 0))
    problems: list[dict[str, Any]] = []
    done = 0
    with SecondProcess() if source.is_file() and source.stat().st_size > LARGE_FILE else nullcontext() as second:
        file = examine(source, Options(**options or {}))
        for batch in second.run(batches.prepared, file) if second else batches.prepared(file):
            run.progress(gettext_noop("Importing"), done / file.rows)
            for outcome in merger.merge(batch):
                counts[outcome.result] += 1
                counts["conflicts"] += bool(outcome.conflicts)
                if len(problems) < MAX_REPORTED:
                    problems.extend(_problems(outcome))
            done += len(batch)
            run.report(dict(counts))
    result = {
        **counts,
        "problems": problems,
        "headers_in_ementas": not file.reader.options.header_in_ementa and file.has_headers_in_ementas,
    }
    if dry_run:
        return result
    if counts[Result.ADDED] > batches.BATCH_ROWS:
        # The planner would otherwise go on taking the tables for as small as they were, and every search
        # would scan the index's unsorted tail.
        with connection.cursor() as cursor:
            cursor.execute("SELECT gin_clean_pending_list('search_by_word')")
            cursor.execute(f"ANALYZE corpus_acordao ({FILTERED_BY}), corpus_searchentry, corpus_verbete")
    run.then("suggest")
    return result
