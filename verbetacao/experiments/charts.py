"""An experiment's result, or a fine-tuning's progress, as charts."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import msgspec
from django.utils.translation import gettext as _

from classifier.papers.rows import COMPARISON, SWEEP, Row
from verbetacao.core.charts import Chart, line_chart
from verbetacao.experiments.jobs import SVM_STUDY
from verbetacao.jobs.models import Job


@dataclass(frozen=True)
class _Curves:
    """What is drawn of the history that a fine-tuning reports."""

    losses: list[tuple[int, float]]  # a step and its loss
    validation_losses: list[float]  # by epoch
    thresholds: list[float]
    validation: list[list[float]]  # micro-F1, by epoch and then by threshold


def charts(job: Job) -> list[Chart]:
    rows = job.result.get("rows", [])
    found: list[Chart] = []
    if job.kind == SVM_STUDY.name:
        found += _study_charts(rows)
    else:
        found += _grid_charts(rows)
    if history := job.result.get("history"):
        found += _training_charts(msgspec.convert(history, _Curves))
    return found


def _training_charts(curves: _Curves) -> Iterator[Chart]:
    steps = [step for step, _loss in curves.losses]
    losses = [loss for _step, loss in curves.losses]
    yield line_chart(_("Latest training: loss, by step"), steps, {"": losses})
    epochs = list(range(1, len(curves.validation_losses) + 1))
    if not curves.thresholds:
        yield line_chart(_("Latest training: validation loss, by epoch"), epochs, {"": curves.validation_losses})
        return
    by_threshold = {}
    for place, threshold in enumerate(curves.thresholds):
        by_threshold[str(threshold)] = [scores[place] for scores in curves.validation]
    yield line_chart(_("Latest training: validation micro-F1, by epoch and threshold"), epochs, by_threshold)


def _grid_charts(rows: Sequence[Row]) -> Iterator[Chart]:
    """For each setting that was varied: each encoder's best at each of its values."""
    fine_tuned = [row for row in rows if row["length"]]
    titles = {
        "learning_rate": _("Best validation micro-F1, by learning rate"),
        "length": _("Best validation micro-F1, by length in tokens"),
    }
    for setting, title in titles.items():
        values = sorted({row[setting] for row in fine_tuned})
        if len(values) > 1:
            yield line_chart(title, [f"{value:g}" for value in values], _best_scores(fine_tuned, setting, values))


def _best_scores(rows: Sequence[Row], setting: str, values: list[float]) -> dict[str, list[float | None]]:
    """For each encoder on each dataset, its best at each value of the setting, or None where it has not run."""
    best: dict[str, dict[float, float]] = defaultdict(dict)
    for row in rows:
        by_value = best[f"{row['system']}, {row['dataset']}"]
        value = row[setting]
        by_value[value] = max(row["validation_f1"], by_value.get(value, 0))
    return {name: [best[name].get(value) for value in values] for name in sorted(best)}


def _study_charts(rows: Sequence[Row]) -> Iterator[Chart]:
    swept = [row for row in rows if row["table"] == SWEEP]
    if swept:
        reductions = list(dict.fromkeys(f"R{row['reduction']}" for row in swept))
        yield line_chart(
            _("F-measure of the true class, by reduction"), reductions, _series(swept, "verbete", "f_true")
        )
        yield line_chart(_("Kappa, by reduction"), reductions, _series(swept, "verbete", "kappa"))
    compared = [row for row in rows if row["table"] == COMPARISON]
    if compared:
        by_learner = _series(compared, "learner", "f_true")
        verbetes = max(map(len, by_learner.values()))
        ranks = list(range(1, verbetes + 1))
        yield line_chart(_("F-measure of the true class, from the commonest verbete down"), ranks, by_learner)


def _series(rows: Sequence[Row], grouped_by: str, measure: str) -> dict[str, list[float]]:
    series = defaultdict(list)
    for row in rows:
        series[row[grouped_by]].append(row[measure])
    return dict(series)
