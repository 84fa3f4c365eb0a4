"""How the reviewing is going."""

from datetime import datetime, time, timedelta
from typing import Any

from django.db.models import Aggregate, Count, F, FloatField, Q, QuerySet, Sum
from django.db.models.functions import Cast, NullIf, TruncDate
from django.utils import timezone
from django.utils.formats import date_format
from django.utils.translation import gettext as _

from verbetacao.accounts.models import User
from verbetacao.core.charts import bar_chart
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


Figures = dict[str, Any]  # a value for each of `FIGURES`


def _figures_by(field: str, approvals: QuerySet[Approval]) -> dict[Any, Figures]:
    return {row[field]: row for row in approvals.values(field).annotate(**FIGURES).order_by("-decisions")}


def figures() -> dict[str, Any]:
    """The page's context."""
    days = [timezone.localdate() - timedelta(ago) for ago in reversed(range(DAYS))]
    start = datetime.combine(days[0], time(), timezone.get_current_timezone())
    recent = Approval.objects.filter(at__gte=start)

    by_day = recent.annotate(day=TruncDate("at")).values("day").annotate(count=FIGURES["decisions"])
    daily = dict(by_day.values_list("day", "count"))
    chart = bar_chart(_("Decisions reviewed each day"), {date_format(day, "j M"): daily.get(day, 0) for day in days})

    by_user = _figures_by("user", recent)
    users = User.objects.in_bulk(by_user)
    editors = [(users[user_id], row) for user_id, row in by_user.items()]
    models = [(_model_name(model_id), row) for model_id, row in _figures_by("model", recent).items()]
    return recent.aggregate(**FIGURES) | {
        "backlog": Acordao.objects.filter(PENDING).count(),
        "a_day": sum(daily.values()) / len(daily) if daily else None,
        "charts": [chart],
        "tables": [(_("By editor"), editors), (_("By model"), models)],
    }


def _model_name(model_id: int | None) -> str:
    return _("Model %d") % model_id if model_id else _("No model")
