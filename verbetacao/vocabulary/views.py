from typing import Any

from django.contrib import messages
from django.db.models import Exists, OuterRef, Q, Sum
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import ngettext
from django.views.decorators.http import require_POST

from verbetacao.accounts.access import SignedInRequest, for_admins, for_editors, for_readers
from verbetacao.corpus import completion, spellings, uploads, vocabulary
from verbetacao.corpus.models import Spelling, Verbete
from verbetacao.curation import charts, editing, placement, proposals
from verbetacao.curation.exporting import as_skos
from verbetacao.curation.forms import VerbeteEditForm
from verbetacao.curation.models import EditKind, VocabularyEdit
from verbetacao.errors import UserError
from verbetacao.forms import valid
from verbetacao.jobs.queueing import enqueue
from verbetacao.web import attachment, back, page_of

# A verbete is never deleted, so one that an undone import brought is still there, in no header.
USED = Q(listed=True) | Q(uses__gt=0) | Exists(Spelling.objects.filter(verbete=OuterRef("pk"), uses__gt=0))
SHOWN = {"": USED & Q(retired=False), "new": Q(confirmed=False), "retired": Q(retired=True), "unused": ~USED}
FOUND = 200


@for_editors
def verbetes(request: SignedInRequest) -> HttpResponse:
    show, query, terms = request.GET.get("show", ""), request.GET.get("q", "")[:200], vocabulary.current()
    rows: Any = Verbete.objects.filter(SHOWN.get(show, Q()), successors=[]).order_by("-uses", "pk")
    if query:
        ranked = [match.verbete for match in completion.complete(query, terms, most=FOUND)]
        exact = spellings.find([query]).get(query, [])
        found = Verbete.objects.in_bulk([*exact, *ranked])
        rows = [found[pk] for pk in dict.fromkeys([*exact, *ranked])]
    page, hierarchy = page_of(request, rows, 50), placement.serving()
    context = {
        "page": page,
        "rows": [(each, hierarchy.names(hierarchy.of_label(each.label)) if hierarchy else []) for each in page],
        "show": show,
        "unconfirmed": Verbete.objects.filter(confirmed=False, successors=[]).count(),
    }
    return render(request, "curation/verbetes.html", context)


@for_editors
def verbete(request: SignedInRequest, verbete_id: int) -> HttpResponse:
    found, terms, hierarchy = get_object_or_404(Verbete, pk=verbete_id), vocabulary.current(), placement.serving()
    context = {
        "verbete": found,
        "headers": editing.holders(found.pk).count(),
        "successors": [terms.terms[each] for each in terms.resolve(found.pk)] if found.successors else [],
        "spellings": list(found.spellings.filter(uses__gt=0).order_by("-uses")[:50]),
        "categories": hierarchy.names(hierarchy.of_label(found.label)) if hierarchy else [],
        "relations": [(_("Broader terms"), found.broader.all()), (_("Narrower terms"), found.narrower.all()[:200])],
        "alike": [
            terms.terms[match.verbete] for match in completion.complete(found.label, terms) if match.verbete != found.pk
        ],
        "edits": VocabularyEdit.objects.filter(verbete_ids__contains=[found.pk])
        .select_related("user")
        .defer("before")[:20],
    }
    return render(request, "curation/verbete.html", context)


@for_admins
@require_POST
def edit(request: SignedInRequest, verbete_id: int) -> HttpResponse:
    """An edit that touches headers is first shown, with their number, and done when it comes again as `sure`."""
    found, values, user = get_object_or_404(Verbete, pk=verbete_id), valid(VerbeteEditForm(request.POST)), request.user
    action, label, leaving = values["action"], values["label"], request.POST.getlist("leaving")
    target = _named(label) if action == "merge" else found
    if action in ("rename", "merge", "split", "part", "retire") and "sure" not in request.POST:
        headers = editing.holders(found.pk).count()
        if action == "part":
            headers = found.spellings.filter(text__in=leaving).aggregate(total=Sum("uses"))["total"] or 0
        becomes = {"rename": [label], "merge": [target.label], "split": values["lines"], "part": leaving}.get(
            action, []
        )
        fields = [(name, value) for name, each in request.POST.lists() for value in each]
        return render(
            request,
            "curation/confirm.html",
            {"verbete": found, "action": action, "becomes": becomes, "headers": headers, "fields": fields},
        )
    match action:
        case "rename":
            done = editing.rename(found.pk, label, user)
        case "describe":
            done = editing.describe(found.pk, values["lines"], values["note"], user)
        case "merge":
            done = editing.merge(found.pk, target.pk, user)
        case "split":
            done = editing.split(found.pk, values["lines"], user)
        case "part":
            done = editing.part(found.pk, leaving, user)
        case _:
            done = editing.mark(found.pk, EditKind(action), user)
    _report(request, done)
    return back(request) if action == "confirm" else redirect(target)


def _named(label: str) -> Verbete:
    found = spellings.find([label]).get(label, [])
    if len(found) != 1:
        raise UserError(_("There is no verbete “%s”. Choose one from the list.") % label[:200])
    return Verbete.objects.get(pk=found[0])


def _report(request: SignedInRequest, done: VocabularyEdit) -> None:
    headers = ngettext("%d header has it.", "%d headers have it.", done.headers) % done.headers
    messages.success(request, f"{done}: {done.change}. {headers}")


@for_admins
@require_POST
def undo(request: SignedInRequest, edit_id: int) -> HttpResponse:
    editing.undo(get_object_or_404(VocabularyEdit, pk=edit_id).pk, request.user)
    messages.success(request, _("Undone."))
    return back(request)


@for_admins
def edits(request: SignedInRequest) -> HttpResponse:
    page = page_of(request, VocabularyEdit.objects.select_related("user").defer("before"), 50)
    return render(request, "curation/edits.html", {"page": page})


@for_admins
def duplicates(request: SignedInRequest) -> HttpResponse:
    pending = proposals.pending()
    found = Verbete.objects.in_bulk([each for pair in pending[:8] for each in (pair.rarer, pair.commoner)])
    pairs = [(found[pair.rarer], found[pair.commoner], proposals.REASONS[pair.reason]) for pair in pending[:8]]
    last = VocabularyEdit.objects.filter(kind=EditKind.MERGE, user=request.user, undone_at=None).first()
    dismissed = Verbete.objects.filter(pk__in=request.session.get("dismissed", []))
    context = {"pairs": pairs, "count": len(pending), "last": last, "dismissed": list(dismissed)}
    return render(request, "curation/duplicates.html", context)


@for_admins
@require_POST
def settle(request: SignedInRequest, source_id: int, target_id: int) -> HttpResponse:
    source, target = (get_object_or_404(Verbete, pk=pk).pk for pk in (source_id, target_id))
    request.session.pop("dismissed", None)
    if "dismiss" in request.POST:
        proposals.dismiss(source, target)
        request.session["dismissed"] = [source, target]  # so that Undo means this, and not the merge before it
    elif "reconsider" in request.POST:
        proposals.reconsider(source, target)
    else:
        editing.merge(source, target, request.user)
    return redirect("duplicates")


@for_admins
@require_POST
def upload(request: SignedInRequest) -> HttpResponse:
    key = uploads.keep(valid(uploads.UploadForm(request.POST, request.FILES))["file"])
    return redirect(enqueue("vocabulary", request.user, upload=uploads.name_of(key)))


@for_readers
def skos(request: SignedInRequest) -> HttpResponse:
    return attachment("verbetes.ttl", as_skos(), "text/turtle; charset=utf-8")


@for_editors
def statistics(request: SignedInRequest) -> HttpResponse:
    drawn, sample = charts.exploration()
    return render(request, "curation/statistics.html", {"charts": drawn, "sample": sample})
