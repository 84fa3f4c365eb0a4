"""This app's kinds of job."""

from dataclasses import dataclass, field
from typing import Any

from django.utils.translation import gettext_noop

from classifier.papers.rows import Row
from verbetacao.core.uploads import FileArguments
from verbetacao.imports.reading.options import Options
from verbetacao.jobs.kinds import JobKind, register


@dataclass(frozen=True)
class ExperimentArguments(FileArguments):
    """Without a file, it runs on the published decisions. A setting that is empty or None has its usual value."""

    options: Options = field(default_factory=Options)
    limit: int | None = None  # of decisions, drawn at random


@dataclass(frozen=True)
class VerbertArguments(ExperimentArguments):
    """See `verbert.Grid`."""

    paper_grid: bool = False
    datasets: tuple[str, ...] = ()
    encoders: tuple[str, ...] = ()
    learning_rates: tuple[float, ...] = ()
    lengths: tuple[int, ...] = ()
    thresholds: tuple[float, ...] = ()
    epochs: int | None = None
    seeds: int | None = None
    grouping_threshold: int | None = None


@dataclass(frozen=True)
class StudyArguments(ExperimentArguments):
    """See `svm_study.Study`."""

    verbetes: int | None = None
    folds: int | None = None
    reduction: int | None = None
    sweep: tuple[int, ...] = ()
    swept_verbetes: int | None = None


@dataclass(frozen=True)
class ExperimentResult:
    decisions: int = 0
    rows: list[Row] = field(default_factory=list)
    history: dict[str, Any] | None = None  # of the latest fine-tuning, which reports it by itself


VERBERT = register(
    JobKind(
        name="verbert",
        title=gettext_noop("The verBERT experiment"),
        function="verbetacao.experiments.running.run_verbert",
        arguments=VerbertArguments,
        result=ExperimentResult,
        queue="gpu",
    )
)

SVM_STUDY = register(
    JobKind(
        name="svm-study",
        title=gettext_noop("The SVM study"),
        function="verbetacao.experiments.running.run_svm_study",
        arguments=StudyArguments,
        result=ExperimentResult,
        queue="training",
    )
)

EXPERIMENTS: dict[str, JobKind[Any, ExperimentResult]] = {VERBERT.name: VERBERT, SVM_STUDY.name: SVM_STUDY}
