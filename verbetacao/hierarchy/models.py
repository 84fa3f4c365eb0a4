from dataclasses import dataclass
from functools import cached_property

import msgspec
from django.conf import settings
from django.db import models
from django.db.models import Max, Q
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from ontology.hierarchy.parameters import Parameters, SettledParameters
from ontology.hierarchy.quality import Quality


class Status(models.TextChoices):
    PROVISIONAL = "provisional", _("Provisional")  # built by a training; it serves suggestions until one is published
    DRAFT = "draft", _("Draft")
    STEP = "step", _("Earlier draft")  # kept for undo
    PUBLISHED = "published", _("Published")
    FORMER = "former", _("Formerly published")


IN_SERVICE = (Status.PUBLISHED, Status.PROVISIONAL)  # a site has at most one version with either


@dataclass(frozen=True)
class CategorySummary:
    decisions: int
    verbetes: int
    examples: list[str]  # the labels of its most used verbetes
    cohesion: float | None  # None unless it has several roots


@dataclass(frozen=True)
class Summary:
    """How the published decisions fell into a version's categories, when it was stored."""

    decisions: int
    uncategorised: int
    categories: dict[int, CategorySummary]


@dataclass(frozen=True)
class Built:
    """The last clustering that a version comes from."""

    asked: Parameters
    parameters: SettledParameters
    quality: Quality


class LightManager(models.Manager["Hierarchy"]):
    """Leaves the large columns to be read when they are used."""

    def get_queryset(self) -> models.QuerySet["Hierarchy"]:
        return super().get_queryset().defer("tree", "summary_json")


class Hierarchy(models.Model):
    """One version of the tree. Only its status and its public names ever change: each edit makes a new row."""

    status = models.CharField(choices=Status)
    tree = models.JSONField()  # see `Tree.to_json`
    summary_json = models.JSONField(db_column="summary")
    built_json = models.JSONField(db_column="built")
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

    @cached_property
    def summary(self) -> Summary:
        return msgspec.convert(self.summary_json, Summary, str_keys=True)

    @cached_property
    def built(self) -> Built:
        return msgspec.convert(self.built_json, Built)


def last_category_id() -> int:
    """The highest that any version has given out."""
    return Hierarchy.objects.aggregate(last=Max("last_id"))["last"] or 0
