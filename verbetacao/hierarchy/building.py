"""The jobs that run the ontological adjustment on the archive."""

from contextlib import suppress
from dataclasses import asdict

from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from ontology.hierarchy import adjustment
from ontology.hierarchy.adjustment import TooLittleError
from ontology.hierarchy.concepts import WordLists
from ontology.hierarchy.occurrences import Occurrences
from ontology.hierarchy.parameters import Parameters
from ontology.hierarchy.succession import inherit
from verbetacao.accounts.models import User
from verbetacao.core.errors import UserError
from verbetacao.corpus.verbetes.vocabulary import current_vocabulary
from verbetacao.hierarchy import header_matrix, placement, versions
from verbetacao.hierarchy.jobs import (
    HIERARCHY_PUBLISHED,
    BuildArguments,
    BuildResult,
    ComparisonArguments,
    ComparisonResult,
    ComparisonRow,
)
from verbetacao.hierarchy.models import IN_SERVICE, Built, Hierarchy, Status
from verbetacao.jobs.running import Run

REBUILT_AFTER_GROWTH = 2  # times the decisions that a provisional hierarchy was built from


def build(run: Run, arguments: BuildArguments) -> BuildResult:
    run.progress(gettext_noop("Clustering the concepts"), 0)
    lists = arguments.lists or placement.working_lists()
    try:
        draft = _cluster_and_store(arguments.parameters, lists, Status.DRAFT, run.job.user)
    except TooLittleError:
        raise _too_little() from None
    if arguments.publish:
        versions.publish(draft.pk)
        run.announce(HIERARCHY_PUBLISHED)
    return BuildResult(hierarchy=draft.pk)


def compare(run: Run, arguments: ComparisonArguments) -> ComparisonResult:
    occurrences = _occurrences(placement.working_lists())
    rows: list[ComparisonRow] = []
    try:
        for trial in adjustment.compare(occurrences, arguments.parameters):
            rows.append(ComparisonRow(method=trial.method, dimensions=trial.dimensions, **asdict(trial.quality)))
            run.progress(gettext_noop("Clustering the concepts"), len(rows) / len(adjustment.COMPARED))
    except TooLittleError:
        raise _too_little() from None
    return ComparisonResult(rows)


def ensure_provisional(decisions: int) -> None:
    """For a training: a provisional hierarchy if none is published, and a new one once the archive has outgrown it."""
    current = Hierarchy.objects.filter(status__in=IN_SERVICE).first()
    if current is None or _is_outgrown(current, decisions):
        with suppress(TooLittleError):
            _cluster_and_store(Parameters(), placement.working_lists(), Status.PROVISIONAL, user=None)


def _is_outgrown(version: Hierarchy, decisions: int) -> bool:
    return version.status == Status.PROVISIONAL and decisions > REBUILT_AFTER_GROWTH * version.summary.decisions


def _cluster_and_store(parameters: Parameters, lists: WordLists, status: Status, user: User | None) -> Hierarchy:
    adjusted = adjustment.adjust(_occurrences(lists), lists, parameters)
    built = Built(asked=parameters, parameters=adjusted.parameters, quality=adjusted.quality)
    with versions.locked():
        # The latest is read only now, so that edits made during the clustering are kept too.
        latest = placement.working() if status == Status.DRAFT else placement.serving()
        previous_tree = versions.editable_copy(latest.id if latest else None)
        return versions.store(inherit(adjusted.tree, previous_tree), status, built, user)


def _occurrences(lists: WordLists) -> Occurrences:
    """Of the concepts of the verbetes that may be suggested, in the published headers."""
    headers = header_matrix.current()
    labels = current_vocabulary().offered
    by_verbete_id = headers.matrix(width=max(labels, default=0) + 1)
    return Occurrences.of(by_verbete_id[:, list(labels)], list(labels.values()), lists)


def _too_little() -> UserError:
    return UserError(
        _("Too few concepts are frequent enough to make categories. Approve more headers, or lower the thresholds.")
    )
