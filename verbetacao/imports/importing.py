"""The import job: a file of decisions, merged a batch at a time."""

from contextlib import nullcontext
from dataclasses import replace
from itertools import islice

from django.db import connection
from django.utils.translation import gettext_noop

from verbetacao.accounts.models import User
from verbetacao.core.prefetching import SecondProcess
from verbetacao.corpus import indexing
from verbetacao.corpus.history import import_batch
from verbetacao.corpus.jobs import DECISIONS_ARRIVED
from verbetacao.corpus.models import Revision
from verbetacao.imports.jobs import ImportArguments
from verbetacao.imports.merging import batches
from verbetacao.imports.merging.merger import Merger
from verbetacao.imports.merging.results import RowEffect, RowResult, add_to_report
from verbetacao.imports.reading.files import DecisionFile, examine
from verbetacao.imports.report import ImportReport
from verbetacao.jobs.models import Job
from verbetacao.jobs.running import Run

FILTERED_COLUMNS = (
    "id, tribunal, data, verbete_ids, status, provenance, secret, withdrawn, held, discarded, category_verdicts"
)
LARGE_FILE = 2_000_000  # bytes, from which a second process repays its start
TRIED_ROWS = 1000  # by a preview


def import_file(run: Run, asked: ImportArguments) -> ImportReport:
    """Each batch is whole or absent, so running an interrupted import again finishes it."""
    Job.objects.filter(pk=run.job.pk).update(undone=False)
    run.progress(gettext_noop("Reading the file"), 0)
    merger = Merger(run.job.user, import_batch(run.job.pk), asked.dry_run)
    added_before = _added_by_earlier_attempts(merger.filed_under)
    report = ImportReport()
    rows_done = 0
    is_large = asked.file.is_file() and asked.file.stat().st_size > LARGE_FILE
    with SecondProcess() if is_large else nullcontext() as second_process:
        file = examine(asked.file, asked.options)
        prepared_batches = second_process.run(batches.prepared, file) if second_process else batches.prepared(file)
        for batch in prepared_batches:
            run.progress(gettext_noop("Importing"), rows_done / file.rows)
            results = merger.merge(batch)
            _count_as_added(results, added_before)
            add_to_report(report, results)
            rows_done += len(batch)
            run.report(replace(report, problems=[]))

    report.others_hidden = merger.others_hidden
    report.secrecy_names = file.secrecy_names
    report.secret_rows = file.secret_rows
    report.headers_in_ementas = not asked.options.header_in_ementa and file.has_headers_in_ementas
    if not asked.dry_run:
        if report.added > batches.BATCH_ROWS:
            _tell_planner_of_growth()
        run.announce(DECISIONS_ARRIVED)
    return report


def try_first_rows(file: DecisionFile, user: User) -> ImportReport:
    """What importing them would do."""
    merger = Merger(user, dry_run=True)
    report = ImportReport()
    for batch in batches.prepared(islice(file, TRIED_ROWS)):
        add_to_report(report, merger.merge(batch))
    report.others_hidden = merger.others_hidden
    return report


def _added_by_earlier_attempts(batch: str) -> set[int]:
    additions = Revision.objects.filter(batch=batch, details__added=True)
    return set(additions.values_list("acordao", flat=True))


def _count_as_added(results: list[RowResult], acordao_ids: set[int]) -> None:
    """Each of these decisions counts once, and leaves the set."""
    for result in results:
        if result.acordao and result.acordao.pk in acordao_ids and result.record.is_decision:
            acordao_ids.remove(result.acordao.pk)
            result.effect = RowEffect.HELD if result.held_because else RowEffect.ADDED


def _tell_planner_of_growth() -> None:
    """It would otherwise go on taking the tables for as small as they were."""
    indexing.sort_new_entries()
    with connection.cursor() as cursor:
        cursor.execute(f"ANALYZE corpus_acordao ({FILTERED_COLUMNS}), corpus_searchentry, corpus_verbete")
