"""Everything that the editor's screen shows about one decision, as JSON."""

from collections.abc import Iterable, Sequence
from typing import Any

from django.utils.formats import date_format
from django.utils.translation import gettext as _

from classifier.records import Verdicts
from ontology.header import write
from verbetacao.corpus import vocabulary
from verbetacao.corpus.models import Acordao, Entry
from verbetacao.corpus.vocabulary import Vocabulary
from verbetacao.learning import serving
from verbetacao.learning.evidence import grounds
from verbetacao.learning.examples import document_of
from verbetacao.learning.serving import Engine

SHOWN = 14
EXCERPT = 260
Json = dict[str, Any]


def entries(header: Iterable[Entry], terms: Vocabulary) -> list[Json]:
    return [
        {"id": entry.verbete, "label": terms.label(entry.verbete), "qualifies": entry.qualifies, "typed": entry.typed}
        for entry in header
    ]


def _suggestions(engine: Engine, acordao: Acordao, ranked: Sequence[tuple[int, float | None]]) -> Json:
    terms, start = engine.terms, acordao.body_start
    evidence = grounds(engine, document_of(acordao), [verbete for verbete, _p in ranked], besides=acordao.pk)
    similar = {each.pk: each for found in evidence.values() for each in found.similar}
    return {
        "suggestions": [
            {
                "id": verbete,
                "label": terms.label(verbete),
                "note": terms.terms[verbete].note,
                "probability": probability,
                "passages": [(first + start, last + start) for first, last in evidence[verbete].passages],
                "similar": [each.pk for each in evidence[verbete].similar],
            }
            for verbete, probability in ranked
        ],
        "similar": {
            pk: {
                "title": str(each),
                "url": f"/acordaos/{each.uuid}/",
                "header": write(terms.groups(each.header)),
                "excerpt": each.body if len(each.body) <= EXCERPT else each.body[:EXCERPT].rpartition(" ")[0] + " …",
            }
            for pk, each in similar.items()
        },
    }


def card(acordao: Acordao, held_by: str = "") -> Json:
    """The decision may be an unsaved one, made from pasted text."""
    found: Json = {
        "uuid": acordao.uuid if acordao.pk else None,
        "version": acordao.version,
        "title": str(acordao) if acordao.pk else _("Pasted ementa"),
        "details": {
            "orgao": acordao.orgao,
            "relator": acordao.relator,
            "data": date_format(acordao.data) if acordao.data else "",
            "link": acordao.link,
        },
        "secret": acordao.secret,
        "approved": bool(acordao.provenance),
        "ementa": acordao.ementa,
        "held_by": held_by,
        "flags": [
            {"author": str(flag.author), "comment": flag.comment}
            for flag in (acordao.flags.filter(closed_at=None).select_related("author") if acordao.pk else ())
        ],
        "rejected": acordao.rejected_ids,
    }
    try:
        engine = serving.engine()
    except serving.NoModelError:
        notice = _("There is no trained model yet, so nothing is suggested. You can still write the header.")
        written = entries(acordao.entries, vocabulary.current())
        return found | {
            "model": None,
            "notice": notice,
            "header": written,
            "proposed": [],
            "suggestions": [],
            "similar": {},
        }

    if acordao.provenance:
        others = engine.rerank(document_of(acordao), Verdicts(acordao.verbete_ids, acordao.rejected_ids)).ranked
        ranked = [*((verbete, None) for verbete in acordao.verbete_ids), *others[: SHOWN // 2]]
        header, proposed = acordao.entries, []
    else:
        proposal = engine.propose([document_of(acordao)])[0]
        header, proposed = proposal.header, list(proposal.proposed)
        ranked = [pair for place, pair in enumerate(proposal.ranked) if place < SHOWN or pair[0] in proposed]
    notice = (
        _("The model still knows little. It improves as headers are approved and it is retrained.")
        if engine.version.knows_little
        else ""
    )
    found |= {
        "model": engine.version.pk,
        "notice": notice,
        "header": entries(header, engine.terms),
        "proposed": proposed,
    }
    return found | _suggestions(engine, acordao, ranked)


def reranked(acordao: Acordao, verdicts: Verdicts) -> Json:
    try:
        engine = serving.engine()
    except serving.NoModelError:
        return {"suggestions": [], "similar": {}}
    ranked = engine.rerank(document_of(acordao), verdicts).ranked[:SHOWN]
    return _suggestions(engine, acordao, [*ranked, *((verbete, None) for verbete in verdicts.accepted)])
