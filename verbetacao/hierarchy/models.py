from django.conf import settings
from django.db import models
from django.db.models import Q
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _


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
