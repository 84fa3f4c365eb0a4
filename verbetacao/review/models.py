from django.conf import settings
from django.db import models

from verbetacao.corpus.models import Acordao
from verbetacao.learning.models import ModelVersion


class Lease(models.Model):
    """An editor has this decision open, so the queues pass over it until the lease expires."""

    acordao = models.OneToOneField(Acordao, models.PROTECT, primary_key=True)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT)
    expires_at = models.DateTimeField()

    def __str__(self) -> str:
        return str(self.pk)


class Approval(models.Model):
    """One review, as the dashboard counts it. The history itself is the corpus's."""

    submission = models.UUIDField(primary_key=True)  # made by the browser, so that sending it twice counts once
    acordao = models.ForeignKey(Acordao, models.PROTECT)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT)
    at = models.DateTimeField(auto_now_add=True, db_index=True)
    again = models.BooleanField(default=False)  # the decision already had an approved header
    seconds = models.FloatField()
    model = models.ForeignKey(ModelVersion, models.PROTECT, null=True)
    proposed = models.SmallIntegerField()
    kept = models.SmallIntegerField()  # of those proposed
    added = models.SmallIntegerField()

    def __str__(self) -> str:
        return str(self.pk)


class Flag(models.Model):
    """A comment for a colleague. While it is open, the decision is in the flagged queue alone."""

    acordao = models.ForeignKey(Acordao, models.PROTECT, related_name="flags")
    author = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    colleague = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")
    comment = models.TextField()
    at = models.DateTimeField(auto_now_add=True)
    closed_at = models.DateTimeField(null=True)

    class Meta:
        ordering = ("id",)

    def __str__(self) -> str:
        return self.comment
