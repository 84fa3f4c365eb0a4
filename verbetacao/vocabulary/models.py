"""These tables belong to the app label `curation`, whose migrations are in `verbetacao.hierarchy`."""

from django.conf import settings
from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.utils.translation import gettext_lazy as _

from verbetacao.corpus.verbetes.models import Verbete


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
        app_label = "curation"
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
        app_label = "curation"
        constraints = (models.UniqueConstraint(fields=["first", "second"], name="dismissed_once"),)

    def __str__(self) -> str:
        return f"{self.first_id} {self.second_id}"
