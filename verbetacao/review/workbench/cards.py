"""The card that the editor's screen shows for one decision, and what the model adds to it."""

from dataclasses import dataclass, field

from django.utils.formats import date_format
from django.utils.translation import gettext as _

from classifier.records import Verdicts
from ontology.text.paragraphs import paragraphed
from verbetacao.corpus.header import Header
from verbetacao.corpus.models import Acordao
from verbetacao.learning.models import Doubt
from verbetacao.learning.suggesting import serving, stored
from verbetacao.learning.suggesting.engine import Engine
from verbetacao.learning.training.doubts import LIKELY_RIVAL
from verbetacao.learning.training.examples import document_of
from verbetacao.review import pasting
from verbetacao.review.workbench.answers import Card, Comment, Details, NamedCategory, Suggestions, Twin
from verbetacao.review.workbench.presenting import Listed, Presenter

SHOWN = 14  # suggestions
SHOWN_BESIDE_APPROVED = 7


@dataclass
class _Advice:
    """What the model has to say of a decision."""

    header: Header  # to start from
    proposed: list[int] = field(default_factory=list)
    suggestions: Suggestions = field(default_factory=Suggestions)
    notice: str = ""


def card(acordao: Acordao, held_by: str = "") -> Card:
    """The decision may be an unsaved one, made from pasted text."""
    engine = _engine_if_any()
    presenter = Presenter.of(engine) if engine else Presenter.current()
    categories = presenter.categories
    advice = _advice(engine, presenter, acordao)
    is_pasted = acordao.pk is None
    day = date_format(acordao.data, "SHORT_DATE_FORMAT") if acordao.data else ""
    return Card(
        **vars(advice.suggestions),
        uuid=None if is_pasted else acordao.uuid,
        version=acordao.version,
        title=_("Pasted ementa") if is_pasted else str(acordao),
        details=Details(acordao.orgao, acordao.relator, day, acordao.link),
        # Pasted text comes back with the approval, to be saved as it was.
        ementa=acordao.ementa if is_pasted else paragraphed(acordao.ementa),
        secret=acordao.secret,
        hidden=acordao.withdrawn or acordao.held,
        approved=acordao.approved,
        twin=_twin(acordao) if is_pasted else None,
        held_by=held_by,
        flags=[] if is_pasted else _comments(acordao),
        header=presenter.header(advice.header),
        proposed=advice.proposed,
        # One that was sent back to review keeps its verdicts, and the model may propose against them.
        rejected=[verbete_id for verbete_id in acordao.rejected_ids if verbete_id not in advice.proposed],
        all_categories=[NamedCategory(category_id, name) for category_id, name in categories.alphabetical()],
        verdicts=categories.current_verdicts(acordao.category_verdicts),
        model=engine.version.pk if engine else None,
        notice=advice.notice,
    )


def reranked(acordao: Acordao, verdicts: Verdicts) -> Suggestions:
    """Given what the editor has accepted and rejected so far."""
    engine = _engine_if_any()
    if not engine:
        return Suggestions()
    proposal = engine.propose_after_verdicts(document_of(acordao), verdicts)
    listed = [*proposal.ranked[:SHOWN], *((verbete_id, None) for verbete_id in verdicts.accepted)]
    return Presenter.of(engine).suggestions(engine, acordao, listed, proposal)


def _engine_if_any() -> Engine | None:
    try:
        return serving.engine()
    except serving.NoModelError:
        return None


def _twin(pasted: Acordao) -> Twin | None:
    twin = pasting.twin_of(pasted)
    return Twin(str(twin), twin.get_absolute_url(), twin.hidden) if twin else None


def _comments(acordao: Acordao) -> list[Comment]:
    open_flags = acordao.flags.filter(closed_at=None).select_related("author")
    return [Comment(str(flag.author), flag.comment) for flag in open_flags]


def _advice(engine: Engine | None, presenter: Presenter, acordao: Acordao) -> _Advice:
    if not engine:
        notice = _("There is no trained model yet, so nothing is suggested. You can still write the header.")
        return _Advice(acordao.header, notice=notice)
    advice = _second_look(engine, presenter, acordao) if acordao.approved else _first_look(engine, presenter, acordao)
    if engine.version.knows_little:
        advice.notice = _("The model still knows little. It improves as headers are approved and it is retrained.")
    return advice


def _first_look(engine: Engine, presenter: Presenter, acordao: Acordao) -> _Advice:
    proposal = stored.made_with_transformer(engine, acordao)
    if not proposal:
        [proposal] = engine.propose([document_of(acordao)])
    proposed = proposal.header.verbete_ids
    listed = [
        (verbete_id, probability)
        for place, (verbete_id, probability) in enumerate(proposal.ranked)
        if place < SHOWN or verbete_id in proposed
    ]
    return _Advice(proposal.header, proposed, presenter.suggestions(engine, acordao, listed, proposal))


def _second_look(engine: Engine, presenter: Presenter, acordao: Acordao) -> _Advice:
    """For an approved decision: its own verbetes, and then the likeliest of the others."""
    own_ids = acordao.verbete_ids
    proposal = engine.propose_after_verdicts(document_of(acordao), Verdicts(own_ids, acordao.rejected_ids))
    advice = _Advice(acordao.header)
    listed: Listed
    if doubt := Doubt.objects.filter(acordao=acordao).first():
        # The model in service has learned this very header, so it is the one that had not that is worth hearing.
        chances = dict(engine.vocabulary.current_ranking(doubt.ranked))
        other_ids = [verbete_id for verbete_id in chances if verbete_id not in own_ids][:SHOWN_BESIDE_APPROVED]
        listed = [(verbete_id, chances.get(verbete_id, 0)) for verbete_id in own_ids + other_ids]
        if other_ids and chances[other_ids[0]] >= LIKELY_RIVAL:
            label = engine.vocabulary.label(other_ids[0])
            advice.notice = _("Without having seen this header, the model would have put “%s” in it.") % label
    else:
        listed = [*((verbete_id, None) for verbete_id in own_ids), *proposal.ranked[:SHOWN_BESIDE_APPROVED]]
    advice.suggestions = presenter.suggestions(engine, acordao, listed, proposal)
    return advice
