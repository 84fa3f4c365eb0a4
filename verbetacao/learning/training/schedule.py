"""When the site retrains by itself."""

from dataclasses import dataclass
from datetime import datetime, time, timedelta

from django.conf import settings
from django.db import transaction
from django.utils import timezone
from django_celery_beat.models import CrontabSchedule, PeriodicTask

from verbetacao.corpus.models import Change
from verbetacao.jobs.models import Job
from verbetacao.jobs.schedules import nightly
from verbetacao.learning.jobs import TRAIN, TrainingArguments
from verbetacao.learning.models import ModelVersion, Policy

NAME = "Retraining"
USUAL_TIME = time(2)


def task() -> PeriodicTask:
    return nightly(NAME, TRAIN, TrainingArguments(scheduled=True), USUAL_TIME)


def changes_since_training() -> int | None:
    """Decisions changed since the last training, even one that was not promoted. None if no model is usable."""
    current = ModelVersion.objects.filter(current=True).first()
    if not current or not current.usable:
        return None
    last_change = ModelVersion.objects.values_list("last_change", flat=True)[0]
    return Change.objects.filter(pk__gt=last_change).values("acordao").distinct().count()


def is_due() -> bool:
    changes = changes_since_training()
    return changes is None or changes >= max(Policy.load().min_changes, 1)


@dataclass(frozen=True)
class Schedule:
    enabled: bool
    at: time
    weekdays: list[int]  # Sunday is 0, as in cron
    min_changes: int

    @classmethod
    def load(cls) -> "Schedule":
        periodic = task()
        cron = periodic.crontab
        return cls(
            enabled=periodic.enabled,
            at=time(int(cron.hour), int(cron.minute)),
            weekdays=sorted(cron.schedule.day_of_week),
            min_changes=Policy.load().min_changes,
        )

    @transaction.atomic
    def save(self) -> None:
        periodic = task()
        days = ",".join(map(str, sorted(self.weekdays)))
        periodic.crontab = CrontabSchedule.objects.create(
            minute=self.at.minute, hour=self.at.hour, day_of_week=days, timezone=settings.TIME_ZONE
        )
        periodic.enabled = self.enabled
        # Otherwise beat would take a time that has already passed today for a run that it missed.
        periodic.last_run_at = timezone.now()
        periodic.save()
        Policy.objects.update_or_create(pk=1, defaults={"min_changes": self.min_changes})

    @property
    def next_run(self) -> datetime | None:
        if not self.enabled:
            return None
        now = timezone.localtime()
        for days_ahead in range(8):  # up to this weekday next week
            moment = datetime.combine(now.date() + timedelta(days_ahead), self.at, now.tzinfo)
            if moment > now and moment.isoweekday() % 7 in self.weekdays:
                return moment
        return None

    @property
    def last_run(self) -> Job | None:
        return Job.objects.filter(kind=TRAIN.name, arguments__scheduled=True).first()
