"""Jobs that beat starts."""

import json
from datetime import datetime, time, timedelta
from typing import Any

import msgspec
from django.conf import settings
from django.utils import timezone
from django_celery_beat.models import CrontabSchedule, PeriodicTask

from verbetacao.jobs.kinds import Arguments, JobKind, all_kinds
from verbetacao.jobs.models import Job, State
from verbetacao.jobs.queueing import enqueue_unless_under_way

BEATS_TURN = timedelta(minutes=1)  # in which a running beat starts the job itself
STALE_BACKUP = timedelta(days=2)


def nightly(name: str, kind: JobKind[Arguments, Any], arguments: Arguments, at: time) -> PeriodicTask:
    """The schedule of this name, made on first use. It follows the site's time zone if that changes."""
    task = PeriodicTask.objects.select_related("crontab").filter(name=name).first()
    if task is None:
        crontab = CrontabSchedule.objects.create(minute=str(at.minute), hour=str(at.hour), timezone=settings.TIME_ZONE)
        keywords = {"kind": kind.name, **msgspec.to_builtins(arguments)}
        defaults = {"task": "start_job", "kwargs": json.dumps(keywords), "crontab": crontab}
        task, _created = PeriodicTask.objects.get_or_create(name=name, defaults=defaults)
        return task
    if str(task.crontab.timezone) != settings.TIME_ZONE:
        task.crontab.timezone = settings.TIME_ZONE
        task.crontab.save()
    return task


def last_due(task: PeriodicTask) -> datetime | None:
    """The latest time, up to now, that its schedule names."""
    cron = task.crontab.schedule
    now = timezone.localtime(timezone=task.crontab.timezone)
    days = (now.date() - timedelta(ago) for ago in range(8))
    times = (
        datetime.combine(day, time(hour, minute), now.tzinfo)
        for day in days
        if day.isoweekday() % 7 in cron.day_of_week
        for hour in cron.hour
        for minute in cron.minute
    )
    return max((each for each in times if each <= now), default=None)


def start(kind_name: str, arguments: dict[str, Any]) -> None:
    """A job as a schedule stores it. Beat can fire twice, and then the second finds the first under way."""
    kind = all_kinds()[kind_name]
    enqueue_unless_under_way(kind, msgspec.convert(arguments, kind.arguments))


def start_overdue() -> None:
    """Beat passes over a time at which the machine was off. Each such job runs once, however many times it missed."""
    for task in PeriodicTask.objects.filter(task="start_job", enabled=True).select_related("crontab"):
        due = last_due(task)
        last_fired = task.last_run_at or task.date_changed
        if not due or last_fired >= due or timezone.now() - due < BEATS_TURN:
            continue
        arguments = json.loads(task.kwargs)
        kind_name = arguments.pop("kind")
        started = Job.objects.filter(kind=kind_name, arguments__contains=arguments, created_at__gte=due)
        if not started.exists():
            start(kind_name, arguments)


def last_backup() -> datetime | None:
    kind_names = [kind.name for kind in all_kinds().values() if kind.writes_backup]
    done = Job.objects.filter(kind__in=kind_names, state=State.DONE)
    return done.values_list("started_at", flat=True).first()


def backup_is_stale() -> bool:
    """A new site has until its first nights have passed."""
    since = last_backup() or Job.objects.values_list("created_at", flat=True).last()
    return since is not None and timezone.now() - since > STALE_BACKUP
