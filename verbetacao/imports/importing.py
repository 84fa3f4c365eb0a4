"""The import job: a file of decisions, merged a batch at a time."""

from contextlib import nullcontext
from itertools import islice
from typing import Any

from django.db import connection
from django.utils.translation import gettext_noop

from verbetacao.accounts.models import User
from verbetacao.core.prefetching import SecondProcess
from verbetacao.core.uploads import source_path
from verbetacao.corpus import indexing
from verbetacao.corpus.models import Revision
from verbetacao.imports import batches
from verbetacao.imports.merging import Merger
from verbetacao.imports.outcomes import Outcome, Result, Tally
from verbetacao.imports.reading.files import DecisionFile, examine
from verbetacao.imports.reading.records import Options
from verbetacao.imports.undoing import batch_name
from verbetacao.jobs.models import Job
from verbetacao.jobs.running import Run

FILTERED_BY = "id, tribunal, data, verbete_ids, provenance, secret, withdrawn, held, discarded, category_verdicts"
LARGE_FILE = 2_000_000  # bytes, from which a second process repays its start
TRIED_ROWS = 1000  # by a preview


def import_file(
    run: Run,
    path: str = "",
    upload: str = "",
    options: dict[str, Any] | None = None,
    dry_run: bool = False,
    preview: str = "",
) -> dict[str, Any]:
    """Each batch is whole or absent, so running an interrupted import again finishes it.

    `preview` is the address of the page that asked for a dry run, which the job's page leads back to.
    """
    Job.objects.filter(pk=run.job.pk).update(undone=False)
    run.progress(gettext_noop("Reading the file"), 0)
    source = source_path(path, upload)
    merger = Merger(run.job.user, batch_name(run.job.pk), dry_run)
    own_steps = Revision.objects.filter(batch=merger.name, details__added=True)
    added_before = set(own_steps.values_list("acordao", flat=True))  # by an earlier attempt
    tally = Tally()
    done = 0
    with SecondProcess() if source.is_file() and source.stat().st_size > LARGE_FILE else nullcontext() as second:
        file = examine(source, Options(**options or {}))
        for batch in second.run(batches.prepared, file) if second else batches.prepared(file):
            run.progress(gettext_noop("Importing"), done / file.rows)
            outcomes = merger.merge(batch)
            _count_as_added(outcomes, added_before)
            tally.add(outcomes)
            done += len(batch)
            run.report(dict(tally.counts))
    result = _result(tally, merger) | {
        "secrecy_names": file.secrecy_names,
        "secret_rows": file.secret_rows,
        "headers_in_ementas": not file.reader.options.header_in_ementa and file.has_headers_in_ementas,
    }
    if dry_run:
        return result
    if tally.counts[Result.ADDED] > batches.BATCH_ROWS:
        indexing.sort_new_entries()
        # The planner would otherwise go on taking the tables for as small as they were.
        with connection.cursor() as cursor:
            cursor.execute(f"ANALYZE corpus_acordao ({FILTERED_BY}), corpus_searchentry, corpus_verbete")
    run.then("suggest")
    return result


def try_first_rows(file: DecisionFile, user: User) -> dict[str, Any]:
    """What importing them would do."""
    merger = Merger(user, dry_run=True)
    tally = Tally()
    for batch in batches.prepared(islice(file, TRIED_ROWS)):
        tally.add(merger.merge(batch))
    return _result(tally, merger)


def _result(tally: Tally, merger: Merger) -> dict[str, Any]:
    return {**tally.counts, "others_hidden": merger.others_hidden, "problems": tally.problems}


def _count_as_added(outcomes: list[Outcome], ids: set[int]) -> None:
    for outcome in outcomes if ids else ():
        if outcome.acordao and outcome.acordao.pk in ids and outcome.record.is_decision:
            ids.remove(outcome.acordao.pk)
            outcome.result = Result.HELD if outcome.held_because else Result.ADDED
