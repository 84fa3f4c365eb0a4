from django.conf import settings
from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.db.models import Q
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from verbetacao.corpus.models import Verbete


class Status(models.TextChoices):
    PROVISIONAL = "provisional", _("Provisional")  # built by a training; it serves suggestions until one is published
    DRAFT = "draft", _("Draft")
    STEP = "step", _("Earlier draft")  # kept for undo
    PUBLISHED = "published", _("Published")
    FORMER = "former", _("Formerly published")


class LightManager(models.Manager["Hierarchy"]):
    def get_queryset(self) -> models.QuerySet["Hierarchy"]:
        return super().get_queryset().defer("tree", "summary")


class Hierarchy(models.Model):
    """One version of the tree. Only its status and its public names ever change: each edit makes a new row."""

    status = models.CharField(choices=Status)
    tree = models.JSONField()
    summary = models.JSONField()  # see `summaries.summarise`
    built = models.JSONField()  # the parameters and the quality of its last clustering
    public_names = models.JSONField(default=dict)  # see `withholding.public_names`
    last_id = models.IntegerField()  # of a category; ids are never used twice
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True)
    created_at = models.DateTimeField(auto_now_add=True)
    published_at = models.DateTimeField(null=True)

    objects = LightManager()

    class Meta:
        ordering = ("-id",)
        constraints = (
            models.UniqueConstraint(
                fields=["status"],
                condition=Q(status__in=["provisional", "draft", "published"]),
                name="one_of_each_status",
            ),
        )

    def __str__(self) -> str:
        return gettext("Version %d") % self.pk


class EditKind(models.TextChoices):
    RENAME = "rename", _("Renamed")
    DESCRIBE = "describe", _("Synonyms or note changed")
    MERGE = "merge", _("Merged")
    SPLIT = "split", _("Split")
    RETIRE = "retire", _("Retired from use")
    REINSTATE = "reinstate", _("Brought back into use")
    CONFIRM = "confirm", _("Confirmed")


class VocabularyEdit(models.Model):
    """The headers that it changed are the revisions of its batch."""

    kind = models.CharField(choices=EditKind)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True)
    at = models.DateTimeField(auto_now_add=True)
    verbete_ids = ArrayField(models.IntegerField())  # the one edited first, and then any that it became
    labels = ArrayField(models.TextField())  # before, and then after
    before = models.JSONField()  # what undo puts back
    after = models.JSONField(default=dict)
    headers = models.IntegerField()
    undone_at = models.DateTimeField(null=True)

    class Meta:
        ordering = ("-id",)

    def __str__(self) -> str:
        return self.get_kind_display()

    @property
    def change(self) -> str:
        return " → ".join(filter(None, [self.labels[0], " + ".join(self.labels[1:])]))

    @property
    def batch(self) -> str:
        return f"vocabulary-{self.pk}"


class Dismissal(models.Model):
    """An admin has said that these two are not duplicates."""

    first = models.ForeignKey(Verbete, models.PROTECT, related_name="+")
    second = models.ForeignKey(Verbete, models.PROTECT, related_name="+")

    class Meta:
        constraints = (models.UniqueConstraint(fields=["first", "second"], name="dismissed_once"),)

    def __str__(self) -> str:
        return f"{self.first_id} {self.second_id}"
