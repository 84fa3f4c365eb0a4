from typing import Any

from django.conf import settings
from django.contrib import messages
from django.db.models import Sum
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from verbetacao.accounts.access import SignedInRequest, for_admins
from verbetacao.core.charts import lines
from verbetacao.core.web import page_of, posted
from verbetacao.corpus.vocabulary import current_vocabulary
from verbetacao.jobs.kinds import Nothing
from verbetacao.jobs.models import ACTIVE, Job
from verbetacao.jobs.queueing import enqueue
from verbetacao.learning.forms import ScheduleForm
from verbetacao.learning.jobs import AUDIT, LEARN_CATEGORIES, TRAIN, TrainingArguments
from verbetacao.learning.models import ModelVersion, Policy
from verbetacao.learning.training import promotion
from verbetacao.learning.training.schedule import Schedule, changes_since_training


def _with_acceptance() -> Any:
    """The review app's approvals are reached by their relation, since this app must not import it."""
    return ModelVersion.objects.annotate(proposed=Sum("approval__proposed"), kept=Sum("approval__kept")).order_by("-pk")


@for_admins
def versions(request: SignedInRequest) -> HttpResponse:
    schedule = Schedule.load()
    form = ScheduleForm(posted(request), initial=vars(schedule))
    if form.is_valid():
        Schedule(**form.cleaned_data).save()
        messages.success(request, _("Saved."))
        return redirect("models")
    page = page_of(request, _with_acceptance().defer("f1_by_decision", "weakest"))
    scored = [version for version in reversed(page.rows) if version.scores]
    series = {
        name: [version.scores[key] for version in scored]
        for key, name in (("f1@5", "F1@5"), ("micro_f1", _("Header F1")))
    }
    context = {
        "page": page,
        "charts": [lines(_("Scores on held-out decisions"), [str(version) for version in scored], series)]
        if len(scored) > 1
        else [],
        "training": Job.objects.filter(kind="train", state__in=ACTIVE).first(),
        "policy": Policy.load(),
        "form": form,
        "schedule": schedule,
        "changes": changes_since_training(),
        "zone": settings.TIME_ZONE,
    }
    return render(request, "learning/versions.html", context)


@for_admins
def version(request: SignedInRequest, version_id: int) -> HttpResponse:
    """Beside another version: the chosen one, or else the one in service, or else the one before."""
    found = get_object_or_404(_with_acceptance(), pk=version_id)
    others = _with_acceptance().exclude(pk=version_id)
    chosen = request.GET.get("beside", "")[:9]
    other = (others.filter(pk=chosen) if chosen.isdecimal() else others.order_by("-current", "-pk")).first()
    vocabulary = current_vocabulary()
    context = {
        "version": found,
        "other": other,
        "both": list(filter(None, (found, other))),
        "others": ModelVersion.objects.exclude(pk=version_id).only("pk")[:100],
        # Their scores by decision are their CPU parts' alone.
        "comparison": other and not (found.encoder or other.encoder) and promotion.compare(found, other),
        "measures": {
            "p@1": _("First suggestion right"),
            "f1@5": "F1@5",
            "micro_f1": _("Header F1"),
            "recall@10": _("Verbetes among the first ten"),
            "ndcg@10": "nDCG@10",
            "calibration_error": _("Calibration error"),
        },
        "weakest": [(vocabulary.verbetes[verbete], *counts) for verbete, *counts in found.weakest],
    }
    return render(request, "learning/version.html", context)


@for_admins
@require_POST
def train(request: SignedInRequest) -> HttpResponse:
    return redirect(enqueue(TRAIN, TrainingArguments(), request.user))


@for_admins
@require_POST
def audit(request: SignedInRequest) -> HttpResponse:
    return redirect(enqueue(AUDIT, Nothing(), request.user))


@for_admins
@require_POST
def choose(request: SignedInRequest, version_id: int) -> HttpResponse:
    found = get_object_or_404(ModelVersion, pk=version_id)
    promotion.choose(found.pk)
    enqueue(LEARN_CATEGORIES, Nothing(), request.user)
    messages.success(request, _("%s is now in service.") % found)
    return redirect("models")


@for_admins
@require_POST
def resume(request: SignedInRequest) -> HttpResponse:
    promotion.set_paused(False)
    return redirect("models")
