"""An experiment's result as tables and charts, for its page, its CSV and the terminal."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from django.utils.translation import gettext as _

from verbetacao.charts import Chart, lines
from verbetacao.jobs.models import Job


@dataclass(frozen=True)
class Table:
    title: str
    columns: Sequence[str]
    rows: list[list[Any]]

    @classmethod
    def of(cls, title: str, rows: Sequence[dict[str, Any]], columns: Sequence[str] = ()) -> "Table":
        columns = columns or list(dict.fromkeys(name for row in rows for name in row))
        return cls(title, columns, [[row.get(name) for name in columns] for row in rows])

    @property
    def cells(self) -> list[list[str]]:
        def written(name: str, value: Any) -> str:
            return (
                "–"
                if value is None
                else f"{value:g}"
                if name in ("learning_rate", "threshold")
                else f"{value:.3f}"
                if isinstance(value, float)
                else str(value)
            )

        return [list(map(written, self.columns, row)) for row in self.rows]


STUDY_COLUMNS = (
    "features",
    "accuracy",
    "kappa",
    "f_true",
    "f_false",
    "true_positives",
    "false_positives",
    "false_negatives",
    "true_negatives",
    "seconds",
)


def tables(job: Job) -> list[Table]:
    """The last has every row."""
    from classifier.papers import svm_study, verbert

    rows = job.result.get("rows")
    if not rows:
        return []
    if job.kind == "svm-study":
        return [
            Table.of(_("The learners, over all the verbetes"), svm_study.summary(rows), ("learner", *STUDY_COLUMNS)),
            Table.of(_("Every result"), rows, ("table", "verbete", "learner", "reduction", *STUDY_COLUMNS)),
        ]
    first, second = verbert.tables(rows)
    side_by_side = [
        {"measure": name} | {f"{row['system']}, {row['dataset']}": row[name] for row in second}
        for name in verbert.MEASURES
    ]
    return [
        Table.of(
            _("Table 1: each encoder's best setting"),
            first,
            (*verbert.SETTINGS, "f1_micro", "f1_micro_deviation", "f1_macro", "subset_accuracy", "seeds"),
        ),
        Table.of(_("Table 2: the best, beside the baseline and the default engine"), side_by_side),
        Table.of(
            _("Every result"),
            rows,
            (
                "seed",
                *verbert.SETTINGS,
                "categories",
                "train",
                "test",
                "epoch",
                "validation_f1",
                "seconds",
                *verbert.MEASURES,
            ),
        ),
    ]


def charts(job: Job) -> list[Chart]:
    found = []
    if history := job.result.get("history"):
        steps, losses = zip(*history["losses"], strict=True)
        epochs = list(range(1, len(history["validation_losses"]) + 1))
        found.append(lines(_("Training loss, by step"), steps, {"": losses}))
        if history["thresholds"]:
            series = {
                str(each): [row[place] for row in history["validation"]]
                for place, each in enumerate(history["thresholds"])
            }
            found.append(lines(_("Validation micro-F1, by epoch and threshold"), epochs, series))
        else:
            found.append(lines(_("Validation loss, by epoch"), epochs, {"": history["validation_losses"]}))
    if job.kind == "svm-study":
        swept, compared = (
            [row for row in job.result.get("rows", []) if row["table"] == table] for table in ("sweep", "learners")
        )
        reductions = [f"R{each}" for each in dict.fromkeys(row["reduction"] for row in swept)]
        for measure, title in (
            ("f_true", _("F-measure of the true class, by reduction")),
            ("kappa", _("Kappa, by reduction")),
        ):
            found += [lines(title, reductions, _series(swept, "verbete", measure))] if swept else []
        by_learner = _series(compared, "learner", "f_true")
        places = range(1, max(map(len, by_learner.values()), default=0) + 1)
        found += (
            [lines(_("F-measure of the true class, from the commonest verbete down"), list(places), by_learner)]
            if compared
            else []
        )
    return found


def _series(rows: Sequence[dict[str, Any]], key: str, measure: str) -> dict[str, list[float]]:
    return {
        name: [row[measure] for row in rows if row[key] == name] for name in dict.fromkeys(row[key] for row in rows)
    }
