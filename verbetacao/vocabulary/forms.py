from django import forms
from django.utils.translation import gettext_lazy as _

from verbetacao.core.forms import LinesField


class VerbeteEditForm(forms.Form):
    action = forms.ChoiceField(
        choices=[
            (each, each) for each in ("rename", "describe", "merge", "split", "part", "retire", "reinstate", "confirm")
        ]
    )
    label = forms.CharField(label=_("Name"), required=False, max_length=2000)
    lines = LinesField()
    note = forms.CharField(required=False, max_length=5000)
