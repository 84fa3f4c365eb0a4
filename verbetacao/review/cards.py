"""Everything that the editor's screen shows about one decision, as JSON."""

from collections.abc import Iterable, Sequence
from typing import Any

from django.utils.formats import date_format
from django.utils.translation import gettext as _

from classifier.records import Verdicts
from ontology.headers.grammar import write
from ontology.text.paragraphs import paragraphed
from verbetacao.corpus.models import Acordao, Entry, tidy
from verbetacao.corpus.vocabulary import Vocabulary, current_vocabulary
from verbetacao.hierarchy import placement
from verbetacao.hierarchy.placement import Placement
from verbetacao.learning.models import Doubt, Suggestion
from verbetacao.learning.suggesting import serving
from verbetacao.learning.suggesting.evidence import grounds
from verbetacao.learning.suggesting.serving import Engine, Proposal
from verbetacao.learning.training.doubts import RIVAL
from verbetacao.learning.training.examples import document_of
from verbetacao.review import pasting

SHOWN = 14
WORTH_SHOWING = 0.25
EXCERPT = 260
Json = dict[str, Any]


def led_to(label: str, hierarchy: Placement | None) -> list[int]:
    """Every verbete comes to the screen with its categories, so that those shown never wait for the server."""
    return sorted(hierarchy.of_label(label)) if hierarchy else []


def entries(header: Iterable[Entry], vocabulary: Vocabulary, hierarchy: Placement | None) -> list[Json]:
    return [
        {
            "id": entry.verbete,
            "label": vocabulary.label(entry.verbete),
            "qualifies": entry.qualifies,
            "typed": entry.typed,
            "categories": led_to(vocabulary.label(entry.verbete), hierarchy),
        }
        for entry in header
    ]


def _suggestions(engine: Engine, acordao: Acordao, ranked: Sequence[tuple[int, float | None]]) -> Json:
    vocabulary = engine.vocabulary
    start = acordao.body_start
    hierarchy = engine.categoriser.hierarchy if engine.categoriser else None
    evidence = grounds(engine, document_of(acordao), [verbete for verbete, _p in ranked], besides=acordao.pk)
    similar = {each.pk: each for found in evidence.values() for each in found.similar}
    return {
        "suggestions": [
            {
                "id": verbete,
                "label": vocabulary.label(verbete),
                "note": vocabulary.verbetes[verbete].note,
                "probability": probability,
                "categories": led_to(vocabulary.label(verbete), hierarchy),
                "passages": [(first + start, last + start) for first, last in evidence[verbete].passages],
                "similar": [each.pk for each in evidence[verbete].similar],
            }
            for verbete, probability in ranked
        ],
        "similar": {
            pk: {
                "title": str(each),
                "url": f"/acordaos/{each.uuid}/",
                "header": write(vocabulary.groups(each.header)),
                "excerpt": each.body if len(each.body) <= EXCERPT else each.body[:EXCERPT].rpartition(" ")[0] + " …",
            }
            for pk, each in similar.items()
        },
    }


def _likely_categories(proposal: Proposal) -> Json:
    """Every category's chance. The likely ones are listed, but only a verbete or the editor ticks one."""
    return {
        "category_chances": dict(proposal.categories),
        "likely_categories": [category for category, chance in proposal.categories if chance >= WORTH_SHOWING],
    }


def _refined(engine: Engine, acordao: Acordao) -> Proposal | None:
    """What the transformer has made of it, if that is up to date. Otherwise asking the CPU part is quicker and fresher."""
    if not engine.version.transformer_folder or not acordao.pk:
        return None
    stored = Suggestion.objects.filter(
        acordao=acordao, acordao_version=acordao.version, model=engine.version, deep=True
    ).first()
    known = engine.categoriser.hierarchy.tree.categories.keys() if engine.categoriser else set()
    if (
        not stored
        or dict(stored.categories).keys() != known
        or not dict(stored.ranked).keys() <= engine.vocabulary.offered.keys()
    ):
        return None
    return Proposal(stored.ranked, [engine.vocabulary.entry(*place) for place in stored.header], stored.categories)


def _second_look(engine: Engine, acordao: Acordao, proposal: Proposal) -> tuple[list[tuple[int, float | None]], str]:
    """What to list for an approved decision, and what to say of it."""
    own = acordao.verbete_ids
    vocabulary = engine.vocabulary
    doubt = Doubt.objects.filter(acordao=acordao).first()
    if not doubt:
        return [*((verbete, None) for verbete in own), *proposal.ranked[: SHOWN // 2]], ""
    # The model in service has learned this very header, so it is the one that had not that is worth hearing.
    blind = {
        now: chance
        for verbete, chance in doubt.ranked
        for now in vocabulary.resolve(verbete)
        if now in vocabulary.offered
    }
    others = [pair for pair in blind.items() if pair[0] not in own][: SHOWN // 2]
    notice = ""
    if others and others[0][1] >= RIVAL:
        notice = _("Without having seen this header, the model would have put “%s” in it.") % vocabulary.label(
            others[0][0]
        )
    return [*((verbete, blind.get(verbete, 0)) for verbete in own), *others], notice


def card(acordao: Acordao, held_by: str = "") -> Json:
    """The decision may be an unsaved one, made from pasted text."""
    hierarchy = placement.serving()
    twin = None if acordao.pk else pasting.twin_of(acordao)
    found: Json = {
        "uuid": acordao.uuid if acordao.pk else None,
        "version": acordao.version,
        "title": str(acordao) if acordao.pk else _("Pasted ementa"),
        "details": {
            "orgao": acordao.orgao,
            "relator": acordao.relator,
            "data": date_format(acordao.data, "SHORT_DATE_FORMAT") if acordao.data else "",
            "link": acordao.link,
        },
        "secret": acordao.secret,
        "hidden": acordao.withdrawn or acordao.held,
        "twin": twin and {"title": str(twin), "url": twin.get_absolute_url(), "hidden": twin.hidden},
        "approved": bool(acordao.provenance),
        # Pasted text comes back with the approval, to be saved as it was.
        "ementa": paragraphed(acordao.ementa) if acordao.pk else acordao.ementa,
        "held_by": held_by,
        "flags": [
            {"author": str(flag.author), "comment": flag.comment}
            for flag in (acordao.flags.filter(closed_at=None).select_related("author") if acordao.pk else ())
        ],
        "rejected": acordao.rejected_ids,
        "all_categories": [{"id": number, "name": name} for number, name in hierarchy.tree.by_name()]
        if hierarchy
        else [],
        "verdicts": hierarchy.verdicts(acordao.category_verdicts) if hierarchy else {},
    }
    try:
        engine = serving.engine()
    except serving.NoModelError:
        notice = _("There is no trained model yet, so nothing is suggested. You can still write the header.")
        written = entries(tidy(acordao.entries), current_vocabulary(), hierarchy)
        return found | {
            "model": None,
            "notice": notice,
            "header": written,
            "proposed": [],
            "suggestions": [],
            "similar": {},
        }

    notice = ""
    if acordao.provenance:
        proposal = engine.rerank(document_of(acordao), Verdicts(acordao.verbete_ids, acordao.rejected_ids))
        ranked, notice = _second_look(engine, acordao, proposal)
        header = tidy(acordao.entries)
        proposed = []
    else:
        proposal = _refined(engine, acordao) or engine.propose([document_of(acordao)])[0]
        header = proposal.header
        proposed = list(proposal.proposed)
        ranked = [pair for place, pair in enumerate(proposal.ranked) if place < SHOWN or pair[0] in proposed]
    if engine.version.knows_little:
        notice = _("The model still knows little. It improves as headers are approved and it is retrained.")
    found |= {
        "model": engine.version.pk,
        "notice": notice,
        "header": entries(header, engine.vocabulary, hierarchy),
        "proposed": proposed,
        # One that was sent back to review keeps its verdicts, and the model may propose against them.
        "rejected": [verbete for verbete in acordao.rejected_ids if verbete not in proposed],
    }
    return found | _suggestions(engine, acordao, ranked) | _likely_categories(proposal)


def reranked(acordao: Acordao, verdicts: Verdicts) -> Json:
    try:
        engine = serving.engine()
    except serving.NoModelError:
        return {"suggestions": [], "similar": {}}
    proposal = engine.rerank(document_of(acordao), verdicts)
    ranked = [*proposal.ranked[:SHOWN], *((verbete, None) for verbete in verdicts.accepted)]
    return _suggestions(engine, acordao, ranked) | _likely_categories(proposal)
