"""The calls behind the editor's screen. They take and give JSON."""

from typing import Any

from django.core.exceptions import ValidationError
from django.http import HttpResponse, QueryDict
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from classifier.records import Verdicts
from ontology.headers import grammar
from ontology.text.cleaning import one_line
from verbetacao.accounts.access import SignedInRequest, for_editors
from verbetacao.accounts.models import Role, User
from verbetacao.catalog import history
from verbetacao.catalog.forms import checked_ementa
from verbetacao.catalog.search import SearchForm
from verbetacao.core.errors import UserError
from verbetacao.core.forms import valid
from verbetacao.core.web import json_response
from verbetacao.corpus import spellings
from verbetacao.corpus.corrections import StaleError
from verbetacao.corpus.models import MAX_HEADER, MAX_LABEL, Acordao
from verbetacao.corpus.vocabulary import Vocabulary, current_vocabulary
from verbetacao.hierarchy import placement
from verbetacao.hierarchy.placement import Placement
from verbetacao.imports.reading.values import process_number
from verbetacao.review import approving, cards, leases, requests
from verbetacao.review.models import Flag
from verbetacao.review.queues import QUEUES, Queue
from verbetacao.vocabulary import autocomplete


def _subject(sent: dict[str, Any]) -> Acordao:
    if sent.get("uuid"):
        return get_object_or_404(Acordao.objects, uuid=sent["uuid"])
    details = sent.get("details", {})
    try:
        return Acordao(
            ementa=checked_ementa(sent.get("text", "")),
            tribunal=one_line(details.get("tribunal", "")),
            processo=process_number(details.get("processo", "")),
            data=details.get("day"),
        )
    except ValidationError as error:
        raise UserError(error.messages[0]) from error


def _next(place: dict[str, Any], user: User) -> dict[str, Any]:
    query = QueryDict(place["query"])
    name = query["queue"] if query.get("queue") in QUEUES else "newest"
    filters = valid(SearchForm(query, user)) if query.keys() - {"queue"} else {}
    queue = Queue(str(name), user, filters, place["since"], place["skipped"])
    acordao = queue.next()
    return {"card": cards.card(acordao)} if acordao else {"empty": queue.why_empty()}


@for_editors
@require_POST
def move(request: SignedInRequest) -> HttpResponse:
    sent = requests.read(requests.Move, request)
    if sent.get("leaving"):
        leases.release(request.user, acordao__uuid=sent["leaving"])
    if not sent.get("uuid") and "text" not in sent:
        return json_response(_next(sent["place"], request.user))
    acordao = _subject(sent)
    return json_response({"card": cards.card(acordao, leases.holder(acordao.pk, request.user) if acordao.pk else "")})


@for_editors
@require_POST
def approve(request: SignedInRequest) -> HttpResponse:
    sent = requests.read(requests.Approve, request)
    acordao = _subject(sent)
    submission = approving.Submission(**sent["submission"])
    try:
        acordao = approving.approve(acordao, submission, request.user)
    except StaleError as error:
        return json_response({"error": str(error), **_missed(acordao, submission.version)}, 409)
    except approving.UnseenCategoriesError as error:
        return json_response({"error": str(error), **_categories_now(_subject(sent), submission)}, 409)
    return json_response({"saved": acordao.uuid} | (_next(sent["place"], request.user) if "place" in sent else {}))


def _categories_now(acordao: Acordao, submission: approving.Submission) -> dict[str, Any]:
    """What each entry of the editor's header leads to now, and what has become of their verdicts."""
    hierarchy = placement.serving()
    vocabulary = current_vocabulary()
    leads = [
        _categories_of(vocabulary.resolve(entry["id"]), vocabulary, hierarchy)
        if entry.get("id")
        else _categories_of_typed(entry["label"], vocabulary, hierarchy)
        for entry in submission.header
    ]
    verdicts = approving.verdicts_in(submission, hierarchy) if hierarchy else {}
    return {"card": cards.card(acordao), "leads": leads, "verdicts": verdicts}


def _categories_of(verbetes: list[int], vocabulary: Vocabulary, hierarchy: Placement | None) -> list[int]:
    return sorted({category for each in verbetes for category in cards.led_to(vocabulary.label(each), hierarchy)})


def _categories_of_typed(label: str, vocabulary: Vocabulary, hierarchy: Placement | None) -> list[int]:
    """A label that is offered as new may still be a spelling of a retired or hidden verbete."""
    known = [each for each in spellings.find([label]).get(label, []) if each in vocabulary.verbetes]
    return _categories_of(known, vocabulary, hierarchy) if known else cards.led_to(label, hierarchy)


def _missed(acordao: Acordao, version: int) -> dict[str, Any]:
    """What happened since the editor opened it, and the decision as it is now."""
    acordao = get_object_or_404(Acordao.objects, pk=acordao.pk)
    revisions = acordao.revisions.select_related("user")[: min(max(acordao.version - version, 1), 10)]
    vocabulary = current_vocabulary()
    changes = [
        {"who": f"{revision} ({revision.user})" if revision.user else str(revision), "field": name, "now": after[:600]}
        for revision in revisions
        for name, _before, after in history.step(revision, vocabulary).changes or [("", "", "")]
    ]
    return {"changes": changes, "card": cards.card(acordao)}


@for_editors
@require_POST
def rerank(request: SignedInRequest) -> HttpResponse:
    sent = requests.read(requests.Rerank, request)
    known = current_vocabulary().verbetes
    accepted, rejected = ([verbete for verbete in sent[name] if verbete in known] for name in ("accepted", "rejected"))
    return json_response(cards.reranked(_subject(sent), Verdicts(accepted, rejected)))


@for_editors
@require_POST
def hold(request: SignedInRequest) -> HttpResponse:
    """Renews the lease."""
    acordao = get_object_or_404(Acordao.objects.only("pk"), uuid=requests.read(requests.Subject, request).get("uuid"))
    return json_response({"held_by": leases.holder(acordao.pk, request.user)})


@for_editors
@require_POST
def leave(request: SignedInRequest) -> HttpResponse:
    leases.release(request.user, acordao__uuid=requests.read(requests.Subject, request).get("uuid"))
    return json_response({})


@for_editors
@require_POST
def flag(request: SignedInRequest) -> HttpResponse:
    sent = requests.read(requests.Flagged, request)
    colleague = User.objects.filter(pk=sent["colleague"], role__gte=Role.EDITOR, is_active=True).first()
    Flag.objects.create(acordao=_subject(sent), author=request.user, colleague=colleague, comment=sent["comment"])
    return json_response({})


@for_editors
def complete(request: SignedInRequest) -> HttpResponse:
    text = one_line(request.GET.get("q", "")[:MAX_LABEL])
    vocabulary = current_vocabulary()
    expected = [
        int(each) for each in request.GET.get("expected", "").split(",")[:50] if each.isdecimal() and len(each) < 10
    ]
    hierarchy = placement.serving()
    matches = [
        {
            "id": match.verbete,
            "label": term.label,
            "synonym": match.synonym,
            "uses": term.uses,
            "categories": cards.led_to(term.label, hierarchy),
        }
        for match in autocomplete.complete(text, vocabulary, expected)
        for term in [vocabulary.verbetes[match.verbete]]
    ]
    exists = any(
        vocabulary.verbetes[verbete].offered
        for verbete in spellings.find([text]).get(text, [])
        if verbete in vocabulary.verbetes
    )
    new = "" if exists or not any(map(str.isalnum, text)) else text
    new_categories = _categories_of_typed(new, vocabulary, hierarchy) if new else []
    return json_response({"matches": matches, "new": new, "new_categories": new_categories})


@for_editors
@require_POST
def parse(request: SignedInRequest) -> HttpResponse:
    """A header typed as text. Each label that is not a verbete yet comes with its near matches."""
    typed = grammar.flattened(grammar.parse(requests.read(requests.Subject, request).get("text", "")[: 10 * MAX_LABEL]))
    if len(typed) > MAX_HEADER or any(len(label) > MAX_LABEL for label, _qualifies in typed):
        raise UserError(_("This is too long for a header."))
    known = spellings.find(label for label, _qualifies in typed)
    vocabulary = current_vocabulary()
    hierarchy = placement.serving()
    header = []
    for label, qualifies in typed:
        if label in known:
            header += cards.entries(
                (vocabulary.entry(verbete, qualifies) for verbete in known[label]), vocabulary, hierarchy
            )
        else:
            near = (
                [vocabulary.label(match.verbete) for match in autocomplete.complete(label, vocabulary)[:3]]
                if len(typed) <= 30
                else []
            )
            categories = cards.led_to(label, hierarchy)
            header.append({"id": None, "label": label, "qualifies": qualifies, "near": near, "categories": categories})
    return json_response({"header": header})
