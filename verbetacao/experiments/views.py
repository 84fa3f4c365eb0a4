from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from verbetacao.accounts.access import SignedInRequest, for_admins
from verbetacao.core import uploads
from verbetacao.core.forms import given
from verbetacao.core.spreadsheets import csv_response
from verbetacao.experiments import reports
from verbetacao.experiments.forms import FORMS
from verbetacao.experiments.jobs import EXPERIMENTS
from verbetacao.jobs.models import Job
from verbetacao.jobs.queueing import enqueue
from verbetacao.learning.forms import TransformerForm
from verbetacao.learning.jobs import (
    ADD_TRANSFORMER,
)
from verbetacao.learning.models import Policy


@for_admins
def experiments(request: SignedInRequest) -> HttpResponse:
    kind = request.POST.get("kind")
    forms = {name: form(request.POST if name == kind else None, prefix=name) for name, form in FORMS.items()}
    if kind in forms and forms[kind].is_valid():
        file = request.FILES.get("file")
        source = {"upload": uploads.name_of(uploads.keep(file))} if file else {}
        return redirect(enqueue(EXPERIMENTS[str(kind)], source | given(forms[kind]), request.user))
    context = {
        "verbert": forms["verbert"],
        "study": forms["svm-study"],
        "transformer": TransformerForm(initial=Policy.load().transformer),
        "always": Policy.load().transformer is not None,
        "jobs": Job.objects.filter(kind__in=[*FORMS, "transformer"]).select_related("user").defer("result", "log")[:20],
    }
    return render(request, "experiments/experiments.html", context)


@for_admins
@require_POST
def transformer(request: SignedInRequest) -> HttpResponse:
    recipe = given(TransformerForm(request.POST))
    Policy.objects.update_or_create(pk=1, defaults={"transformer": recipe if "always" in request.POST else None})
    return redirect(enqueue(ADD_TRANSFORMER, recipe, request.user) if "now" in request.POST else "experiments")


@for_admins
def table(request: SignedInRequest, job_id: int, number: int) -> HttpResponse:
    job = get_object_or_404(Job, pk=job_id, kind__in=FORMS)
    chosen = reports.tables(job)[number - 1 : number]
    if not chosen:
        raise Http404
    return csv_response(f"{job.kind}-{job.pk}-{number}.csv", [chosen[0].columns, *chosen[0].rows])
