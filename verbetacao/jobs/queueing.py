"""Put jobs in line, and keep them from getting stuck there."""

import logging
from contextlib import suppress
from datetime import timedelta
from typing import Any

from django.conf import settings
from django.db import IntegrityError, transaction
from django.db.models import Q
from django.utils import timezone, translation
from django.utils.translation import gettext as _

from verbetacao.accounts.models import User
from verbetacao.core.db.locks import Lock
from verbetacao.core.db.queries import scalar
from verbetacao.core.errors import ConflictError
from verbetacao.jobs.kinds import KINDS
from verbetacao.jobs.models import ACTIVE, Job, State

logger = logging.getLogger(__name__)
MAX_ATTEMPTS = 3
RESEND_AFTER = timedelta(minutes=1)


def create(kind: str, arguments: dict[str, Any], queue: str, user: User | None = None) -> Job:
    one_at_a_time = KINDS[kind].one_at_a_time
    if one_at_a_time:
        release_abandoned()
    language = translation.get_language() or settings.LANGUAGE_CODE
    try:
        with transaction.atomic():
            return Job.objects.create(
                kind=kind, arguments=arguments, queue=queue, one_at_a_time=one_at_a_time, user=user, language=language
            )
    except IntegrityError as error:
        raise ConflictError(_("A job of this kind is already waiting or running.")) from error


def enqueue(kind: str, user: User | None = None, **arguments: Any) -> Job:
    job = create(kind, arguments, KINDS[kind].queue, user)
    transaction.on_commit(lambda: _send(job))
    return job


def enqueue_unless_under_way(kind: str, user: User | None = None, **arguments: Any) -> None:
    """For a job that the site starts by itself. If its kind runs one at a time, one that is under way is enough."""
    with suppress(ConflictError):
        enqueue(kind, user, **arguments)


def _send(job: Job) -> None:
    from kombu.exceptions import OperationalError

    from verbetacao.celery import app

    try:
        app.send_task("run_job", [job.pk], queue=job.queue, expires=2 * RESEND_AFTER.total_seconds())
    except OperationalError:
        logger.warning("Redis is not answering; job %s will be sent when it is back.", job.pk)
    else:
        Job.objects.filter(pk=job.pk).update(sent_at=timezone.now())


def cancel(job_id: int) -> None:
    """A running job stops at its next step."""
    Job.objects.filter(pk=job_id, state=State.QUEUED).update(state=State.CANCELLED, finished_at=timezone.now())
    Job.objects.filter(pk=job_id, state=State.RUNNING).update(cancelling=True)


def retry(job: Job) -> None:
    again = Job.objects.filter(pk=job.pk, state__in=(State.FAILED, State.CANCELLED)).exclude(queue="")
    try:
        with transaction.atomic():
            changed = again.update(
                state=State.QUEUED, cancelling=False, attempts=0, error="", sent_at=None, finished_at=None
            )
    except IntegrityError as error:
        raise ConflictError(_("A job of this kind is already waiting or running.")) from error
    if changed:
        transaction.on_commit(lambda: _send(job))


def release_abandoned() -> None:
    """Whoever runs a job holds its lock, so one whose lock is free has lost its process."""
    just_made = Q(state=State.QUEUED, created_at__gt=timezone.now() - timedelta(seconds=5))
    for job in Job.objects.filter(Q(state=State.RUNNING) | Q(queue="", state=State.QUEUED) & ~just_made):
        with transaction.atomic():
            if not scalar("SELECT pg_try_advisory_xact_lock(%s, %s)", int(Lock.JOB), job.pk):
                continue
            still = Job.objects.filter(pk=job.pk, state__in=ACTIVE)
            if job.cancelling:
                still.update(state=State.CANCELLED, finished_at=timezone.now())
            elif job.queue and job.attempts < MAX_ATTEMPTS:
                still.update(state=State.QUEUED, sent_at=None)
            else:
                with translation.override(job.language):
                    error = _("The process that was running it stopped.")
                still.update(state=State.FAILED, error=error, finished_at=timezone.now())


def sweep() -> None:
    release_abandoned()
    unheard = Q(sent_at=None) | Q(sent_at__lt=timezone.now() - RESEND_AFTER)
    for job in Job.objects.filter(unheard, state=State.QUEUED).exclude(queue="").order_by("pk"):
        _send(job)
