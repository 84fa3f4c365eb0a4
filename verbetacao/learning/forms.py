from django import forms
from django.utils.dates import WEEKDAYS
from django.utils.translation import gettext_lazy as _


class ScheduleForm(forms.Form):
    enabled = forms.BooleanField(label=_("Retrain automatically"), required=False)
    at = forms.TimeField(label=_("Time"), widget=forms.TimeInput({"type": "time"}, "%H:%M"))
    weekdays = forms.TypedMultipleChoiceField(
        label=_("Days"),
        coerce=int,
        choices=[((day + 1) % 7, name) for day, name in WEEKDAYS.items()],
        widget=forms.CheckboxSelectMultiple,
    )
    min_changes = forms.IntegerField(
        label=_("Retrain once this many decisions have changed"), min_value=1, max_value=10**6
    )
