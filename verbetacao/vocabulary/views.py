"""The pages that change the verbetes. Those that only show them are in `verbetacao.catalog`."""

from django.contrib import messages
from django.db.models import Sum
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import ngettext
from django.views.decorators.http import require_POST

from verbetacao.accounts.access import SignedInRequest, for_admins
from verbetacao.accounts.models import User
from verbetacao.core import uploads
from verbetacao.core.errors import UserError
from verbetacao.core.forms import valid_values
from verbetacao.core.web import page_of, redirect_back
from verbetacao.corpus.verbetes import spellings
from verbetacao.corpus.verbetes.models import Verbete
from verbetacao.jobs.queueing import enqueue
from verbetacao.vocabulary import duplicates, editing, undoing
from verbetacao.vocabulary.changes import decisions_with
from verbetacao.vocabulary.forms import AskedEdit, asked_edit
from verbetacao.vocabulary.jobs import IMPORT_VERBETES
from verbetacao.vocabulary.models import EditKind, VocabularyEdit

TOUCHING_HEADERS = ("rename", "merge", "split", "part", "retire")
PAIRS_SHOWN = 8


@for_admins
def edit(request: SignedInRequest, verbete_id: int) -> HttpResponse:
    """An edit that touches headers is first shown, with their number, and done when it comes again as `sure`."""
    verbete = get_object_or_404(Verbete, pk=verbete_id)
    if request.method != "POST":
        # A refused edit goes back to the page that sent it, which for a confirmed one is this address.
        return redirect(verbete)
    asked = asked_edit(request.POST)
    target = _named(asked.label) if asked.action == "merge" else verbete
    if asked.action in TOUCHING_HEADERS and "sure" not in request.POST:
        return _confirmation(request, verbete, asked, target)
    done = _carry_out(asked, verbete, target, request.user)
    headers = ngettext("%d header has it.", "%d headers have it.", done.headers) % done.headers
    messages.success(request, f"{done}: {done.change}. {headers}")
    return redirect_back(request) if asked.action == "confirm" else redirect(target)


def _named(label: str) -> Verbete:
    verbete_ids = spellings.find_one(label)
    if len(verbete_ids) != 1:
        raise UserError(_("There is no verbete “%s”. Choose one from the list.") % label[:200])
    return Verbete.objects.get(pk=verbete_ids[0])


def _confirmation(request: SignedInRequest, verbete: Verbete, asked: AskedEdit, target: Verbete) -> HttpResponse:
    if asked.action == "part":
        headers = verbete.spellings.filter(text__in=asked.leaving).aggregate(total=Sum("uses"))["total"] or 0
    else:
        headers = decisions_with(verbete.pk).count()
    becomes = {"rename": [asked.label], "merge": [target.label], "split": asked.lines, "part": asked.leaving}
    context = {
        "verbete": verbete,
        "action": asked.action,
        "becomes": becomes.get(asked.action, []),
        "headers": headers,
        "fields": [(name, value) for name, values in request.POST.lists() for value in values],
    }
    return render(request, "vocabulary/confirm.html", context)


def _carry_out(asked: AskedEdit, verbete: Verbete, target: Verbete, user: User) -> VocabularyEdit:
    match asked.action:
        case "rename":
            return editing.rename(verbete.pk, asked.label, user)
        case "describe":
            return editing.describe(verbete.pk, asked.lines, asked.note, user)
        case "merge":
            return editing.merge(verbete.pk, target.pk, user)
        case "split":
            return editing.split(verbete.pk, asked.lines, user)
        case "part":
            return editing.part(verbete.pk, asked.leaving, user)
        case _:
            return editing.mark(verbete.pk, EditKind(asked.action), user)


@for_admins
@require_POST
def undo(request: SignedInRequest, edit_id: int) -> HttpResponse:
    edit = get_object_or_404(VocabularyEdit, pk=edit_id)
    undoing.undo(edit.pk, request.user)
    messages.success(request, _("Undone."))
    return redirect_back(request)


@for_admins
def edits(request: SignedInRequest) -> HttpResponse:
    page = page_of(request, VocabularyEdit.objects.select_related("user").defer("before"), 50)
    return render(request, "vocabulary/edits.html", {"page": page})


@for_admins
def duplicate_pairs(request: SignedInRequest) -> HttpResponse:
    pending = duplicates.pending()
    shown = pending[:PAIRS_SHOWN]
    verbetes = Verbete.objects.in_bulk([verbete_id for pair in shown for verbete_id in (pair.rarer, pair.commoner)])
    context = {
        "pairs": [(verbetes[pair.rarer], verbetes[pair.commoner], duplicates.REASONS[pair.reason]) for pair in shown],
        "count": len(pending),
        "last": VocabularyEdit.objects.filter(kind=EditKind.MERGE, user=request.user, undone_at=None).first(),
        "dismissed": list(Verbete.objects.filter(pk__in=request.session.get("dismissed", []))),
    }
    return render(request, "vocabulary/duplicates.html", context)


@for_admins
@require_POST
def settle(request: SignedInRequest, source_id: int, target_id: int) -> HttpResponse:
    source = get_object_or_404(Verbete, pk=source_id)
    target = get_object_or_404(Verbete, pk=target_id)
    request.session.pop("dismissed", None)
    if "dismiss" in request.POST:
        duplicates.dismiss(source.pk, target.pk)
        request.session["dismissed"] = [source.pk, target.pk]  # so that Undo means this, and not the merge before it
    elif "reconsider" in request.POST:
        duplicates.reconsider(source.pk, target.pk)
    else:
        editing.merge(source.pk, target.pk, request.user)
    return redirect("duplicates")


@for_admins
@require_POST
def upload(request: SignedInRequest) -> HttpResponse:
    file = valid_values(uploads.UploadForm(request.POST, request.FILES))["file"]
    asked = uploads.FileArguments(upload=uploads.stored_name(uploads.store(file)))
    return redirect(enqueue(IMPORT_VERBETES, asked, request.user))
