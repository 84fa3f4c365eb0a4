"""Jobs that beat starts."""

import json
from datetime import time
from typing import Any

from django.conf import settings
from django_celery_beat.models import CrontabSchedule, PeriodicTask


def nightly(name: str, kind: str, at: time, **arguments: Any) -> PeriodicTask:
    """The schedule of this name, made on first use. It follows the site's time zone if that changes."""
    task = PeriodicTask.objects.select_related("crontab").filter(name=name).first()
    if task is None:
        crontab = CrontabSchedule.objects.create(minute=str(at.minute), hour=str(at.hour), timezone=settings.TIME_ZONE)
        defaults = {"task": "start_job", "kwargs": json.dumps({"kind": kind, **arguments}), "crontab": crontab}
        return PeriodicTask.objects.get_or_create(name=name, defaults=defaults)[0]
    if str(task.crontab.timezone) != settings.TIME_ZONE:
        task.crontab.timezone = settings.TIME_ZONE
        task.crontab.save()
    return task
