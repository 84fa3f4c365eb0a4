from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from classifier.encoder.recipe import DEFAULT_ENCODER
from ontology.hierarchy.parameters import Variant
from verbetacao.core.forms import whole_number_field
from verbetacao.experiments.jobs import SVM_STUDY, VERBERT
from verbetacao.learning.forms import ENCODER_HELP


class SeveralField(forms.CharField):
    """Values apart by commas or semicolons, each checked as `item_field` would be. `usual` is the placeholder."""

    def __init__(self, item_field: forms.Field, usual: str, **options: Any) -> None:
        super().__init__(required=False, max_length=2000, widget=forms.TextInput({"placeholder": usual}), **options)
        self.item_field = item_field

    def clean(self, value: Any) -> list[Any]:
        text = super().clean(value)
        separator = ";" if ";" in text else ","
        items = [item.strip() for item in text.split(separator)]
        values = [self.item_field.clean(item) for item in items if item]
        return list(dict.fromkeys(values))


class VerbertForm(forms.Form):
    encoders = SeveralField(forms.CharField(), DEFAULT_ENCODER, label=_("Encoders"), help_text=ENCODER_HELP)
    datasets = SeveralField(
        forms.ChoiceField(choices=[(variant.value, variant.value) for variant in Variant]),
        "dataset-2",
        label=_("Datasets"),
        help_text=_("dataset-1, dataset-2 or standard."),
    )
    learning_rates = SeveralField(forms.FloatField(min_value=1e-8, max_value=1), "1e-4", label=_("Learning rates"))
    lengths = SeveralField(forms.IntegerField(min_value=8, max_value=8192), "131", label=_("Lengths, in tokens"))
    thresholds = SeveralField(
        forms.FloatField(min_value=0.01, max_value=0.99), "0.25, 0.5, 0.75", label=_("Thresholds")
    )
    epochs = whole_number_field(_("Epochs"), 10, most=1000)
    seeds = whole_number_field(_("Repeats, each with its own seed"), 1, most=100)
    grouping_threshold = whole_number_field(_("Least decisions for a root to be clustered"), "")
    limit = whole_number_field(_("At most this many decisions, drawn at random"), "")
    paper_grid = forms.BooleanField(label=_("The paper's whole grid: 192 trainings"), required=False)


class StudyForm(forms.Form):
    verbetes = whole_number_field(_("Commonest verbetes"), 50, most=1000)
    folds = whole_number_field(_("Folds"), 10, least=2, most=100)
    reduction = whole_number_field(_("The k of Rk at which to compare the learners"), 55)
    sweep = SeveralField(
        forms.IntegerField(min_value=1), "1, 5, 20, 55, 100, 200, 400, 600, 1000, 2000", label=_("Values of k to sweep")
    )
    swept_verbetes = whole_number_field(_("Verbetes in the sweep"), 3, least=0, most=1000)
    limit = whole_number_field(_("At most this many decisions, drawn at random"), "")


FORMS: dict[str, type[forms.Form]] = {VERBERT.name: VerbertForm, SVM_STUDY.name: StudyForm}
