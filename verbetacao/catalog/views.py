"""The pages that search, show and correct decisions."""

from typing import NamedTuple
from uuid import UUID

from django.contrib import messages
from django.http import Http404, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.safestring import SafeString
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from ontology.headers.grammar import Style
from ontology.hierarchy.tree import Concept
from ontology.text.paragraphs import paragraphed
from verbetacao.accounts.access import SignedInRequest, for_admins, for_editors, for_readers
from verbetacao.accounts.models import User
from verbetacao.catalog import history
from verbetacao.catalog.downloads import download, export_counts, exportable
from verbetacao.catalog.formats import FORMATS
from verbetacao.catalog.forms import DetailsForm, PreferencesForm, SearchForm
from verbetacao.catalog.query import Query
from verbetacao.catalog.search import NEWEST_FIRST, Filters, courts, search, seen_by
from verbetacao.core.web import page_of, posted_data
from verbetacao.corpus import corrections
from verbetacao.corpus.fields import FIELD_NAMES, only
from verbetacao.corpus.models import Acordao, Preferences, Revision, Source
from verbetacao.corpus.secrecy.holds import open_holds
from verbetacao.corpus.verbetes.vocabulary import Vocabulary, current_vocabulary
from verbetacao.corpus.writes import log_changes, writing
from verbetacao.hierarchy import placement, withholding
from verbetacao.jobs.queueing import enqueue
from verbetacao.learning.jobs import SUGGEST, SuggestingArguments
from verbetacao.learning.models import Suggestion

COUNTED = 1000  # results, while a search's page is made
LONGEST_QUERY = 500
STEPS_A_PAGE = 50


class SearchResult(NamedTuple):
    acordao: Acordao
    header: SafeString
    excerpt: SafeString


@for_readers
def browse(request: SignedInRequest) -> HttpResponse:
    user = request.user
    form = SearchForm(request.GET, user)
    filters = form.filters()
    found = search(seen_by(user), filters)
    page = page_of(request, found.order_by(*NEWEST_FIRST))
    # Read after the decisions, so that it has every verbete that they have.
    vocabulary = current_vocabulary()
    form.fields["category"].widget.choices = [("", _("Any")), *filters.categories(vocabulary).alphabetical()]

    query = Query.parse(filters.q)
    style = Preferences.load().style
    results = []
    for acordao in page:
        header = vocabulary.header_text(acordao.header, style)
        results.append(SearchResult(acordao, query.marked(header), query.excerpt(acordao.body)))

    counts = export_counts(found, filters, most=COUNTED + 1)
    context = {
        "form": form,
        "page": page,
        "results": results,
        "counts": counts,
        "count": min(counts.found, COUNTED),
        "over": counts.found > COUNTED,
        "courts": courts(hidden_too=user.is_editor),
        "filtered": not filters.is_empty,
        "concept": _concept_searched(filters, user),
    }
    return render(request, "catalog/browse.html", context)


def _concept_searched(filters: Filters, user: User) -> Concept | None:
    version = filters.concept_tree() if filters.concept else None
    if not version:
        return None
    tree = version.tree if user.is_editor else withholding.public_tree(version.tree)
    return tree.concepts.get(filters.concept)


@for_readers
def exported(request: SignedInRequest) -> HttpResponse:
    """For a search with too many results to count while its page is made."""
    filters = SearchForm(request.GET, request.user).filters()
    found = search(seen_by(request.user), filters)
    return render(request, "catalog/exported.html", {"counts": export_counts(found, filters)})


@for_readers
def export(request: SignedInRequest, kind: str) -> HttpResponseBase:
    if kind not in FORMATS:
        raise Http404
    filters = SearchForm(request.GET, request.user).filters()
    found = search(Acordao.objects.filter(exportable(filters)), filters)
    return download(found, kind)


@for_readers
def show(request: SignedInRequest, uuid: UUID) -> HttpResponse:
    acordao = get_object_or_404(seen_by(request.user), uuid=uuid)
    vocabulary = current_vocabulary()
    categories = placement.serving_categories(vocabulary)
    style = Preferences.load().style
    query = Query.parse(request.GET.get("q", "")[:LONGEST_QUERY])
    context = {
        "acordao": acordao,
        "header": vocabulary.header_text(acordao.header, style),
        "verbetes": [vocabulary.verbetes[verbete_id] for verbete_id in acordao.verbete_ids],
        "categories": categories.names_of(categories.of_decision(acordao.verbete_ids, acordao.category_verdicts)),
        "paragraphs": [query.marked(line) for line in paragraphed(acordao.ementa).splitlines()],
    }
    if request.user.is_editor:
        context["holds"] = _reasons_held(acordao)
        context["source_cells"] = _source_cells(acordao)
        context["proposed"] = _proposed_header(acordao, vocabulary, style)
    return render(request, "catalog/acordao.html", context)


def _reasons_held(acordao: Acordao) -> list[str]:
    if not acordao.held:
        return []
    reasons = [str(hold) for hold in open_holds().filter(acordao=acordao)]
    return list(dict.fromkeys(reasons))


def _source_cells(acordao: Acordao) -> list[tuple[str, object]]:
    source = Source.objects.filter(acordao=acordao).first()
    row = source.row if source else {}
    return [(column, cell) for column, cell in row.items() if cell not in ("", None)]


def _proposed_header(acordao: Acordao, vocabulary: Vocabulary, style: Style) -> str:
    suggestion = None if acordao.approved else Suggestion.objects.filter(acordao=acordao).first()
    if not suggestion:
        return ""
    return vocabulary.header_text(vocabulary.current_header(suggestion.header), style)


@for_editors
def correct(request: SignedInRequest, uuid: UUID) -> HttpResponse:
    acordao = get_object_or_404(Acordao.objects, uuid=uuid)
    form = DetailsForm(posted_data(request), acordao)
    if not form.is_valid():
        return render(request, "catalog/correct.html", {"acordao": acordao, "form": form})
    version = form.cleaned_data["version"]
    try:
        corrections.correct(acordao.pk, version, only(form.cleaned_data, FIELD_NAMES), request.user)
    except corrections.StaleError as error:
        # What the editor typed comes back over the decision as it stands; saving again then goes through.
        acordao.refresh_from_db()
        missed = history.revisions_since(acordao, version)
        rebased = form.rebased(acordao, missed)
        context = {"acordao": acordao, "form": rebased, "stale": error, "steps": history.steps_of(missed)}
        return render(request, "catalog/correct.html", context, status=409)
    messages.success(request, _("Saved."))
    if others_held := open_holds().filter(seal__decision=acordao.uuid).count():
        note = _("Other decisions that resemble it, and are hidden until an administrator settles them: %d.")
        messages.info(request, note % others_held)
    return redirect(acordao)


@for_editors
def revisions(request: SignedInRequest, uuid: UUID) -> HttpResponse:
    acordao = get_object_or_404(Acordao.objects, uuid=uuid)
    page = page_of(request, acordao.revisions.select_related("user"), STEPS_A_PAGE)
    context = {"acordao": acordao, "page": page, "steps": history.steps_of(page)}
    return render(request, "catalog/history.html", context)


@for_editors
@require_POST
def restore(request: SignedInRequest, revision_id: int, version: int) -> HttpResponse:
    revision = get_object_or_404(Revision, pk=revision_id)
    corrections.restore_header(revision, version, request.user)
    messages.success(request, _("The header was restored."))
    return redirect("history", revision.acordao.uuid)


@for_editors
@require_POST
def reopen(request: SignedInRequest, uuid: UUID, version: int) -> HttpResponse:
    acordao = get_object_or_404(Acordao.objects, uuid=uuid)
    corrections.reopen(acordao.pk, version, request.user)
    enqueue(SUGGEST, SuggestingArguments(first=acordao.pk, last=acordao.pk), request.user)
    messages.success(request, _("It awaits review again. Its header can be restored from the history."))
    return redirect(acordao)


@for_admins
def preferences(request: SignedInRequest) -> HttpResponse:
    form = PreferencesForm(posted_data(request), Preferences.load())
    if form.is_valid():
        if form.has_changed():
            with writing():
                form.save()
                log_changes(Acordao.objects.all())
        messages.success(request, _("Saved."))
        return redirect("preferences")
    return render(request, "catalog/preferences.html", {"form": form})
