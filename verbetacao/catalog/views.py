from uuid import UUID

from django.contrib import messages
from django.http import Http404, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from ontology.headers.grammar import write
from ontology.text.paragraphs import paragraphed
from verbetacao.accounts.access import SignedInRequest, for_admins, for_editors, for_readers
from verbetacao.catalog import history
from verbetacao.catalog.downloads import download, export_counts, exportable
from verbetacao.catalog.export import FORMATS
from verbetacao.catalog.forms import DetailsForm, PreferencesForm
from verbetacao.catalog.search import NEWEST_FIRST, Query, SearchForm, courts, hierarchy_for, search, seen_by
from verbetacao.core.forms import valid
from verbetacao.core.web import page_of, posted
from verbetacao.corpus import corrections
from verbetacao.corpus.models import Acordao, Preferences, Revision, Source
from verbetacao.corpus.secrecy.holds import open_holds
from verbetacao.corpus.vocabulary import current_vocabulary
from verbetacao.corpus.writes import announce, writing
from verbetacao.hierarchy import placement, withholding
from verbetacao.jobs.queueing import enqueue
from verbetacao.learning.models import Suggestion

COUNTED = 1000


@for_readers
def browse(request: SignedInRequest) -> HttpResponse:
    user = request.user
    form = SearchForm(request.GET, user)
    filters = valid(form)
    hierarchy = hierarchy_for(filters)
    form.fields["category"].widget.choices = [("", _("Any")), *(hierarchy.tree.by_name() if hierarchy else ())]
    concept = None
    if hierarchy and filters["concept"]:
        tree = hierarchy.tree if user.is_editor else withholding.public_tree(hierarchy.tree)
        concept = tree.concepts.get(filters["concept"])
    found = search(seen_by(user), filters)
    page = page_of(request, found.order_by(*NEWEST_FIRST))
    query = Query.parse(filters["q"])
    vocabulary = current_vocabulary()
    style = Preferences.load().style
    results = [
        (each, query.marked(write(vocabulary.groups(each.header), style)), query.excerpt(each.body)) for each in page
    ]
    counts = export_counts(found, filters, most=COUNTED + 1)
    context = {
        "form": form,
        "page": page,
        "results": results,
        "counts": counts,
        "count": min(counts.found, COUNTED),
        "over": counts.found > COUNTED,
        "courts": courts(hidden_too=user.is_editor),
    }
    return render(request, "catalog/browse.html", context | {"filtered": any(filters.values()), "concept": concept})


@for_readers
def exported(request: SignedInRequest) -> HttpResponse:
    """For a search with too many results to count while its page is made."""
    filters = valid(SearchForm(request.GET, request.user))
    counts = export_counts(search(seen_by(request.user), filters), filters)
    return render(request, "catalog/exported.html", {"counts": counts})


@for_readers
def export(request: SignedInRequest, kind: str) -> HttpResponseBase:
    if kind not in FORMATS:
        raise Http404
    filters = valid(SearchForm(request.GET, request.user))
    return download(search(Acordao.objects.filter(exportable(filters)), filters), kind)


@for_readers
def acordao(request: SignedInRequest, uuid: UUID) -> HttpResponse:
    found = get_object_or_404(seen_by(request.user), uuid=uuid)
    vocabulary = current_vocabulary()
    style = Preferences.load().style
    query = Query.parse(request.GET.get("q", "")[:500])
    context = {
        "acordao": found,
        "header": write(vocabulary.groups(found.header), style),
        "verbetes": [vocabulary.verbetes[verbete] for verbete in found.verbete_ids],
        "paragraphs": [query.marked(line) for line in paragraphed(found.ementa).splitlines()],
    }
    if hierarchy := placement.serving():
        context["categories"] = hierarchy.names(
            hierarchy.of_decision(found.verbete_ids, found.category_verdicts, vocabulary)
        )
    if request.user.is_editor:
        context["holds"] = dict.fromkeys(map(str, open_holds().filter(acordao=found))) if found.held else {}
        source = Source.objects.filter(acordao=found).first()
        context["source_cells"] = [cell for cell in source.row.items() if cell[1] not in ("", None)] if source else []
        if stored := None if found.provenance else Suggestion.objects.filter(acordao=found).first():
            context["proposed"] = write(
                vocabulary.groups(vocabulary.follow(vocabulary.entry(*place) for place in stored.header)), style
            )
    return render(request, "catalog/acordao.html", context)


@for_editors
def correct(request: SignedInRequest, uuid: UUID) -> HttpResponse:
    found = get_object_or_404(Acordao.objects, uuid=uuid)
    form = DetailsForm(posted(request), found)
    if form.is_valid():
        values = dict(form.cleaned_data)
        version = values.pop("version")
        try:
            corrections.correct(found.pk, version, values, request.user)
        except corrections.StaleError as error:
            # What the editor typed comes back over the decision as it is now; saving again then goes through.
            found.refresh_from_db()
            missed = list(found.revisions.select_related("user")[: max(found.version - version, 1)])
            vocabulary = current_vocabulary()
            steps = [history.step(revision, vocabulary) for revision in missed]
            context = {"acordao": found, "form": form.rebased(found, missed), "stale": error, "steps": steps}
            return render(request, "catalog/correct.html", context, status=409)
        messages.success(request, _("Saved."))
        if others := open_holds().filter(seal__decision=found.uuid).count():
            note = _("Other decisions that resemble it, and are hidden until an administrator settles them: %d.")
            messages.info(request, note % others)
        return redirect(found)
    return render(request, "catalog/correct.html", {"acordao": found, "form": form})


@for_editors
def revisions(request: SignedInRequest, uuid: UUID) -> HttpResponse:
    found = get_object_or_404(Acordao.objects, uuid=uuid)
    page = page_of(request, found.revisions.select_related("user"), 50)
    vocabulary = current_vocabulary()
    return render(
        request,
        "catalog/history.html",
        {"acordao": found, "page": page, "steps": [history.step(each, vocabulary) for each in page]},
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
