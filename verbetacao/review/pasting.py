"""A pasted ementa becomes a decision, unless the site has it already."""

from ontology.text.folding import words
from ontology.text.resemblance import Resemblance
from verbetacao.accounts.models import User
from verbetacao.corpus.fields import DecisionFields
from verbetacao.corpus.history import StepDetails
from verbetacao.corpus.matching import lookup
from verbetacao.corpus.matching.marks import Comparison, Marks
from verbetacao.corpus.models import Acordao, Action, Source
from verbetacao.corpus.publishing import Publication
from verbetacao.corpus.secrecy.models import Hold, HoldReason
from verbetacao.corpus.writes import Edit, save
from verbetacao.imports.merging import identity


def twin_of(pasted: Acordao) -> Acordao | None:
    return identity.twin_of(Marks.of(pasted.as_fields()))


def store(pasted: Acordao, publication: Publication, details: StepDetails, user: User) -> Acordao:
    """Call inside `writing()`. Returns the twin if the paste adds nothing to it. Any other copy is held."""
    twin = twin_of(pasted)
    if twin and _adds_nothing(pasted, publication, twin):
        return twin
    fields = DecisionFields(held=True) if twin else DecisionFields()
    save([Edit(pasted, fields, publication, details)], Action.CREATE, user)
    fingerprint = identity.fingerprint(pasted.as_fields(), words(pasted.ementa))
    Source.objects.create(acordao=pasted, row={}, digests={}, fingerprint=fingerprint.content)
    # People paste an ementa with more around it, so every run of its words must lead a later seal to it.
    keys = lookup.every_run(Marks.of(pasted.as_fields()))
    lookup.DECISIONS.add({pasted.pk: keys}, new=False)
    if twin:
        Hold.objects.create(acordao=pasted, twin=twin, reason=HoldReason.DUPLICATE)
    return pasted


def _adds_nothing(pasted: Acordao, publication: Publication, twin: Acordao) -> bool:
    ours = Marks.of(pasted.as_fields())
    pair = Comparison(ours, Marks.of(twin.as_fields()))
    given_details = [(ours.courts, pair.court), (ours.numbers, pair.number), (ours.days, pair.day)]
    return (
        pair.text == Resemblance.EQUAL
        and all(agrees for given, agrees in given_details if given)
        and publication.header.reads_as(twin.header)
        and (publication.category_verdicts or {}) == twin.category_verdicts
    )
