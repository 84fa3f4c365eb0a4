from django.contrib import messages
from django.db.models import Sum
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import ngettext
from django.views.decorators.http import require_POST

from verbetacao.accounts.access import SignedInRequest, for_admins
from verbetacao.core import uploads
from verbetacao.core.errors import UserError
from verbetacao.core.forms import valid
from verbetacao.core.web import back, page_of
from verbetacao.corpus import spellings
from verbetacao.corpus.models import Verbete
from verbetacao.jobs.queueing import enqueue
from verbetacao.vocabulary import duplicates, editing
from verbetacao.vocabulary.forms import VerbeteEditForm
from verbetacao.vocabulary.models import EditKind, VocabularyEdit


@for_admins
@require_POST
def edit(request: SignedInRequest, verbete_id: int) -> HttpResponse:
    """An edit that touches headers is first shown, with their number, and done when it comes again as `sure`."""
    found = get_object_or_404(Verbete, pk=verbete_id)
    values = valid(VerbeteEditForm(request.POST))
    user = request.user
    action = values["action"]
    label = values["label"]
    leaving = request.POST.getlist("leaving")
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
            "vocabulary/confirm.html",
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
    return render(request, "vocabulary/edits.html", {"page": page})


@for_admins
def duplicate_pairs(request: SignedInRequest) -> HttpResponse:
    pending = duplicates.pending()
    found = Verbete.objects.in_bulk([each for pair in pending[:8] for each in (pair.rarer, pair.commoner)])
    pairs = [(found[pair.rarer], found[pair.commoner], duplicates.REASONS[pair.reason]) for pair in pending[:8]]
    last = VocabularyEdit.objects.filter(kind=EditKind.MERGE, user=request.user, undone_at=None).first()
    dismissed = Verbete.objects.filter(pk__in=request.session.get("dismissed", []))
    context = {"pairs": pairs, "count": len(pending), "last": last, "dismissed": list(dismissed)}
    return render(request, "vocabulary/duplicates.html", context)


@for_admins
@require_POST
def settle(request: SignedInRequest, source_id: int, target_id: int) -> HttpResponse:
    source, target = (get_object_or_404(Verbete, pk=pk).pk for pk in (source_id, target_id))
    request.session.pop("dismissed", None)
    if "dismiss" in request.POST:
        duplicates.dismiss(source, target)
        request.session["dismissed"] = [source, target]  # so that Undo means this, and not the merge before it
    elif "reconsider" in request.POST:
        duplicates.reconsider(source, target)
    else:
        editing.merge(source, target, request.user)
    return redirect("duplicates")


@for_admins
@require_POST
def upload(request: SignedInRequest) -> HttpResponse:
    key = uploads.keep(valid(uploads.UploadForm(request.POST, request.FILES))["file"])
    return redirect(enqueue("vocabulary", request.user, upload=uploads.name_of(key)))
