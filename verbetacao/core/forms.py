"""Forms whose values go to a function, from a page or from a command."""

from typing import Any

from django import forms

from verbetacao.errors import UserError


def valid(form: forms.Form) -> dict[str, Any]:
    """The form's values, for forms that are not shown again with their errors."""
    if not form.is_valid():
        name, errors = next(iter(form.errors.items()))
        raise UserError(f"{form[name].label}: {errors[0]}" if name in form.fields else str(errors[0]))
    return form.cleaned_data


def given(form: forms.Form) -> dict[str, Any]:
    """Only the values that were filled in, so that the rest keep their defaults."""
    return {name: value for name, value in valid(form).items() if value not in (None, "", [])}
