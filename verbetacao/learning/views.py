from collections.abc import Sequence
from typing import Any

from django.conf import settings
from django.contrib import messages
from django.db.models import Sum
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from classifier.evaluation import LabelScore
from verbetacao.accounts.access import SignedInRequest, for_admins
from verbetacao.core.charts import line_chart
from verbetacao.core.web import is_id, page_of, posted_data
from verbetacao.corpus.verbetes.vocabulary import current_vocabulary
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
    form = ScheduleForm(posted_data(request), initial=vars(schedule))
    if form.is_valid():
        Schedule(**form.cleaned_data).save()
        messages.success(request, _("Saved."))
        return redirect("models")
    page = page_of(request, _with_acceptance().defer("f1_by_decision", "weakest"))
    context = {
        "page": page,
        "charts": _score_charts(page.rows),
        "training": Job.objects.filter(kind=TRAIN.name, state__in=ACTIVE).first(),
        "policy": Policy.load(),
        "form": form,
        "schedule": schedule,
        "changes": changes_since_training(),
        "zone": settings.TIME_ZONE,
    }
    return render(request, "learning/versions.html", context)


def _score_charts(newest_first: Sequence[ModelVersion]) -> list[Any]:
    """One, if there are two scored versions to draw a line between."""
    scored = [model for model in reversed(newest_first) if model.scores]
    if len(scored) < 2:
        return []
    series = {
        "F1@5": [model.scores["f1@5"] for model in scored],
        _("Header F1"): [model.scores["micro_f1"] for model in scored],
    }
    return [line_chart(_("Scores on held-out decisions"), [str(model) for model in scored], series)]


@for_admins
def version(request: SignedInRequest, version_id: int) -> HttpResponse:
    found = get_object_or_404(_with_acceptance(), pk=version_id)
    other = _beside(found, request.GET.get("beside", ""))
    # A version's scores by decision are its CPU part's alone, so they say nothing of a transformer.
    is_comparable = other and not found.encoder and not other.encoder
    weakest = [LabelScore(*row) for row in found.weakest]
    vocabulary = current_vocabulary()
    context = {
        "version": found,
        "other": other,
        "both": [found, other] if other else [found],
        "others": ModelVersion.objects.exclude(pk=version_id).only("pk")[:100],
        "comparison": promotion.compare(found, other) if is_comparable else None,
        "measures": {
            "p@1": _("First suggestion right"),
            "f1@5": "F1@5",
            "micro_f1": _("Header F1"),
            "recall@10": _("Verbetes among the first ten"),
            "ndcg@10": "nDCG@10",
            "calibration_error": _("Calibration error"),
        },
        "weakest": [(vocabulary.label(score.label_id), score) for score in weakest],
    }
    return render(request, "learning/version.html", context)


def _beside(shown: ModelVersion, chosen_id: str) -> Any:
    """The version to compare it with: the chosen one, or else the one in service, or else the newest."""
    others = _with_acceptance().exclude(pk=shown.pk)
    if is_id(chosen_id):
        return others.filter(pk=chosen_id).first()
    return others.order_by("-current", "-pk").first()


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
