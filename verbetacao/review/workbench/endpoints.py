"""The calls by which the editor's screen opens, approves and leaves decisions. They take and give JSON."""

from django.core.exceptions import ValidationError
from django.http import HttpResponse, QueryDict
from django.shortcuts import get_object_or_404
from django.views.decorators.http import require_POST

from classifier.records import Verdicts
from ontology.text.cleaning import one_line
from verbetacao.accounts.access import SignedInRequest, for_editors
from verbetacao.accounts.models import Role, User
from verbetacao.catalog import history
from verbetacao.catalog.forms import SearchForm, checked_ementa
from verbetacao.catalog.search import Filters
from verbetacao.core.errors import UserError
from verbetacao.core.web import json_response
from verbetacao.corpus.corrections import StaleError
from verbetacao.corpus.models import Acordao
from verbetacao.corpus.verbetes.vocabulary import current_vocabulary
from verbetacao.imports.reading.values import process_number
from verbetacao.review import approving, leases
from verbetacao.review.models import Flag
from verbetacao.review.queues import QUEUES, Queue
from verbetacao.review.workbench import cards, requests
from verbetacao.review.workbench.answers import Card, EmptyQueue, MissedChange
from verbetacao.review.workbench.presenting import Presenter

MOST_MISSED = 10  # revisions
LONGEST_MISSED = 600  # characters of a new value


@for_editors
@require_POST
def move(request: SignedInRequest) -> HttpResponse:
    sent = requests.read(requests.Move, request)
    if sent.leaving:
        leases.release(sent.leaving, request.user)
    if not sent.uuid and sent.text is None:
        return json_response(_next_in_queue(sent.place, request.user))
    acordao = _decision(sent)
    held_by = leases.take_or_name_holder(acordao.pk, request.user) if acordao.pk else ""
    return json_response({"card": cards.card(acordao, held_by)})


@for_editors
@require_POST
def approve(request: SignedInRequest) -> HttpResponse:
    sent = requests.read(requests.Approve, request)
    try:
        acordao = approving.approve(_decision(sent), sent.submission, request.user)
    except StaleError as error:
        return _refusal_as_stale(error, _decision(sent), sent.submission.version)
    except approving.UnseenCategoriesError as error:
        return _refusal_with_new_categories(error, _decision(sent), sent.submission)
    following = _next_in_queue(sent.place, request.user) if sent.place else {}
    return json_response({"saved": acordao.uuid, **following})


@for_editors
@require_POST
def rerank(request: SignedInRequest) -> HttpResponse:
    sent = requests.read(requests.Rerank, request)
    known = current_vocabulary().verbetes
    accepted = [verbete_id for verbete_id in sent.accepted if verbete_id in known]
    rejected = [verbete_id for verbete_id in sent.rejected if verbete_id in known]
    return json_response(cards.reranked(_decision(sent), Verdicts(accepted, rejected)))


@for_editors
@require_POST
def hold(request: SignedInRequest) -> HttpResponse:
    """Renews the lease."""
    sent = requests.read(requests.Subject, request)
    acordao = get_object_or_404(Acordao.objects.only("pk"), uuid=sent.uuid)
    return json_response({"held_by": leases.take_or_name_holder(acordao.pk, request.user)})


@for_editors
@require_POST
def leave(request: SignedInRequest) -> HttpResponse:
    sent = requests.read(requests.Subject, request)
    if sent.uuid:
        leases.release(sent.uuid, request.user)
    return json_response({})


@for_editors
@require_POST
def flag(request: SignedInRequest) -> HttpResponse:
    sent = requests.read(requests.Flagged, request)
    acordao = get_object_or_404(Acordao.objects, uuid=sent.uuid)
    colleague = User.objects.filter(pk=sent.colleague or 0, role__gte=Role.EDITOR, is_active=True).first()
    Flag.objects.create(acordao=acordao, author=request.user, colleague=colleague, comment=sent.comment)
    return json_response({})


def _decision(subject: requests.Subject) -> Acordao:
    """As it is stored, or an unsaved one for pasted text."""
    if subject.uuid:
        return get_object_or_404(Acordao.objects, uuid=subject.uuid)
    try:
        ementa = checked_ementa(subject.text or "")
    except ValidationError as error:
        raise UserError(error.messages[0]) from error
    details = subject.details
    return Acordao(
        ementa=ementa,
        tribunal=one_line(details.tribunal),
        processo=process_number(details.processo),
        data=details.day,
    )


def _next_in_queue(place: requests.Place, user: User) -> dict[str, Card | EmptyQueue]:
    query = QueryDict(place.query)
    asked_queue = query.get("queue", "")
    name = asked_queue if asked_queue in QUEUES else "newest"
    has_filters = bool(query.keys() - {"queue"})
    filters = SearchForm(query, user).filters() if has_filters else Filters()
    queue = Queue(name, user, filters, place.since, place.skipped)
    if acordao := queue.lease_next():
        return {"card": cards.card(acordao)}
    return {"empty": queue.why_empty()}


def _refusal_as_stale(error: UserError, acordao: Acordao, version: int) -> HttpResponse:
    """With what has happened since the editor opened it, and the decision as it stands."""
    changes = []
    for step in history.steps_of(history.revisions_since(acordao, version)[:MOST_MISSED]):
        revision = step.revision
        who = f"{revision} ({revision.user})" if revision.user else str(revision)
        changes += [MissedChange(who, change.name, change.after[:LONGEST_MISSED]) for change in step.changes]
        if not step.changes:
            changes.append(MissedChange(who, "", ""))
    return json_response({"error": str(error), "changes": changes, "card": cards.card(acordao)}, 409)


def _refusal_with_new_categories(error: UserError, acordao: Acordao, submission: requests.Submission) -> HttpResponse:
    """With what each entry of the editor's header leads to today, and what has become of their verdicts."""
    presenter = Presenter.current()
    leads = []
    for entry in submission.header:
        if entry.id:
            leads.append(sorted(presenter.categories.of_verbetes(presenter.vocabulary.current_ids([entry.id]))))
        else:
            leads.append(presenter.new_label(one_line(entry.label)).categories)
    verdicts = approving.verdicts_in(submission, presenter.categories)
    return json_response({"error": str(error), "card": cards.card(acordao), "leads": leads, "verdicts": verdicts}, 409)
