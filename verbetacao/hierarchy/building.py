"""The jobs that run the ontological adjustment on the archive."""

from dataclasses import asdict
from typing import Any

from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from ontology.hierarchy import adjustment
from ontology.hierarchy.adjustment import Parameters, TooLittleError
from ontology.hierarchy.concepts import WordLists
from ontology.hierarchy.succession import inherit
from verbetacao.accounts.models import User
from verbetacao.core.errors import UserError
from verbetacao.hierarchy import placement, summaries, versions
from verbetacao.hierarchy.jobs import HIERARCHY_PUBLISHED, BuildArguments
from verbetacao.hierarchy.models import Hierarchy, Status
from verbetacao.jobs.running import Run

REBUILT_AFTER_GROWTH = 2


def _too_little() -> UserError:
    return UserError(
        _("Too few concepts are frequent enough to make categories. Approve more headers, or lower the thresholds.")
    )


def _lists() -> WordLists:
    working = placement.working()
    return working.tree.lists if working else WordLists()


def _build(parameters: Parameters, lists: WordLists, status: Status, user: User | None) -> Hierarchy:
    made = adjustment.adjust(summaries.occurrences(lists), lists, parameters)
    built = {"asked": asdict(parameters), "parameters": asdict(made.parameters), "quality": asdict(made.quality)}
    # Inheriting from whatever is latest by now, so that edits made during the clustering are kept too.
    with versions.curating():
        latest = placement.working() if status == Status.DRAFT else placement.serving()
        tree = inherit(made.tree, versions.editable(latest.id if latest else None))
        return versions.keep(tree, status, built, user)


def build(run: Run, asked: BuildArguments) -> dict[str, Any]:
    parameters = asked.parameters
    lists = asked.lists
    run.progress(gettext_noop("Clustering the concepts"), 0)
    words = WordLists(**{name: tuple(lines) for name, lines in lists.items()}) if lists else _lists()
    try:
        draft = _build(Parameters(**parameters), words, Status.DRAFT, run.job.user)
    except TooLittleError:
        raise _too_little() from None
    if asked.publish:
        versions.publish(draft.pk)
        run.announce(HIERARCHY_PUBLISHED)
    return {"hierarchy": draft.pk}


def provide(decisions: int) -> None:
    """For a training: a provisional hierarchy if none is published, and a new one once the archive has outgrown it."""
    current = Hierarchy.objects.filter(status__in=(Status.PUBLISHED, Status.PROVISIONAL)).first()
    if current is None or (
        current.status == Status.PROVISIONAL and decisions > REBUILT_AFTER_GROWTH * current.summary["decisions"]
    ):
        try:
            _build(Parameters(), _lists(), Status.PROVISIONAL, None)
        except TooLittleError:
            return


def compare(run: Run, asked: BuildArguments) -> dict[str, Any]:
    parameters = asked.parameters
    rows: list[dict[str, Any]] = []
    try:
        for method, dimensions, quality in adjustment.compare(
            summaries.occurrences(_lists()), Parameters(**parameters)
        ):
            rows.append({"method": method.value, "dimensions": dimensions} | asdict(quality))
            run.progress(gettext_noop("Clustering the concepts"), len(rows) / len(adjustment.COMPARED))
    except TooLittleError:
        raise _too_little() from None
    return {"rows": rows}
