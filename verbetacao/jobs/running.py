"""The one place where jobs run, in a worker or in a command."""

import logging
import os
import socket
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Generic

import msgspec
from django.db import InterfaceError, connection
from django.db.models import F, TextField, Value
from django.db.models.functions import Concat
from django.utils import timezone, translation
from django.utils.module_loading import import_string
from django.utils.translation import gettext as _
from tqdm import tqdm

from verbetacao.core.db.locks import Lock, try_lock
from verbetacao.core.db.queries import scalar
from verbetacao.core.errors import UserError
from verbetacao.jobs import queueing
from verbetacao.jobs.kinds import Arguments, Event, JobKind, Result, all_kinds, followers_of
from verbetacao.jobs.models import Job, State

logger = logging.getLogger(__name__)
SECONDS_BETWEEN_UPDATES = 0.5
Watcher = Callable[[str, float], None]


class CancelledError(Exception):
    pass


@dataclass
class Run:
    """What a job's function uses to report, and to start what comes next."""

    job: Job
    watcher: Watcher | None = None
    following: list[tuple[JobKind[Any, Any], Any]] = field(default_factory=list)  # with their arguments
    updated_at: float = 0

    def progress(self, stage: str, done: float) -> None:
        """`stage` is an untranslated message. This is also where a cancelled job stops."""
        if self.watcher:
            self.watcher(stage, done)
        if stage != self.job.stage:
            self.log(_(stage))
        elif time.monotonic() - self.updated_at < SECONDS_BETWEEN_UPDATES:
            return
        self.job.stage = stage
        self.updated_at = time.monotonic()
        if not Job.objects.filter(pk=self.job.pk, cancelling=False).update(stage=stage, done=min(done, 1)):
            raise CancelledError

    def log(self, message: str) -> None:
        line = f"{timezone.localtime():%H:%M:%S}  {message}\n"
        Job.objects.filter(pk=self.job.pk).update(log=Concat("log", Value(line), output_field=TextField()))

    def warn(self, message: str) -> None:
        """For the log, and for the terminal of a command."""
        self.log(message)
        if self.watcher:
            tqdm.write(message, sys.stderr)

    def report(self, result: object) -> None:
        """Keep the result so far, for the job's page and for a later attempt."""
        self.job.result = msgspec.to_builtins(result)
        Job.objects.filter(pk=self.job.pk).update(result=self.job.result)

    @property
    def in_worker(self) -> bool:
        """And not in a command."""
        return bool(self.job.queue)

    def then(self, kind: JobKind[Arguments, Any], arguments: Arguments) -> None:
        """A command runs what follows itself, so that it is all done when the command ends."""
        if self.in_worker:
            self.hand_over(kind, arguments)
        else:
            self.following.append((kind, arguments))

    def hand_over(self, kind: JobKind[Arguments, Any], arguments: Arguments) -> None:
        """Leave a job for the workers, unless it is one at a time and one is under way."""
        queueing.enqueue_unless_under_way(kind, arguments, self.job.user)

    def announce(self, event: Event) -> None:
        """As `then`, for each job that follows the event."""
        for kind in followers_of(event):
            self.then(kind, kind.follows[event])


def execute(job_id: int, watcher: Watcher | None = None) -> Run | None:
    """Run the job, unless another process has it or it is no longer waiting.

    The lock lives as long as this connection. A process that loses one loses the other, and can write no more.
    """
    with try_lock(Lock.JOB, job_id) as locked:
        if not locked or not _claim(job_id):
            return None
        run = Run(Job.objects.select_related("user").get(pk=job_id), watcher)
        with translation.override(run.job.language):
            _perform(run)
        return run


def _claim(job_id: int) -> bool:
    # So that the lock of a machine that lost power is freed in minutes, not hours.
    scalar("SELECT set_config('tcp_keepalives_idle', '60', false), set_config('tcp_keepalives_interval', '10', false)")
    claimed = Job.objects.filter(pk=job_id, state=State.QUEUED).update(
        state=State.RUNNING,
        attempts=F("attempts") + 1,
        worker=f"{socket.gethostname()}:{os.getpid()}",
        started_at=timezone.now(),
        stage="",
        done=0,
    )
    return bool(claimed)


def _perform(run: Run) -> None:
    job = run.job
    session = connection.connection
    changed_fields = ["state", "result", "error", "finished_at"]
    try:
        kind = all_kinds()[job.kind]
        function = import_string(kind.function)
        result = function(run, msgspec.convert(job.arguments, kind.arguments))
        job.result = msgspec.to_builtins(result)
        job.state = State.DONE
        job.done = 1
        changed_fields.append("done")
    except (CancelledError, KeyboardInterrupt):
        job.state = State.CANCELLED
    except (UserError, OSError) as error:
        job.state = State.FAILED
        job.error = str(error)
    except Exception as error:
        if connection.connection is not session or not connection.is_usable():
            # The database went away. The job stays as it is, and the sweep puts it back in line.
            raise InterfaceError(f"The database connection was lost during job {job.pk}.") from error
        logger.exception("Job %s failed.", job.pk)
        job.state = State.FAILED
        job.error = _("An unexpected error stopped it (%s). The server's log has the details.") % type(error).__name__
    job.finished_at = timezone.now()
    job.save(update_fields=changed_fields)


@dataclass(frozen=True)
class Finished(Generic[Result]):
    job: Job
    result: Result


def run_here(kind: JobKind[Arguments, Result], arguments: Arguments) -> Finished[Result]:
    """For commands: run a job, and those that follow it, in this process. Raises unless it gets done."""
    job = queueing.create(kind, arguments, queue="")
    with tqdm(total=1, disable=None, leave=False, bar_format="{desc} {percentage:3.0f}% {bar} {elapsed}") as bar:

        def show(stage: str, done: float) -> None:
            bar.n = min(done, 1)
            bar.set_description_str(_(stage))

        run = execute(job.pk, show)
    if run and run.job.state == State.FAILED:
        raise UserError(run.job.error)
    if not run or run.job.state != State.DONE:
        raise UserError(_("The job was cancelled."))
    for next_kind, next_arguments in run.following:
        run_here(next_kind, next_arguments)
    return Finished(run.job, msgspec.convert(run.job.result, kind.result))
