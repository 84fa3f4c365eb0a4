from collections.abc import Mapping
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from verbetacao.imports.reading.columns import FIELDS
from verbetacao.imports.reading.dates import DateOrder
from verbetacao.imports.reading.options import Options

GUESS = ""
NONE = "-"


class ImportForm(forms.Form):
    """How to read a file. Each column's field offers the guess first."""

    date_order = forms.ChoiceField(
        label=_("Dates"),
        required=False,
        choices=[
            ("", _("As the file shows")),
            (DateOrder.DAY_FIRST.value, _("Day first")),
            (DateOrder.MONTH_FIRST.value, _("Month first")),
        ],
    )
    commas = forms.NullBooleanField(
        required=False,
        label=_("Commas separate verbetes"),
        widget=forms.Select(choices=[("", _("As the file shows")), ("true", _("yes")), ("false", _("no"))]),
    )
    default_tribunal = forms.CharField(label=_("Court, where a row names none"), required=False, max_length=200)

    header_in_ementa = forms.BooleanField(label=_("The header is the top of the ementa"), required=False)

    def __init__(self, data: Mapping[str, Any]) -> None:
        super().__init__(data)
        column_fields = {
            name: forms.CharField(label=label, required=False, strip=False) for name, label in FIELDS.items()
        }
        self.fields = column_fields | self.fields

    def offer(self, columns: list[str], guessed: Mapping[str, str]) -> None:
        for name in FIELDS:
            guess = _("Guessed: %s") % guessed[name] if name in guessed else _("Not found")
            choices = [(GUESS, guess), (NONE, _("None")), *((column, column) for column in columns)]
            self.fields[name].widget = forms.Select(choices=choices)

    def options(self) -> Options:
        values = self.cleaned_data
        chosen = {name: values[name] for name in FIELDS if values[name] != GUESS}
        return Options(
            columns={name: "" if column == NONE else column for name, column in chosen.items()},
            date_order=values["date_order"],
            commas=values["commas"],
            tribunal=values["default_tribunal"],
            header_in_ementa=values["header_in_ementa"],
        )
