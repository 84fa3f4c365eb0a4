"""An experiment's result as tables, for its page, its CSV and the terminal."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any, NamedTuple, Self

from django.utils.translation import gettext as _

from classifier.encoder.recipe import Recipe
from classifier.papers.rows import Row
from verbetacao.core.tags import number
from verbetacao.experiments.forms import FORMS
from verbetacao.experiments.jobs import SVM_STUDY
from verbetacao.experiments.names import NAMES
from verbetacao.jobs.models import Job
from verbetacao.learning.forms import TransformerForm

UNROUNDED_COLUMNS = ("learning_rate", "threshold")


@dataclass(frozen=True)
class Table:
    title: str
    columns: Sequence[str]
    rows: list[list[Any]]

    @classmethod
    def of(cls, title: str, rows: Sequence[Row], columns: Sequence[str]) -> Self:
        return cls(title, columns, [[row.get(column) for column in columns] for row in rows])

    @property
    def headings(self) -> list[str]:
        """For people. A CSV file keeps the columns' own names."""
        return [_heading(column) for column in self.columns]

    @property
    def cells(self) -> list[list[str]]:
        return [list(map(_cell, self.columns, row)) for row in self.rows]

    @property
    def csv_rows(self) -> list[Sequence[Any]]:
        return [self.columns, *self.rows]


def _heading(column: str) -> str:
    """A column may be named after several things, as `baseline, dataset-2` is."""
    return ", ".join(map(_written, column.split(", ")))


def _cell(column: str, value: Any) -> str:
    if column == "verbete":
        return str(value)  # people's text, never one of NAMES
    if isinstance(value, float) and column not in UNROUNDED_COLUMNS:
        decimals = 1 if column == "seconds" else 3
        return number(value, decimals)
    return _written(value)


def _written(value: Any) -> str:
    if value is None:
        return "–"
    if isinstance(value, bool):
        return _("yes") if value else _("no")
    return str(NAMES.get(value, value))


def tables(job: Job) -> list[Table]:
    """The last has every row."""
    rows = job.result.get("rows")
    if not rows:
        return []
    if job.kind == SVM_STUDY.name:
        return _study_tables(rows)
    return _verbert_tables(rows)


def _study_tables(rows: Sequence[Row]) -> list[Table]:
    from classifier.papers import svm_study  # slow to import

    scores = ("features", *svm_study.MEASURES, *svm_study.COUNTS, "seconds")
    return [
        Table.of(_("The learners, over all the verbetes"), svm_study.summary(rows), ("learner", *scores)),
        Table.of(_("Every result"), rows, ("table", "verbete", "learner", "reduction", *scores)),
    ]


def _verbert_tables(rows: Sequence[Row]) -> list[Table]:
    from classifier.papers import verbert  # slow to import

    best = verbert.tables(rows)
    encoder_columns = (*verbert.SETTINGS, "f1_micro", "f1_micro_deviation", "f1_macro", "subset_accuracy", "seeds")

    # This table has a column for each system and a row for each measure.
    system_columns = [f"{row['system']}, {row['dataset']}" for row in best.by_system]
    by_measure = [[measure, *(row[measure] for row in best.by_system)] for measure in verbert.MEASURES]
    system_title = _("Table 2: the best, beside the baseline and the default engine")

    main_scores_first = dict.fromkeys(("f1_micro", "f1_macro", "validation_f1", *verbert.MEASURES))
    all_columns = ("seed", *verbert.SETTINGS, *main_scores_first, "categories", "train", "test", "epoch", "seconds")
    return [
        Table.of(_("Table 1: each encoder's best setting"), best.by_encoder, encoder_columns),
        Table(system_title, ["measure", *system_columns], by_measure),
        Table.of(_("Every result"), rows, all_columns),
    ]


class Setting(NamedTuple):
    label: str
    value: str


def chosen_settings(job: Job) -> list[Setting]:
    """Those that were not left at their usual values, of an experiment or of a transformer's fine-tuning."""
    form = FORMS.get(job.kind, TransformerForm)
    # An experiment's job leaves such a setting empty, while a fine-tuning's stores its whole recipe.
    usual = {} if job.kind in FORMS else asdict(Recipe())
    settings = []
    for name, field in form.base_fields.items():
        value = job.arguments.get(name)
        if value and value != usual.get(name):
            values = value if isinstance(value, list | tuple) else [value]
            settings.append(Setting(str(field.label), ", ".join(map(_written, values))))
    return settings
