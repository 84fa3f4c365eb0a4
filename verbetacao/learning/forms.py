from django import forms
from django.utils.dates import WEEKDAYS
from django.utils.translation import gettext_lazy as _

from classifier.encoder.recipe import DEFAULT_ENCODER, Recipe
from verbetacao.core.forms import whole_number_field

CRON_WEEKDAYS = [((day + 1) % 7, name) for day, name in WEEKDAYS.items()]  # cron starts at Sunday, Django at Monday


class ScheduleForm(forms.Form):
    enabled = forms.BooleanField(label=_("Retrain automatically"), required=False)
    at = forms.TimeField(label=_("Time"), widget=forms.TimeInput({"type": "time"}, "%H:%M"))
    weekdays = forms.TypedMultipleChoiceField(
        label=_("Days"),
        coerce=int,
        choices=CRON_WEEKDAYS,
        widget=forms.CheckboxSelectMultiple,
    )
    min_changes = forms.IntegerField(
        label=_("Retrain once this many decisions have changed"), min_value=1, max_value=10**6
    )


ENCODER_HELP = _("bertimbau-base, bertimbau-large, multilingual, a name on huggingface.co, or a folder on the worker.")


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
    length = whole_number_field(_("Length, in tokens"), Recipe.length, 8, 8192)
    epochs = whole_number_field(_("Epochs"), Recipe.epochs, most=1000)
