from dataclasses import replace

import msgspec
from django import forms
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from classifier.encoder.recipe import Recipe
from verbetacao.accounts.access import SignedInRequest, for_admins
from verbetacao.core import uploads
from verbetacao.core.forms import filled_in_values
from verbetacao.core.spreadsheets import csv_response
from verbetacao.experiments import reports
from verbetacao.experiments.forms import FORMS
from verbetacao.experiments.jobs import EXPERIMENTS, SVM_STUDY, VERBERT
from verbetacao.jobs.models import Job
from verbetacao.jobs.queueing import enqueue
from verbetacao.learning.forms import TransformerForm
from verbetacao.learning.jobs import ADD_TRANSFORMER
from verbetacao.learning.models import Policy

JOBS_SHOWN = 20


@for_admins
def experiments(request: SignedInRequest) -> HttpResponse:
    paper_forms = {paper: form_class(prefix=paper) for paper, form_class in FORMS.items()}
    chosen = request.POST.get("kind", "")
    if chosen in FORMS:
        form = FORMS[chosen](request.POST, prefix=chosen)
        if form.is_valid():
            return redirect(_enqueue_experiment(request, chosen, form))
        paper_forms[chosen] = form
    saved_recipe = Policy.load().transformer
    jobs = Job.objects.filter(kind__in=[*EXPERIMENTS, ADD_TRANSFORMER.name])
    context = {
        "verbert": paper_forms[VERBERT.name],
        "study": paper_forms[SVM_STUDY.name],
        "transformer": TransformerForm(initial=saved_recipe),
        "always": saved_recipe is not None,
        "jobs": jobs.select_related("user").defer("result", "log")[:JOBS_SHOWN],
    }
    return render(request, "experiments/experiments.html", context)


def _enqueue_experiment(request: SignedInRequest, paper: str, form: forms.Form) -> Job:
    kind = EXPERIMENTS[paper]
    arguments = msgspec.convert(filled_in_values(form), kind.arguments)
    if file := request.FILES.get("file"):
        upload_key = uploads.store(file)
        arguments = replace(arguments, upload=uploads.stored_name(upload_key))
    return enqueue(kind, arguments, request.user)


@for_admins
@require_POST
def transformer(request: SignedInRequest) -> HttpResponse:
    recipe = filled_in_values(TransformerForm(request.POST))
    after_every_training = recipe if "always" in request.POST else None
    Policy.objects.update_or_create(pk=1, defaults={"transformer": after_every_training})
    if "now" in request.POST:
        return redirect(enqueue(ADD_TRANSFORMER, Recipe(**recipe), request.user))
    return redirect("experiments")


@for_admins
def table(request: SignedInRequest, job_id: int, number: int) -> HttpResponse:
    """One of an experiment's tables, counted from one, as CSV."""
    job = get_object_or_404(Job, pk=job_id, kind__in=EXPERIMENTS)
    tables = reports.tables(job)
    if not 1 <= number <= len(tables):
        raise Http404
    return csv_response(f"{job.kind}-{job.pk}-{number}.csv", tables[number - 1].csv_rows)
