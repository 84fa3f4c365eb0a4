from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from classifier.transformer.recipe import DEFAULT_ENCODER

ENCODER_HELP = _("bertimbau-base, bertimbau-large, multilingual, a name on huggingface.co, or a folder on the worker.")


class SeveralField(forms.CharField):
    """Values apart by commas or semicolons, each checked as `one` would be."""

    def __init__(self, one: forms.Field, usual: str, **options: Any) -> None:
        super().__init__(required=False, max_length=2000, widget=forms.TextInput({"placeholder": usual}), **options)
        self.one = one

    def clean(self, value: Any) -> list[Any]:
        text = super().clean(value)
        items = text.split(";" if ";" in text else ",")
        return list(dict.fromkeys(self.one.clean(item.strip()) for item in items if item.strip()))


def whole(label: Any, usual: object, least: int = 1, most: int = 10**7) -> forms.IntegerField:
    return forms.IntegerField(
        label=label, required=False, min_value=least, max_value=most, widget=forms.NumberInput({"placeholder": usual})
    )


class VerbertForm(forms.Form):
    encoders = SeveralField(forms.CharField(), DEFAULT_ENCODER, label=_("Encoders"), help_text=ENCODER_HELP)
    datasets = SeveralField(
        forms.ChoiceField(choices=[(each, each) for each in ("dataset-1", "dataset-2", "standard")]),
        "dataset-2",
        label=_("Datasets"),
        help_text=_("dataset-1, dataset-2 or standard."),
    )
    learning_rates = SeveralField(forms.FloatField(min_value=1e-8, max_value=1), "1e-4", label=_("Learning rates"))
    lengths = SeveralField(forms.IntegerField(min_value=8, max_value=8192), "131", label=_("Lengths, in tokens"))
    thresholds = SeveralField(
        forms.FloatField(min_value=0.01, max_value=0.99), "0.25, 0.5, 0.75", label=_("Thresholds")
    )
    epochs = whole(_("Epochs"), 10, most=1000)
    seeds = whole(_("Repeats, each with its own seed"), 1, most=100)
    grouping_threshold = whole(_("Least decisions for a root to be clustered"), "")
    limit = whole(_("At most this many decisions, drawn at random"), "")
    paper_grid = forms.BooleanField(label=_("The paper's whole grid: 192 trainings"), required=False)


class StudyForm(forms.Form):
    verbetes = whole(_("Commonest verbetes"), 50, most=1000)
    folds = whole(_("Folds"), 10, 2, 100)
    reduction = whole(_("The k of Rk at which to compare the learners"), 55)
    sweep = SeveralField(
        forms.IntegerField(min_value=1), "1, 5, 20, 55, 100, 200, 400, 600, 1000, 2000", label=_("Values of k to sweep")
    )
    swept_verbetes = whole(_("Verbetes in the sweep"), 3, 0, 1000)
    limit = whole(_("At most this many decisions, drawn at random"), "")


class TransformerForm(forms.Form):
    encoder = forms.CharField(
        label=_("Encoder"),
        required=False,
        max_length=500,
        help_text=ENCODER_HELP,
        widget=forms.TextInput({"placeholder": DEFAULT_ENCODER}),
    )
    learning_rate = forms.FloatField(
        label=_("Learning rate"),
        required=False,
        min_value=1e-8,
        max_value=1,
        widget=forms.NumberInput({"placeholder": "1e-4"}),
    )
    length = whole(_("Length, in tokens"), 131, 8, 8192)
    epochs = whole(_("Epochs"), 10, most=1000)


FORMS: dict[str, type[forms.Form]] = {"verbert": VerbertForm, "svm-study": StudyForm}
