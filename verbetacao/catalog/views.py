from uuid import UUID

from django.contrib import messages
from django.http import Http404, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from ontology.header import write
from ontology.paragraphs import paragraphed
from verbetacao.accounts.access import SignedInRequest, for_admins, for_editors, for_readers
from verbetacao.catalog import history
from verbetacao.catalog.downloads import download
from verbetacao.catalog.export import FORMATS
from verbetacao.catalog.forms import DetailsForm, PreferencesForm
from verbetacao.catalog.search import NEWEST_FIRST, Query, SearchForm, courts, search, seen_by
from verbetacao.corpus import corrections, vocabulary
from verbetacao.corpus.models import PUBLISHED, Acordao, Preferences, Revision, Source
from verbetacao.corpus.writes import announce, writing
from verbetacao.curation import placement
from verbetacao.forms import valid
from verbetacao.jobs.queueing import enqueue
from verbetacao.learning.models import Suggestion
from verbetacao.web import page_of, posted

COUNTED = 1000


@for_readers
def browse(request: SignedInRequest) -> HttpResponse:
    form = SearchForm(request.GET)
    filters = valid(form)
    hierarchy = placement.working() if filters["draft"] else placement.serving()
    form.fields["category"].widget.choices = [("", _("Any")), *(hierarchy.tree.by_name() if hierarchy else ())]
    concept = hierarchy and hierarchy.tree.concepts.get(filters["concept"])
    found = search(seen_by(request.user), filters)
    page = page_of(request, found.order_by(*NEWEST_FIRST))
    query, terms, style = Query.parse(filters["q"]), vocabulary.current(), Preferences.load().style
    results = [(each, query.marked(write(terms.groups(each.header), style)), query.excerpt(each.body)) for each in page]
    count = found.values("pk")[: COUNTED + 1].count() if page.more or page.number > 1 else len(page)
    context = {
        "form": form,
        "page": page,
        "results": results,
        "count": min(count, COUNTED),
        "over": count > COUNTED,
        "courts": courts(),
    }
    return render(request, "catalog/browse.html", context | {"filtered": any(filters.values()), "concept": concept})


@for_readers
def export(request: SignedInRequest, kind: str) -> HttpResponseBase:
    if kind not in FORMATS:
        raise Http404
    filters = valid(SearchForm(request.GET))
    return download(
        search(Acordao.objects.all() if filters["status"] else Acordao.objects.filter(PUBLISHED), filters), kind
    )


@for_readers
def acordao(request: SignedInRequest, uuid: UUID) -> HttpResponse:
    found, terms = get_object_or_404(seen_by(request.user), uuid=uuid), vocabulary.current()
    style, query = Preferences.load().style, Query.parse(request.GET.get("q", "")[:500])
    context = {
        "acordao": found,
        "header": write(terms.groups(found.header), style),
        "verbetes": [terms.terms[verbete] for verbete in found.verbete_ids],
        "paragraphs": [query.marked(line) for line in paragraphed(found.ementa).splitlines()],
    }
    if hierarchy := placement.serving():
        context["categories"] = hierarchy.names(
            hierarchy.of_decision(found.verbete_ids, found.category_verdicts, terms)
        )
    if request.user.is_editor:
        source = Source.objects.filter(acordao=found).first()
        context["source_cells"] = [cell for cell in source.row.items() if cell[1] not in ("", None)] if source else []
        if stored := None if found.provenance else Suggestion.objects.filter(acordao=found).first():
            context["proposed"] = write(
                terms.groups(terms.follow(terms.entry(*place) for place in stored.header)), style
            )
    return render(request, "catalog/acordao.html", context)


@for_editors
def correct(request: SignedInRequest, uuid: UUID) -> HttpResponse:
    found = get_object_or_404(Acordao.objects, uuid=uuid)
    form = DetailsForm(posted(request), instance=Acordao.objects.get(pk=found.pk), initial={"version": found.version})
    if form.is_valid():
        values = dict(form.cleaned_data)
        try:
            corrections.correct(found.pk, values.pop("version"), values, request.user)
        except corrections.StaleError as error:
            # The form comes back as it was typed, with what changed beside it; saving again then goes through.
            missed = found.revisions.select_related("user")[: max(found.version - form.cleaned_data["version"], 1)]
            form = DetailsForm(request.POST.dict() | {"version": found.version}, instance=form.instance)
            terms = vocabulary.current()
            steps = [history.step(revision, terms) for revision in missed]
            return render(
                request,
                "catalog/correct.html",
                {"acordao": found, "form": form, "stale": error, "steps": steps},
                status=409,
            )
        messages.success(request, _("Saved."))
        return redirect(found)
    return render(request, "catalog/correct.html", {"acordao": found, "form": form})


@for_editors
def revisions(request: SignedInRequest, uuid: UUID) -> HttpResponse:
    found = get_object_or_404(Acordao.objects, uuid=uuid)
    page = page_of(request, found.revisions.select_related("user"), 50)
    terms = vocabulary.current()
    return render(
        request,
        "catalog/history.html",
        {"acordao": found, "page": page, "steps": [history.step(each, terms) for each in page]},
    )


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
    found = get_object_or_404(Acordao.objects, uuid=uuid)
    corrections.reopen(found.pk, version, request.user)
    enqueue("suggest", request.user, first=found.pk, last=found.pk)
    messages.success(request, _("It awaits review again. Its header can be restored from the history."))
    return redirect(found)


@for_admins
def preferences(request: SignedInRequest) -> HttpResponse:
    form = PreferencesForm(posted(request), Preferences.load())
    if form.is_valid():
        if form.has_changed():
            with writing():
                form.save()
                announce(Acordao.objects.all())
        messages.success(request, _("Saved."))
        return redirect("preferences")
    return render(request, "catalog/preferences.html", {"form": form})
