from django.db import Error
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from verbetacao.accounts.access import for_admins, for_anyone
from verbetacao.core.web import json_response, page_of
from verbetacao.jobs import queueing, schedules
from verbetacao.jobs.models import Job, Process, served_queues


@for_anyone
def health(request: HttpRequest) -> HttpResponse:
    """Workers report through Redis, so they vouch for it too."""
    try:
        served = served_queues()
    except Error:
        return json_response({"database": False}, 503)
    parts = {"database": True, "worker": "default" in served, "trainer": "training" in served, "beat": "beat" in served}
    return json_response(parts, 200 if all(parts.values()) else 503)


@for_admins
def jobs(request: HttpRequest) -> HttpResponse:
    page = page_of(request, Job.objects.select_related("user").defer("log", "result"))
    context = {
        "page": page,
        "processes": Process.objects.all(),
        "served": served_queues(),
        "last_backup": schedules.last_backup(),
    }
    return render(request, "jobs/list.html", context)


@for_admins
def job(request: HttpRequest, job_id: int) -> HttpResponse:
    found = get_object_or_404(Job, pk=job_id)
    return render(request, [f"jobs/{found.kind}.html", "jobs/job.html"], {"job": found, "served": served_queues()})


@for_admins
@require_POST
def cancel(request: HttpRequest, job_id: int) -> HttpResponse:
    queueing.cancel(job_id)
    return redirect("job", job_id)


@for_admins
@require_POST
def retry(request: HttpRequest, job_id: int) -> HttpResponse:
    queueing.retry(get_object_or_404(Job, pk=job_id))
    return redirect("job", job_id)
