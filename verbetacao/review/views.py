from uuid import UUID

from django.http import HttpResponse
from django.shortcuts import render
from django.utils import timezone

from ontology.headers.grammar import PUNCTUATION
from verbetacao.accounts.access import SignedInRequest, for_editors, for_readers
from verbetacao.accounts.models import Role, User
from verbetacao.corpus.models import PENDING, PUBLISHED, Acordao, Preferences
from verbetacao.corpus.secrecy.holds import open_holds
from verbetacao.corpus.verbetes.vocabulary import current_vocabulary
from verbetacao.hierarchy import placement
from verbetacao.jobs import schedules
from verbetacao.jobs.models import ACTIVE, Job
from verbetacao.learning.models import ModelVersion
from verbetacao.review.dashboard import figures
from verbetacao.review.queues import QUEUES, Queue


@for_readers
def home(request: SignedInRequest) -> HttpResponse:
    context: dict[str, object] = {
        "published": Acordao.objects.filter(PUBLISHED).count(),
        "verbetes": len(current_vocabulary().offered),
        "model": ModelVersion.objects.filter(current=True).defer("f1_by_decision", "weakest").first(),
    }
    if request.user.is_editor:
        context |= {
            "pending": Acordao.objects.filter(PENDING).count(),
            "flagged": Queue("flagged", request.user).members().count(),
            "lapsed": Queue("lapsed", request.user).members().count(),
            "running": Job.objects.filter(state__in=ACTIVE).defer("log", "result")[:3],
        }
    if request.user.is_admin:
        context |= {
            "held": open_holds().values("acordao").distinct().count(),
            "last_backup": schedules.last_backup(),
            "stale_backup": schedules.backup_is_stale(),
        }
    return render(request, "review/home.html", context)


@for_editors
def workbench(request: SignedInRequest, uuid: UUID | None = None) -> HttpResponse:
    punctuation = PUNCTUATION[Preferences.load().style]
    setup = {
        "uuid": uuid,
        "user": request.user.pk,
        "since": timezone.now(),
        "style": {
            "between": punctuation.between_groups,
            "qualifier": punctuation.before_qualifier,
            "upper": punctuation.upper_case,
        },
    }
    queue = request.GET.get("queue", "newest")
    categories = placement.serving_categories(current_vocabulary())
    # The screen has controls for the queue and the category, and passes any other filter on as it came.
    other_filters = [
        (name, value) for name, value in request.GET.items() if value and name not in ("queue", "category", "paste")
    ]
    context = {
        "setup": setup,
        "queue": queue,
        "queues": {name: label for name, label in QUEUES.items() if name != "search" or name == queue},
        "categories": categories.alphabetical(),
        "kept": other_filters,
        "colleagues": User.objects.filter(role__gte=Role.EDITOR, is_active=True).exclude(pk=request.user.pk),
    }
    return render(request, "review/workbench.html", context)


@for_editors
def dashboard(request: SignedInRequest) -> HttpResponse:
    return render(request, "review/dashboard.html", figures())
