from collections.abc import Iterable

from django import forms
from django.utils.translation import gettext_lazy as _

from ontology.hierarchy.parameters import Method, Variant
from verbetacao.core.forms import LinesField, valid_values
from verbetacao.hierarchy.reshaping import Action, TreeEdit

LIST_ROWS = 14  # the height of a word list's box
AUTOMATIC = ("", _("Automatic"))
METHODS = {
    Method.WARD.value: _("Ward (the standard)"),
    Method.SPHERICAL.value: _("K-means on directions"),
    Method.PAPER.value: _("K-means, as in the paper"),
}


class BuildForm(forms.Form):
    """Whatever is left empty follows from the variant and the archive's size."""

    variant = forms.ChoiceField(
        label=_("Variant"),
        required=False,
        choices=[
            (Variant.STANDARD.value, _("Standard")),
            (Variant.DATASET_1.value, _("The paper's dataset 1: “Outros” kept")),
            (Variant.DATASET_2.value, _("The paper's dataset 2: frequent roots only")),
        ],
    )
    categories = forms.IntegerField(label=_("Number of categories"), required=False, min_value=2, max_value=200)
    method = forms.ChoiceField(label=_("Method"), required=False, choices=[AUTOMATIC, *METHODS.items()])
    min_occurrences = forms.IntegerField(label=_("Least decisions for a concept"), required=False, min_value=1)
    grouping_threshold = forms.IntegerField(
        label=_("Least decisions for a root to be clustered"), required=False, min_value=1
    )
    keep_others = forms.NullBooleanField(
        required=False,
        label=_("Keep the rarer roots as “Outros”"),
        widget=forms.Select(choices=[AUTOMATIC, ("true", _("yes")), ("false", _("no"))]),
    )
    parent_share = forms.FloatField(
        label=_("Share of a concept's decisions that its parent must be in"), required=False, min_value=0, max_value=1
    )
    parent_lift = forms.FloatField(
        label=_("Times likelier a parent must be with its child than at large"), required=False, min_value=0
    )
    dimensions = forms.IntegerField(label=_("Dimensions"), required=False, min_value=2, max_value=500)
    restarts = forms.IntegerField(label=_("K-means restarts"), required=False, min_value=1, max_value=1000)
    seed = forms.IntegerField(label=_("Seed"), required=False, min_value=0, max_value=2**31)


class ListsForm(forms.Form):
    stop_words = LinesField(
        LIST_ROWS, label=_("Stop words"), help_text=_("Words and place names that never become a concept. One a line.")
    )
    expressions = LinesField(
        LIST_ROWS, label=_("Whole expressions"), help_text=_("Each line is one concept, such as coisa julgada.")
    )
    apart = LinesField(
        LIST_ROWS,
        label=_("Words kept apart"),
        help_text=_("Words that must not share a stem with others, such as casamento and caso. One a line."),
    )
    together = LinesField(
        LIST_ROWS,
        label=_("Words kept together"),
        help_text=_("The words of each line are one concept, such as herança herdeiro."),
    )


class TreeEditForm(forms.Form):
    """See `TreeEdit`."""

    seen = forms.IntegerField()  # the id of the version that was on the admin's screen
    action = forms.ChoiceField(choices=[(action.value, action.value) for action in Action])
    name = forms.CharField(label=_("Name"), required=False, max_length=200)
    category = forms.IntegerField(required=False)
    target = forms.IntegerField(required=False)
    concept = forms.CharField(required=False)
    parent = forms.CharField(required=False)

    def edit(self, leaving: Iterable[str]) -> TreeEdit:
        """Raises a UserError if the form is not valid."""
        values = valid_values(self)
        return TreeEdit(
            Action(values["action"]),
            name=values["name"],
            category_id=values["category"],
            target_id=values["target"],
            concept=values["concept"],
            parent=values["parent"],
            leaving=tuple(leaving),
        )
