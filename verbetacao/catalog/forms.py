from collections.abc import Mapping, Sequence
from copy import copy
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from ontology.text.cleaning import clean, one_line
from verbetacao.accounts.models import User
from verbetacao.catalog.search import STATUSES, Filters
from verbetacao.core.forms import valid_values
from verbetacao.corpus.fields import as_json
from verbetacao.corpus.models import MAX_EMENTA, Acordao, Preferences, Revision
from verbetacao.corpus.verbetes.models import MAX_LABEL
from verbetacao.imports.reading.records import MAX_FIELD


class SearchForm(forms.Form):
    """Its fields are those of `Filters`."""

    q = forms.CharField(label=_("Search"), required=False, max_length=500)
    status = forms.ChoiceField(
        label=_("Status"),
        required=False,
        choices=[("", _("Any")), *((name, status.label) for name, status in STATUSES.items())],
    )
    verbete = forms.CharField(label=_("Verbete"), required=False, max_length=MAX_LABEL)
    category = forms.IntegerField(
        label=_("Category"), required=False, min_value=1, max_value=2**31 - 1, widget=forms.Select
    )
    concept = forms.CharField(required=False, max_length=200, widget=forms.HiddenInput)
    draft = forms.BooleanField(required=False, widget=forms.HiddenInput)
    tribunal = forms.CharField(
        label=_("Court"), required=False, max_length=MAX_FIELD, widget=forms.TextInput({"list": "courts"})
    )
    date_from = forms.DateField(label=_("From"), required=False, widget=forms.DateInput({"type": "date"}))
    date_to = forms.DateField(label=_("To"), required=False, widget=forms.DateInput({"type": "date"}))

    def __init__(self, data: Mapping[str, Any], user: User) -> None:
        super().__init__(data)
        if not user.is_admin:
            del self.fields["draft"]

    def filters(self) -> Filters:
        return Filters(**valid_values(self))


def checked_ementa(text: str) -> str:
    if len(text) > MAX_EMENTA:
        raise forms.ValidationError(_("The ementa is too long."))
    ementa = clean(text)
    if not any(map(str.isalnum, ementa)):
        raise forms.ValidationError(_("The ementa has no words."))
    return ementa


class DetailsForm(forms.ModelForm):  # type: ignore[type-arg]
    version = forms.IntegerField(widget=forms.HiddenInput)

    class Meta:
        model = Acordao
        fields = ("ementa", "tribunal", "orgao", "relator", "processo", "data", "url", "secret", "withdrawn")
        widgets = {"data": forms.DateInput({"type": "date"}, "%Y-%m-%d")}  # noqa: RUF012
        help_texts = {  # noqa: RUF012
            "secret": _(
                "It stays out of exports, the API and training, and readers cannot see it. "
                "Only an administrator can lift it."
            ),
            "withdrawn": _(
                "It is hidden as a secret one is, and also leaves the review queues. "
                "Only an administrator can reverse it."
            ),
        }

    def __init__(self, data: Mapping[str, Any] | None, acordao: Acordao) -> None:
        # Validation writes into the instance.
        super().__init__(data, instance=copy(acordao), initial={"version": acordao.version})
        for flag in acordao.seal_kinds:
            del self.fields[flag]  # this form only imposes a seal

    def rebased(self, acordao: Acordao, missed: Sequence[Revision]) -> "DetailsForm":
        """The decision as it is now, but for the fields that the editor changed. `missed` is newest first."""
        current = {name: as_json(getattr(acordao, name)) for name in self.Meta.fields}
        when_opened = dict(current)
        for revision in missed:
            when_opened |= revision.before
        typed = {name: as_json(self.cleaned_data[name]) for name in current if name in self.cleaned_data}
        changed = {name: value for name, value in typed.items() if value != when_opened[name]}
        return DetailsForm(current | changed | {"version": acordao.version}, acordao)

    def clean_ementa(self) -> str:
        return checked_ementa(self.cleaned_data["ementa"])

    def clean(self) -> dict[str, Any]:
        for name in ("tribunal", "orgao", "relator", "processo"):
            self.cleaned_data[name] = one_line(self.cleaned_data.get(name, ""))
            if len(self.cleaned_data[name]) > MAX_FIELD:
                self.add_error(name, _("This is too long."))
        return self.cleaned_data


class PreferencesForm(forms.ModelForm):  # type: ignore[type-arg]
    exported_columns = forms.CharField(
        label=_("Further columns to export"),
        help_text=_(
            "Columns of the imported files, one name a line. They become visible to everyone who has an API token."
        ),
        required=False,
        widget=forms.Textarea({"rows": 4}),
    )

    class Meta:
        model = Preferences
        fields = ("header_style", "exported_columns")

    def __init__(self, data: Any, instance: Preferences) -> None:
        super().__init__(data, instance=instance, initial={"exported_columns": "\n".join(instance.exported_columns)})

    def clean_exported_columns(self) -> list[str]:
        return list(dict.fromkeys(filter(None, map(str.strip, self.cleaned_data["exported_columns"].splitlines()))))
