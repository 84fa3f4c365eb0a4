"""Importing in the browser: upload, preview, confirm, and the report."""

from dataclasses import asdict
from itertools import islice
from pathlib import PurePath
from typing import Any
from uuid import UUID

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.http import urlencode
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from ontology.headers.grammar import write
from verbetacao.accounts.access import SignedInRequest, for_admins
from verbetacao.core import uploads
from verbetacao.core.errors import UserError
from verbetacao.core.forms import valid
from verbetacao.core.spreadsheets import csv_response
from verbetacao.core.web import posted
from verbetacao.imports import importing
from verbetacao.imports.forms import ImportForm
from verbetacao.imports.reading import columns, files
from verbetacao.jobs.models import ACTIVE, Job
from verbetacao.jobs.queueing import enqueue

PREVIEWED = 8


@for_admins
def upload(request: SignedInRequest) -> HttpResponse:
    form = uploads.UploadForm(posted(request), request.FILES or None)
    if form.is_valid():
        return redirect("preview", uploads.keep(form.cleaned_data["file"]))
    imports = (
        Job.objects.filter(kind="import")
        .exclude(arguments__contains={"dry_run": True})
        .select_related("user")
        .defer("log")[:15]
    )
    return render(request, "imports/upload.html", {"form": form, "imports": imports})


@for_admins
def preview(request: SignedInRequest, key: UUID) -> HttpResponse:
    name = uploads.name_of(key)
    if request.method == "POST":
        return _confirm(request, name)
    form = ImportForm(request.GET)
    valid(form)
    path = uploads.source_path("", name)
    context: dict[str, Any] = {"form": form, "name": PurePath(name).name}
    try:
        file = files.examine(path, form.options())
    except UserError as error:
        names = files.column_names(path)
        context["error"] = error
    else:
        names = file.column_names
        trial = importing.try_first_rows(file, request.user)
        context |= {
            "file": file,
            "sample": [(record, write(record.groups)) for record in islice(file, PREVIEWED)],
            "trial": trial,
            "tried": importing.TRIED_ROWS,
            "held": [problem for problem in trial["problems"] if problem["kind"] == "held"],
        }
    guessed = columns.guess(names, {})
    if "file" in context and file.secrecy_names and "secret" not in form.options().columns:
        guessed["secret"] = ", ".join(file.secrecy_names)
    form.offer(names, guessed)
    return render(request, "imports/preview.html", context | {"names": names})


def _confirm(request: SignedInRequest, upload: str) -> HttpResponse:
    """Import with the options that were on screen, try that, or show the preview again with them."""
    chosen = request.GET.dict() | request.POST.dict()
    if chosen.get("refresh") == "header_in_ementa":
        chosen["header_in_ementa"] = "on"
    form = ImportForm(chosen)
    valid(form)
    preview = f"{request.path}?{urlencode({name: chosen[name] for name in form.fields if chosen.get(name)})}"
    if "refresh" in chosen:
        return redirect(preview)
    trial = {"dry_run": True, "preview": preview} if "dry_run" in chosen else {}
    return redirect(enqueue("import", request.user, upload=upload, options=asdict(form.options()), **trial))


@for_admins
def report(request: SignedInRequest, job_id: int) -> HttpResponse:
    problems = get_object_or_404(Job, pk=job_id, kind="import").result.get("problems", [])
    kinds = {"rejected": _("Rejected"), "held": _("Held"), "conflict": _("Conflict"), "note": _("Note")}
    rows = [(each["line"], each["id"], kinds[each["kind"]], each["message"]) for each in problems]
    return csv_response(f"import-{job_id}.csv", [(_("Line"), "id", _("Kind"), _("Problem")), *rows])


@for_admins
@require_POST
def undo(request: SignedInRequest, job_id: int) -> HttpResponse:
    job = get_object_or_404(Job.objects.exclude(state__in=ACTIVE), pk=job_id, kind="import")
    return redirect(enqueue("undo-import", request.user, job=job.pk))
