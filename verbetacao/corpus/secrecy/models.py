"""Seals, holds, and the keys by which seals and decisions find each other."""

from typing import ClassVar

from django.conf import settings
from django.db import models
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from verbetacao.corpus.history import import_job_id


class LookupKey(models.Model):
    """See `matching.lookup`."""

    pk = models.CompositePrimaryKey("key", "owner")
    key = models.BigIntegerField()
    owner = models.BigIntegerField()  # the id of a decision, or of a seal

    class Meta:
        abstract = True

    def __str__(self) -> str:
        return str(self.key)


class DecisionKey(LookupKey):
    pass


class SealKind(models.TextChoices):
    """Each is also the name of a decision's flag."""

    SECRET = "secret", _("Under judicial secrecy")
    WITHDRAWN = "withdrawn", _("Withdrawn")


class StandingManager(models.Manager["Seal"]):
    def get_queryset(self) -> models.QuerySet["Seal"]:
        return super().get_queryset().filter(lifted_at=None)


class Seal(models.Model):
    """That a decision must not be published. It is never deleted, and stands whatever becomes of the decision's row."""

    kind = models.CharField(choices=SealKind)
    decision = models.UUIDField(null=True, db_index=True)  # none, while the site has not had it
    title = models.TextField()
    marks = models.JSONField()  # see `matching.marks.Marks`
    boilerplate = models.BooleanField(null=True)  # other cases have its text; unknown until it is first matched
    # It is a row's that named no court. It stays as that row had it, beside the own seal of any decision that it finds.
    any_court = models.BooleanField(default=False)
    batch = models.CharField(default="")  # the import that brought it, as in `Revision`
    imposed_at = models.DateTimeField(default=timezone.now)
    imposed_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")
    lifted_at = models.DateTimeField(null=True)
    lifted_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")
    lifted_because = models.TextField(default="")

    objects: ClassVar[models.Manager["Seal"]] = models.Manager()
    standing: ClassVar[StandingManager] = StandingManager()

    def __str__(self) -> str:
        return self.title

    @classmethod
    def listed(cls) -> models.QuerySet["Seal"]:
        """As admins count them: without a row's seal that stands beside its decision's own, and is lifted with it."""
        return cls.objects.exclude(any_court=True, decision__isnull=False)

    @property
    def import_id(self) -> int | None:
        return import_job_id(self.batch)


class SealKey(LookupKey):
    pass


class HoldReason(models.TextChoices):
    TEXT = "text", _("It has nearly the same text as a secret or withdrawn decision.")
    ID = "id", _("It has the id of a secret or withdrawn decision.")
    NUMBER = "number", _("It has the process number of a secret or withdrawn decision.")
    DUPLICATE = "duplicate", _("It is nearly the same as a decision that the site has.")


class Settlement(models.TextChoices):
    RELEASED = "released", _("It is another decision")
    SEALED = "sealed", _("It is the sealed decision")
    MERGED = "merged", _("It is a correction")
    DROPPED = "dropped", _("It is a needless copy")
    LAPSED = "lapsed", _("What it was held for is gone")


class Hold(models.Model):
    """A question for an admin: is this decision a sealed one, or a copy of its twin? It is hidden meanwhile."""

    acordao = models.ForeignKey("corpus.Acordao", models.PROTECT, related_name="holds")
    reason = models.CharField(choices=HoldReason)
    grounds = models.CharField(default="")  # see `rules.grounds`
    seal = models.ForeignKey(Seal, models.PROTECT, null=True)
    twin = models.ForeignKey("corpus.Acordao", models.PROTECT, null=True, related_name="+")
    # The decision, held for the seal's id or number, whose text this one has. See `copies`.
    copy_of = models.ForeignKey("corpus.Acordao", models.PROTECT, null=True, related_name="+")
    at = models.DateTimeField(default=timezone.now)
    settlement = models.CharField(choices=Settlement, default="", db_index=True)
    settled_at = models.DateTimeField(null=True)
    settled_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")

    class Meta:
        constraints = (
            models.CheckConstraint(condition=Q(seal__isnull=True) ^ Q(twin__isnull=True), name="hold_has_one_cause"),
        )

    def __str__(self) -> str:
        return self.get_reason_display()
