"""Forms whose values go to a function, from a page or from a command, and the fields that several apps use."""

from typing import Any

from django import forms

from ontology.text.cleaning import one_line
from verbetacao.core.errors import UserError


def valid_values(form: forms.Form) -> dict[str, Any]:
    """The form's values. Its first error is raised as a UserError, so this suits forms that are not shown again."""
    if form.is_valid():
        return form.cleaned_data
    name, errors = next(iter(form.errors.items()))
    if name in form.fields:
        raise UserError(f"{form[name].label}: {errors[0]}")
    raise UserError(str(errors[0]))


def filled_in_values(form: forms.Form) -> dict[str, Any]:
    """Only the values that were filled in, so that the rest keep their defaults."""
    return {name: value for name, value in valid_values(form).items() if value not in (None, "", [])}


class LinesField(forms.CharField):
    """A list of texts, typed one to a line."""

    def __init__(self, rows: int = 4, **options: Any) -> None:
        super().__init__(required=False, max_length=200_000, widget=forms.Textarea({"rows": rows}), **options)

    def prepare_value(self, value: Any) -> Any:
        return value if isinstance(value, str | None) else "\n".join(value)

    def clean(self, value: Any) -> list[str]:
        lines = [one_line(line) for line in super().clean(value).splitlines()]
        return [line for line in lines if line]


def whole_number_field(label: Any, usual: object, least: int = 1, most: int = 10**7) -> forms.IntegerField:
    """An optional one. `usual` is shown in it while it is empty, and as the default in a command's help."""
    widget = forms.NumberInput({"placeholder": usual})
    return forms.IntegerField(label=label, required=False, min_value=least, max_value=most, widget=widget)
