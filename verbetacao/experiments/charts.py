"""An experiment's result, or a fine-tuning's progress, as charts."""

from collections.abc import Iterator, Sequence
from typing import Any

from django.utils.translation import gettext as _

from verbetacao.core.charts import Chart, lines
from verbetacao.jobs.models import Job

Row = dict[str, Any]


def charts(job: Job) -> list[Chart]:
    rows = job.result.get("rows", [])
    history = job.result.get("history")
    return [*(_study(rows) if job.kind == "svm-study" else _grid(rows)), *(_curves(history) if history else ())]


def _curves(history: Row) -> Iterator[Chart]:
    """Of the latest training."""
    steps, losses = zip(*history["losses"], strict=True)
    epochs = list(range(1, len(history["validation_losses"]) + 1))
    yield lines(_("Latest training: loss, by step"), steps, {"": losses})
    by_threshold = {
        str(each): [row[place] for row in history["validation"]] for place, each in enumerate(history["thresholds"])
    }
    if by_threshold:
        yield lines(_("Latest training: validation micro-F1, by epoch and threshold"), epochs, by_threshold)
    else:
        yield lines(_("Latest training: validation loss, by epoch"), epochs, {"": history["validation_losses"]})


def _grid(rows: Sequence[Row]) -> Iterator[Chart]:
    """For each setting that was varied: each encoder's best at each of its values."""
    tuned = [row for row in rows if row["length"]]
    for setting, title in (
        ("learning_rate", _("Best validation micro-F1, by learning rate")),
        ("length", _("Best validation micro-F1, by length in tokens")),
    ):
        values = sorted({row[setting] for row in tuned})
        best: dict[str, dict[float, float]] = {}
        for row in sorted(tuned, key=lambda row: row["validation_f1"]):
            best.setdefault(f"{row['system']}, {row['dataset']}", {})[row[setting]] = row["validation_f1"]
        if len(values) > 1:
            series = {name: list(map(best[name].get, values)) for name in sorted(best)}
            yield lines(title, [f"{value:g}" for value in values], series)


def _study(rows: Sequence[Row]) -> Iterator[Chart]:
    if swept := [row for row in rows if row["table"] == "sweep"]:
        reductions = [f"R{each}" for each in dict.fromkeys(row["reduction"] for row in swept)]
        yield lines(_("F-measure of the true class, by reduction"), reductions, _series(swept, "verbete", "f_true"))
        yield lines(_("Kappa, by reduction"), reductions, _series(swept, "verbete", "kappa"))
    if by_learner := _series([row for row in rows if row["table"] == "learners"], "learner", "f_true"):
        places = list(range(1, max(map(len, by_learner.values())) + 1))
        yield lines(_("F-measure of the true class, from the commonest verbete down"), places, by_learner)


def _series(rows: Sequence[Row], key: str, measure: str) -> dict[str, list[float]]:
    return {
        name: [row[measure] for row in rows if row[key] == name] for name in dict.fromkeys(row[key] for row in rows)
    }
