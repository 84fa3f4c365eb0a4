"""An experiment's result as tables, for its page, its CSV and the terminal."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from django.utils.translation import gettext as _

from verbetacao.core.tags import number
from verbetacao.experiments.forms import FORMS
from verbetacao.experiments.names import NAMES
from verbetacao.jobs.models import Job
from verbetacao.learning.forms import TransformerForm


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
    def headings(self) -> list[str]:
        """For people. A CSV file keeps the columns' own names."""
        return [", ".join(map(_written, name.split(", "))) for name in self.columns]

    @property
    def cells(self) -> list[list[str]]:
        return [list(map(_cell, self.columns, row)) for row in self.rows]


def _cell(column: str, value: Any) -> str:
    if column == "verbete":
        return str(value)  # people's text, never one of NAMES
    if isinstance(value, float) and column not in ("learning_rate", "threshold"):
        return number(value, 1 if column == "seconds" else 3)
    return _written(value)


def _written(value: Any) -> str:
    if isinstance(value, bool):
        return _("yes") if value else _("no")
    return "–" if value is None else str(NAMES.get(value, value))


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
                *dict.fromkeys(("f1_micro", "f1_macro", "validation_f1", *verbert.MEASURES)),
                *("categories", "train", "test", "epoch", "seconds"),
            ),
        ),
    ]


def asked(job: Job) -> list[tuple[Any, str]]:
    """The settings that were not left at their defaults."""
    fields = FORMS.get(job.kind, TransformerForm).base_fields
    return [
        (field.label, ", ".join(map(_written, value if isinstance(value, list) else [value])))
        for name, field in fields.items()
        if (value := job.arguments.get(name))
    ]
