import random
from typing import Any

from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from classifier.papers import svm_study, verbert
from classifier.records import Example
from ontology.hierarchy.adjustment import TooLittleError
from ontology.hierarchy.concepts import WordLists
from ontology.text.folding import label_key
from verbetacao.core.errors import UserError
from verbetacao.core.uploads import FileArguments
from verbetacao.hierarchy import placement
from verbetacao.imports.reading.files import examine
from verbetacao.imports.reading.options import Options
from verbetacao.jobs.running import Run
from verbetacao.learning.encoder import tuning
from verbetacao.learning.training.examples import document_in, training_set


def _too_small(advice: str = "") -> UserError:
    return UserError(" ".join([_("There are too few decisions with headers for this experiment."), advice]).strip())


def _data(
    run: Run, path: str, upload: str, options: dict[str, Any] | None, limit: int | None
) -> tuple[list[Example], dict[int, str]]:
    """The site's published decisions, or a file's that have a header and are not secret; at most `limit`, at random."""
    if path or upload:
        ids: dict[str, int] = {}
        examples: list[Example] = []
        labels = {}
        for record in examine(FileArguments(path, upload).file, Options(**options or {})):
            if record.groups and not record.rejection and not record.fields.get("secret"):
                header = {
                    ids.setdefault(label_key(label), len(ids)): label for group in record.groups for label in group
                }
                labels.update(header)
                examples.append(Example(len(examples), document_in(record), list(header)))
    else:
        data = training_set()
        examples = data.examples
        labels = data.labels
    if not examples:
        raise _too_small()
    if limit and limit < len(examples):
        examples = random.Random(0).sample(examples, limit)  # noqa: S311
    run.report(run.job.result | {"decisions": len(examples)})
    return examples, labels


def run_verbert(
    run: Run,
    path: str = "",
    upload: str = "",
    options: dict[str, Any] | None = None,
    limit: int | None = None,
    paper_grid: bool = False,
    **asked: Any,
) -> dict[str, Any]:
    grid = verbert.Grid(**(verbert.PAPER_GRID if paper_grid else {}) | asked)
    rows = list(run.job.result.get("rows", []))
    working = placement.working()
    with tuning.fine_tuning(run) as checkpoint:
        results = verbert.run(
            *_data(run, path, upload, options, limit), grid, working.tree.lists if working else WordLists(), list(rows), checkpoint,
            lambda number, history: tuning.show(run, history, number, grid.trainings),
        )  # fmt: skip
        try:
            for found in results:
                rows += found
                run.report(run.job.result | {"rows": rows})
        except (verbert.TooSmallError, TooLittleError):
            raise _too_small(_("Use more, or lower the grouping threshold.")) from None
    return run.job.result


def run_svm_study(
    run: Run,
    path: str = "",
    upload: str = "",
    options: dict[str, Any] | None = None,
    limit: int | None = None,
    **asked: Any,
) -> dict[str, Any]:
    study = svm_study.Study(**asked)
    rows = []
    run.progress(gettext_noop("Reading the decisions"), 0)
    try:
        for row in svm_study.run(*_data(run, path, upload, options, limit), study):
            rows.append(row)
            run.progress(gettext_noop("Cross-validating"), len(rows) / study.steps)
    except svm_study.TooSmallError:
        raise _too_small(_("Use more, or lower the reduction.")) from None
    if study.swept_verbetes:
        for least in sorted({*study.sweep} - {row["reduction"] for row in rows if row["table"] == "sweep"}):
            run.warn(_("R%d is left out: no word is in so many decisions.") % least)
    return run.job.result | {"rows": rows}


def verbert_job(run: Run, asked: dict[str, Any]) -> dict[str, Any]:
    return run_verbert(run, **asked)


def svm_study_job(run: Run, asked: dict[str, Any]) -> dict[str, Any]:
    return run_svm_study(run, **asked)
