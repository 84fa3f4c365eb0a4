from dataclasses import dataclass

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext_lazy as _

from verbetacao.core.forms import LinesField, valid_values

ACTIONS = ("rename", "describe", "merge", "split", "part", "retire", "reinstate", "confirm")


@dataclass(frozen=True)
class AskedEdit:
    """One edit to a verbete. Which fields matter depends on `action`."""

    action: str
    label: str  # a new name, or that of the verbete to merge into
    lines: list[str]  # synonyms, or a split's parts
    note: str
    leaving: list[str]  # the spellings to part from it


class VerbeteEditForm(forms.Form):
    action = forms.ChoiceField(choices=[(action, action) for action in ACTIONS])
    label = forms.CharField(label=_("Name"), required=False, max_length=2000)
    lines = LinesField()
    note = forms.CharField(required=False, max_length=5000)


def asked_edit(posted: QueryDict) -> AskedEdit:
    return AskedEdit(**valid_values(VerbeteEditForm(posted)), leaving=posted.getlist("leaving"))
