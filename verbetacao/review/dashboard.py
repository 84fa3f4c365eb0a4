"""How the reviewing is going."""

from datetime import timedelta
from typing import Any

from django.db.models import Aggregate, Count, F, FloatField, Q, QuerySet, Sum
from django.db.models.functions import Cast, NullIf, TruncDate
from django.utils import timezone
from django.utils.formats import date_format
from django.utils.translation import gettext as _

from verbetacao.accounts.models import User
from verbetacao.core.charts import bars
from verbetacao.corpus.models import PENDING, Acordao
from verbetacao.review.models import Approval

DAYS = 30


class Median(Aggregate):
    template = "percentile_cont(0.5) WITHIN GROUP (ORDER BY %(expressions)s)"
    output_field = FloatField()


def _share(part: Any, whole: Any) -> Any:
    return Cast(part, FloatField()) / NullIf(Cast(whole, FloatField()), 0.0)


FIGURES = {
    "decisions": Count("acordao", distinct=True),
    "median_seconds": Median("seconds"),
    "accepted": _share(Sum("kept"), Sum("proposed")),
    "untouched": _share(
        Count("pk", filter=Q(proposed__gt=0, kept=F("proposed"), added=0)), Count("pk", filter=Q(proposed__gt=0))
    ),
}


def by(field: str, approvals: QuerySet[Approval]) -> dict[Any, dict[str, Any]]:
    return {row[field]: row for row in approvals.values(field).annotate(**FIGURES).order_by("-decisions")}


def figures() -> dict[str, Any]:
    days = [timezone.localdate() - timedelta(back) for back in reversed(range(DAYS))]
    start = timezone.localtime().replace(hour=0, minute=0, second=0, microsecond=0) - timedelta(DAYS - 1)
    recent = Approval.objects.filter(at__gte=start)
    daily = dict(
        recent.annotate(day=TruncDate("at"))
        .values("day")
        .annotate(count=FIGURES["decisions"])
        .values_list("day", "count")
    )
    editors = by("user", recent)
    names = User.objects.in_bulk(editors)
    models = [(_("Model %d") % model if model else _("No model"), row) for model, row in by("model", recent).items()]
    return recent.aggregate(**FIGURES) | {
        "backlog": Acordao.objects.filter(PENDING).count(),
        "a_day": sum(daily.values()) / len(daily) if daily else None,
        "charts": [
            bars(_("Decisions reviewed each day"), {date_format(day, "j M"): daily.get(day, 0) for day in days})
        ],
        "tables": [(_("By editor"), [(names[user], row) for user, row in editors.items()]), (_("By model"), models)],
    }
