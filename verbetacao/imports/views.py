"""Importing in the browser: upload, preview, confirm, and the report."""

from dataclasses import replace
from itertools import islice
from uuid import UUID

import msgspec
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.http import urlencode
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from ontology.headers.grammar import write
from verbetacao.accounts.access import SignedInRequest, for_admins
from verbetacao.accounts.models import User
from verbetacao.core import uploads
from verbetacao.core.errors import ConflictError, UserError
from verbetacao.core.forms import valid_values
from verbetacao.core.spreadsheets import csv_response
from verbetacao.core.web import posted_data
from verbetacao.corpus.models import Preferences
from verbetacao.imports import importing
from verbetacao.imports.forms import ImportForm
from verbetacao.imports.jobs import IMPORT, UNDO_IMPORT, ImportArguments, UndoArguments
from verbetacao.imports.reading import columns, files
from verbetacao.imports.report import ImportReport
from verbetacao.jobs.models import ACTIVE, Job
from verbetacao.jobs.queueing import enqueue

PREVIEWED = 8
LISTED_IMPORTS = 15


@for_admins
def upload(request: SignedInRequest) -> HttpResponse:
    form = uploads.UploadForm(posted_data(request), request.FILES or None)
    if form.is_valid():
        return redirect("preview", uploads.store(form.cleaned_data["file"]))
    imports = Job.objects.filter(kind=IMPORT.name).exclude(arguments__contains={"dry_run": True})
    latest = imports.select_related("user").defer("log")[:LISTED_IMPORTS]
    return render(request, "imports/upload.html", {"form": form, "imports": latest})


@for_admins
def preview(request: SignedInRequest, key: UUID) -> HttpResponse:
    upload_name = uploads.stored_name(key)
    if request.method == "POST":
        return _confirm(request, upload_name)
    form = ImportForm(request.GET)
    valid_values(form)
    options = form.options()
    path = uploads.FileArguments(upload=upload_name).file
    context: dict[str, object] = {"form": form, "name": path.name}
    secrecy_names = []
    try:
        file = files.examine(path, options)
    except UserError as error:
        column_names = files.column_names(path)
        context["error"] = error
    else:
        column_names = file.column_names
        secrecy_names = file.secrecy_names
        context |= _trial(file, request.user)
    guessed = columns.guess(column_names, {})
    if secrecy_names and "secret" not in options.columns:
        guessed["secret"] = ", ".join(secrecy_names)
    form.offer(column_names, guessed)
    return render(request, "imports/preview.html", context | {"names": column_names})


def _trial(file: files.DecisionFile, user: User) -> dict[str, object]:
    """What the preview shows of a file that can be read."""
    trial = importing.try_first_rows(file, user)
    style = Preferences.load().style
    return {
        "file": file,
        "sample": [(record, write(record.groups, style)) for record in islice(file, PREVIEWED)],
        "trial": trial,
        "tried": importing.TRIED_ROWS,
        "held": [problem for problem in trial.problems if problem.kind == "held"],
    }


def _confirm(request: SignedInRequest, upload_name: str) -> HttpResponse:
    """Import with the options that were on screen, try that, or show the preview again with them."""
    chosen = request.GET.dict() | request.POST.dict()
    if chosen.get("refresh") == "header_in_ementa":
        chosen["header_in_ementa"] = "on"
    form = ImportForm(chosen)
    valid_values(form)
    query = urlencode({name: chosen[name] for name in form.fields if chosen.get(name)})
    preview_address = f"{request.path}?{query}"
    if "refresh" in chosen:
        return redirect(preview_address)
    asked = ImportArguments(upload=upload_name, options=form.options())
    if "dry_run" in chosen:
        asked = replace(asked, dry_run=True, preview=preview_address)
    return redirect(enqueue(IMPORT, asked, request.user))


@for_admins
def report(request: SignedInRequest, job_id: int) -> HttpResponse:
    job = get_object_or_404(Job, pk=job_id, kind=IMPORT.name)
    problems = msgspec.convert(job.result, ImportReport).problems
    kinds = {"rejected": _("Rejected"), "held": _("Held"), "conflict": _("Conflict"), "note": _("Note")}
    rows = [(problem.line, problem.id, kinds[problem.kind], problem.message) for problem in problems]
    return csv_response(f"import-{job_id}.csv", [(_("Line"), "id", _("Kind"), _("Problem")), *rows])


@for_admins
@require_POST
def undo(request: SignedInRequest, job_id: int) -> HttpResponse:
    job = get_object_or_404(Job.objects.exclude(state__in=ACTIVE), pk=job_id, kind=IMPORT.name)
    if job.undone:
        raise ConflictError(_("That import has already been undone."))
    return redirect(enqueue(UNDO_IMPORT, UndoArguments(job.pk), request.user))
