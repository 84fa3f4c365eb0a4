from datetime import timedelta
from pathlib import PurePath

from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from verbetacao.jobs.kinds import all_kinds

SILENCE = timedelta(seconds=35)  # after which a process counts as gone


ESTIMATED_FROM = 0.02  # of a job that must be done before its end is foretold


class State(models.TextChoices):
    QUEUED = "queued", _("Waiting")
    RUNNING = "running", _("Running")
    DONE = "done", _("Done")
    FAILED = "failed", _("Failed")
    CANCELLED = "cancelled", _("Cancelled")


ACTIVE = (State.QUEUED, State.RUNNING)


class Job(models.Model):
    kind = models.CharField()
    arguments = models.JSONField(default=dict)
    queue = models.CharField()  # empty when a command runs the job itself
    one_at_a_time = models.BooleanField(default=False)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True)
    language = models.CharField()
    state = models.CharField(choices=State, default=State.QUEUED, db_index=True)
    cancelling = models.BooleanField(default=False)
    undone = models.BooleanField(default=False)
    attempts = models.SmallIntegerField(default=0)
    worker = models.CharField(default="")
    stage = models.CharField(default="")
    done = models.FloatField(default=0)
    log = models.TextField(default="")
    result = models.JSONField(default=dict)
    error = models.TextField(default="")
    created_at = models.DateTimeField(auto_now_add=True)
    sent_at = models.DateTimeField(null=True)
    started_at = models.DateTimeField(null=True)
    finished_at = models.DateTimeField(null=True)

    class Meta:
        ordering = ("-id",)
        constraints = (
            models.UniqueConstraint(
                fields=["kind"], condition=models.Q(one_at_a_time=True, state__in=ACTIVE), name="one_at_a_time"
            ),
        )

    def __str__(self) -> str:
        return gettext(all_kinds()[self.kind].title)

    def get_absolute_url(self) -> str:
        return reverse("job", args=[self.pk])

    @property
    def file_name(self) -> str:
        """For a job whose arguments are a `FileArguments`."""
        path = self.arguments.get("upload") or self.arguments.get("path", "")
        return PurePath(path).name

    @property
    def active(self) -> bool:
        return self.state in ACTIVE

    @property
    def seconds(self) -> float | None:
        if not self.started_at:
            return None
        end = self.finished_at or timezone.now()
        return (end - self.started_at).total_seconds()

    @property
    def seconds_left(self) -> float | None:
        if self.state != State.RUNNING or self.done < ESTIMATED_FROM or self.seconds is None:
            return None
        return self.seconds * (1 - self.done) / self.done


class Process(models.Model):
    """A worker or the scheduler, as last heard from."""

    name = models.CharField(primary_key=True)
    queues = models.JSONField(default=list)
    seen_at = models.DateTimeField()

    class Meta:
        ordering = ("name",)

    def __str__(self) -> str:
        return self.name

    @property
    def alive(self) -> bool:
        return timezone.now() - self.seen_at < SILENCE


def served_queues() -> set[str]:
    return {queue for process in Process.objects.all() if process.alive for queue in process.queues}
