"""The two experiments' jobs: find the decisions, run the paper's code on them, and report its rows."""

import random
from dataclasses import replace
from itertools import chain
from typing import TYPE_CHECKING, NamedTuple

import msgspec
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from classifier.papers import svm_study, verbert
from classifier.papers.rows import SWEEP, Row
from classifier.records import Example
from ontology.hierarchy.adjustment import TooLittleError
from ontology.text.folding import label_key
from verbetacao.core.errors import UserError
from verbetacao.experiments.jobs import ExperimentArguments, ExperimentResult, StudyArguments, VerbertArguments
from verbetacao.hierarchy import placement
from verbetacao.imports.reading.files import examine
from verbetacao.jobs.running import Run
from verbetacao.learning.encoder import tuning
from verbetacao.learning.training.examples import document_in, training_set

if TYPE_CHECKING:
    from classifier.encoder.fitting import History


class _Decisions(NamedTuple):
    examples: list[Example]
    labels: dict[int, str]


def run_verbert(run: Run, arguments: VerbertArguments) -> ExperimentResult:
    grid = _grid(arguments)
    lists = placement.working_lists()
    rows = _result_so_far(run).rows  # from an earlier attempt

    def show_progress(number: int, history: "History") -> None:
        tuning.show(run, history, number, grid.trainings)

    with tuning.fine_tuning(run) as checkpoint:
        decisions = _decisions(arguments)
        run.report(replace(_result_so_far(run), decisions=len(decisions.examples)))
        systems = verbert.run(
            decisions.examples, decisions.labels, grid, lists, done=rows, checkpoint=checkpoint, report=show_progress
        )
        try:
            for its_rows in systems:
                rows = [*rows, *its_rows]
                run.report(replace(_result_so_far(run), rows=rows))
        except (verbert.TooSmallError, TooLittleError):
            raise _too_small(_("Use more, or lower the grouping threshold.")) from None
    return _result_so_far(run)


def _result_so_far(run: Run) -> ExperimentResult:
    return msgspec.convert(run.job.result, ExperimentResult)


def _grid(arguments: VerbertArguments) -> verbert.Grid:
    usual = verbert.PAPER_GRID if arguments.paper_grid else verbert.Grid()
    return verbert.Grid(
        datasets=arguments.datasets or usual.datasets,
        encoders=arguments.encoders or usual.encoders,
        learning_rates=arguments.learning_rates or usual.learning_rates,
        lengths=arguments.lengths or usual.lengths,
        thresholds=arguments.thresholds or usual.thresholds,
        epochs=arguments.epochs or usual.epochs,
        seeds=arguments.seeds or usual.seeds,
        grouping_threshold=arguments.grouping_threshold,
    )


def run_svm_study(run: Run, arguments: StudyArguments) -> ExperimentResult:
    study = _study(arguments)
    run.progress(gettext_noop("Reading the decisions"), 0)
    decisions = _decisions(arguments)
    result = ExperimentResult(decisions=len(decisions.examples))
    run.report(result)
    rows = []
    try:
        for row in svm_study.run(decisions.examples, decisions.labels, study):
            rows.append(row)
            run.progress(gettext_noop("Cross-validating"), len(rows) / study.steps)
    except svm_study.TooSmallError:
        raise _too_small(_("Use more, or lower the reduction.")) from None
    if study.swept_verbetes:
        _warn_of_missing_reductions(run, study, rows)
    return replace(result, rows=rows)


def _study(arguments: StudyArguments) -> svm_study.Study:
    usual = svm_study.Study()
    return svm_study.Study(
        verbetes=arguments.verbetes or usual.verbetes,
        folds=arguments.folds or usual.folds,
        reduction=arguments.reduction or usual.reduction,
        sweep=arguments.sweep or usual.sweep,
        # Zero asks for no sweep.
        swept_verbetes=usual.swept_verbetes if arguments.swept_verbetes is None else arguments.swept_verbetes,
    )


def _warn_of_missing_reductions(run: Run, study: svm_study.Study, rows: list[Row]) -> None:
    swept = {row["reduction"] for row in rows if row["table"] == SWEEP}
    for reduction in sorted(set(study.sweep) - swept):
        run.warn(_("R%d is left out: no word is in so many decisions.") % reduction)


def _decisions(arguments: ExperimentArguments) -> _Decisions:
    found = _decisions_in_file(arguments) if arguments.has_file else _published_decisions()
    if not found.examples:
        raise _too_small()
    if arguments.limit and arguments.limit < len(found.examples):
        drawn = random.Random(0).sample(found.examples, arguments.limit)  # noqa: S311
        return _Decisions(drawn, found.labels)
    return found


def _published_decisions() -> _Decisions:
    published = training_set()
    return _Decisions(published.examples, published.labels)


def _decisions_in_file(arguments: ExperimentArguments) -> _Decisions:
    """Those that have a header and are not secret. Labels get ids in the order that they appear."""
    ids_by_key: dict[str, int] = {}
    examples: list[Example] = []
    labels: dict[int, str] = {}
    for record in examine(arguments.file, arguments.options):
        if not record.groups or record.rejection or record.fields.get("secret"):
            continue
        header = {}
        for label in chain.from_iterable(record.groups):
            label_id = ids_by_key.setdefault(label_key(label), len(ids_by_key))
            header[label_id] = label
        labels.update(header)
        examples.append(Example(len(examples), document_in(record), list(header)))
    return _Decisions(examples, labels)


def _too_small(advice: str = "") -> UserError:
    problem = _("There are too few decisions with headers for this experiment.")
    return UserError(f"{problem} {advice}".strip())
