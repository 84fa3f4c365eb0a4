"""A pasted ementa becomes a decision, unless the site has it already."""

from typing import Any

from ontology.text.folding import words
from ontology.text.resemblance import Resemblance
from verbetacao.accounts.models import User
from verbetacao.corpus.matching import lookup
from verbetacao.corpus.matching.marks import Comparison, Marks
from verbetacao.corpus.models import Acordao, Action, Source
from verbetacao.corpus.secrecy.models import Hold, HoldReason
from verbetacao.corpus.writes import Edit, save
from verbetacao.imports import identity


def twin_of(pasted: Acordao) -> Acordao | None:
    return identity.twin_of(Marks.of(vars(pasted)))


def store(pasted: Acordao, values: dict[str, Any], details: dict[str, Any], user: User) -> Acordao:
    """Call inside `writing()`. Returns the twin if the paste adds nothing to it. Any other copy is held."""
    twin = twin_of(pasted)
    if twin and _adds_nothing(pasted, values, twin):
        return twin
    save([Edit(pasted, values | ({"held": True} if twin else {}), details)], Action.CREATE, user)
    given = {name: getattr(pasted, name) for name in ("tribunal", "processo", "data")}
    content = identity.fingerprint(given, words(pasted.ementa)).content
    Source.objects.create(acordao=pasted, row={}, digests={}, fingerprint=content)
    # People paste an ementa with more around it, so every run of its words must lead a later seal to it.
    lookup.DECISIONS.add({pasted.pk: lookup.every_run(Marks.of(vars(pasted)))}, new=False)
    if twin:
        Hold.objects.create(acordao=pasted, twin=twin, reason=HoldReason.DUPLICATE)
    return pasted


def _adds_nothing(pasted: Acordao, values: dict[str, Any], twin: Acordao) -> bool:
    ours = Marks.of(vars(pasted))
    pair = Comparison(ours, Marks.of(vars(twin)))
    given_details = [(ours.courts, pair.court), (ours.numbers, pair.number), (ours.days, pair.day)]
    return (
        pair.text == Resemblance.EQUAL
        and all(agrees for given, agrees in given_details if given)
        and [entry[:2] for entry in values["header"]] == [entry[:2] for entry in twin.entries]
        and values.get("category_verdicts", {}) == twin.category_verdicts
    )
