"""Put jobs in line, and keep them from getting stuck there."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta
from typing import Any

import msgspec
from django.conf import settings
from django.db import IntegrityError, transaction
from django.db.models import Q
from django.utils import timezone, translation
from django.utils.translation import gettext as _

from verbetacao.accounts.models import User
from verbetacao.core.db.locks import Lock, try_lock_until_commit
from verbetacao.core.errors import ConflictError
from verbetacao.jobs.kinds import Arguments, Event, JobKind, followers_of
from verbetacao.jobs.models import ACTIVE, Job, State

logger = logging.getLogger(__name__)
MAX_ATTEMPTS = 3
RESEND_AFTER = timedelta(minutes=1)
COMMAND_STARTS_IN = timedelta(seconds=5)  # from making its job's row to taking the lock


def create(kind: JobKind[Arguments, Any], arguments: Arguments, queue: str, user: User | None = None) -> Job:
    if kind.one_at_a_time:
        release_abandoned()
    with _unless_under_way():
        return Job.objects.create(
            kind=kind.name,
            arguments=msgspec.to_builtins(arguments),
            queue=queue,
            one_at_a_time=kind.one_at_a_time,
            user=user,
            language=translation.get_language() or settings.LANGUAGE_CODE,
        )


@contextmanager
def _unless_under_way() -> Iterator[None]:
    """A constraint lets only one job be active, of a kind that runs one at a time."""
    try:
        with transaction.atomic():
            yield
    except IntegrityError as error:
        raise ConflictError(_("A job of this kind is already waiting or running.")) from error


def enqueue(kind: JobKind[Arguments, Any], arguments: Arguments, user: User | None = None) -> Job:
    job = create(kind, arguments, kind.queue, user)
    transaction.on_commit(lambda: _send(job))
    return job


def enqueue_unless_under_way(kind: JobKind[Arguments, Any], arguments: Arguments, user: User | None = None) -> None:
    """For a job that the site starts by itself. If its kind runs one at a time, one that is under way is enough."""
    with suppress(ConflictError):
        enqueue(kind, arguments, user)


def announce(event: Event, user: User | None = None) -> None:
    """Start the jobs that follow the event."""
    for kind in followers_of(event):
        enqueue_unless_under_way(kind, kind.follows[event], user)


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
    with _unless_under_way():
        changed = again.update(
            state=State.QUEUED, cancelling=False, attempts=0, error="", sent_at=None, finished_at=None
        )
    if changed:
        transaction.on_commit(lambda: _send(job))


def release_abandoned() -> None:
    """Whoever runs a job holds its lock, so one whose lock is free has lost its process."""
    running = Q(state=State.RUNNING)
    never_started = Q(state=State.QUEUED, queue="", created_at__lte=timezone.now() - COMMAND_STARTS_IN)
    for job in Job.objects.filter(running | never_started):
        with transaction.atomic():
            if try_lock_until_commit(Lock.JOB, job.pk):
                _release(job)


def _release(job: Job) -> None:
    still_active = Job.objects.filter(pk=job.pk, state__in=ACTIVE)
    if job.cancelling:
        still_active.update(state=State.CANCELLED, finished_at=timezone.now())
    elif job.queue and job.attempts < MAX_ATTEMPTS:
        still_active.update(state=State.QUEUED, sent_at=None)
    else:
        with translation.override(job.language):
            error = _("The process that was running it stopped.")
        still_active.update(state=State.FAILED, error=error, finished_at=timezone.now())


def sweep() -> None:
    release_abandoned()
    unheard = Q(sent_at=None) | Q(sent_at__lt=timezone.now() - RESEND_AFTER)
    for job in Job.objects.filter(unheard, state=State.QUEUED).exclude(queue="").order_by("pk"):
        _send(job)
