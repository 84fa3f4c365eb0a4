from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from verbetacao.accounts.access import SignedInRequest, for_admins
from verbetacao.jobs.models import ACTIVE, Job
from verbetacao.jobs.queueing import enqueue
from verbetacao.learning import promotion
from verbetacao.learning.models import ModelVersion, Policy
from verbetacao.web import page_of


@for_admins
def versions(request: SignedInRequest) -> HttpResponse:
    context = {
        "page": page_of(request, ModelVersion.objects.defer("f1_by_decision", "weakest")),
        "training": Job.objects.filter(kind="train", state__in=ACTIVE).first(),
        "policy": Policy.load(),
    }
    return render(request, "learning/versions.html", context)


@for_admins
@require_POST
def train(request: SignedInRequest) -> HttpResponse:
    return redirect(enqueue("train", request.user))


@for_admins
@require_POST
def choose(request: SignedInRequest, version_id: int) -> HttpResponse:
    version = get_object_or_404(ModelVersion, pk=version_id)
    promotion.choose(version.pk)
    enqueue("suggest", request.user)
    messages.success(request, _("%s is now in service.") % version)
    return redirect("models")


@for_admins
@require_POST
def resume(request: SignedInRequest) -> HttpResponse:
    promotion.set_paused(False)
    return redirect("models")
