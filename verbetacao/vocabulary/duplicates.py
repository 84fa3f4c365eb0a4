"""The queue of probable duplicates."""

from functools import lru_cache

from django.utils.translation import gettext_lazy as _

from ontology.thesaurus import duplicates
from ontology.thesaurus.duplicates import Duplicate, Reason
from verbetacao.corpus.verbetes.models import Verbete
from verbetacao.corpus.verbetes.vocabulary import Vocabulary, current_vocabulary
from verbetacao.vocabulary.models import Dismissal

REASONS = {
    Reason.PLURAL: _("Singular and plural"),
    Reason.SPELLING: _("Spelling"),
    Reason.ABBREVIATION: _("Abbreviation"),
    Reason.LINKS: _("Only prepositions or articles differ"),
    Reason.ORDER: _("Word order"),
}


@lru_cache(maxsize=1)
def _found(vocabulary: Vocabulary) -> list[Duplicate]:
    return duplicates.find(vocabulary.offered, dict(Verbete.objects.values_list("pk", "uses")))


def pending() -> list[Duplicate]:
    dismissed = {frozenset(pair) for pair in Dismissal.objects.values_list("first", "second")}
    return [pair for pair in _found(current_vocabulary()) if frozenset((pair.rarer, pair.commoner)) not in dismissed]


def reconsider(one: int, other: int) -> None:
    Dismissal.objects.filter(first_id=min(one, other), second_id=max(one, other)).delete()


def dismiss(one: int, other: int) -> None:
    Dismissal.objects.get_or_create(first_id=min(one, other), second_id=max(one, other))
