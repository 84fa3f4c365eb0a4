from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.urls import reverse
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from verbetacao.core.db.queries import Singleton
from verbetacao.corpus.header import Header, HeaderField
from verbetacao.corpus.models import Acordao
from verbetacao.hierarchy.models import Hierarchy

KNOWS_LITTLE_BELOW = 100  # approved decisions


class PromotionResult(models.TextChoices):
    """Whether a new version went into service, and why."""

    FIRST = "first", _("Put in service: there was no usable model to compare it with.")
    UNTESTED = "untested", _("Put in service: too few decisions to compare models, so the newest is used.")
    NO_WORSE = "no_worse", _("Put in service: it is no worse than the model before it.")
    TRANSFORMER = "transformer", _("The model before it, with a transformer that improves its held-out scores.")
    WORSE = "worse", _("Not put in service: it is clearly worse than the current model.")
    PAUSED = "paused", _("Not put in service: automatic promotion is paused.")


class ModelVersion(models.Model):
    """A trained model. Its files and scores never change."""

    created_at = models.DateTimeField(auto_now_add=True)
    folder = models.CharField()  # in the storage; empty once pruned
    decisions = models.IntegerField()
    verbetes = models.IntegerField()
    last_change = models.BigIntegerField()  # in the change log, when its training set was read
    seconds = models.FloatField()
    scores = models.JSONField()
    f1_by_decision = models.JSONField()  # for comparing two versions on the same held-out decisions
    weakest = models.JSONField(default=list)  # rows of `classifier.evaluation.LabelScore`
    verdict = models.CharField(choices=PromotionResult)
    difference = models.FloatField(null=True)  # in F1@5, from the model that was in service
    encoder = models.CharField(default="")  # the transformer that it also has, if any
    # Inside `folder`, which it shares with the version that it was added to.
    transformer_folder = models.CharField(default="")
    current = models.BooleanField(default=False)
    served_at = models.DateTimeField(null=True)  # when it last went into service
    unreadable = models.TextField(default="")  # why its files were refused, if they were

    class Meta:
        ordering = ("-id",)
        constraints = (
            models.UniqueConstraint(fields=["current"], condition=models.Q(current=True), name="one_current_model"),
        )

    def __str__(self) -> str:
        return gettext("Model %d") % self.pk

    def get_absolute_url(self) -> str:
        return reverse("model", args=[self.pk])

    @property
    def knows_little(self) -> bool:
        return self.decisions < KNOWS_LITTLE_BELOW

    @property
    def usable(self) -> bool:
        return bool(self.folder) and not self.unreadable


class CategoryVersion(models.Model):
    """A model's part for the categories of one hierarchy. Its files are inside the model's folder."""

    model = models.ForeignKey(ModelVersion, models.PROTECT)
    hierarchy = models.ForeignKey(Hierarchy, models.PROTECT)
    folder = models.CharField()

    class Meta:
        constraints = (models.UniqueConstraint(fields=["model", "hierarchy"], name="one_fit_a_hierarchy"),)

    def __str__(self) -> str:
        return self.folder


class Suggestion(models.Model):
    """What a model proposed for a decision that awaits review. It orders the queues, and is never exported."""

    acordao = models.OneToOneField(Acordao, models.PROTECT, primary_key=True)
    acordao_version = models.IntegerField()
    model = models.ForeignKey(ModelVersion, models.PROTECT)
    ranked = models.JSONField()  # pairs of a verbete's id and its probability, best first
    header: "models.Field[Header, Header]" = HeaderField()
    category_ids = ArrayField(models.IntegerField(), default=list)  # those proposed
    categories = models.JSONField(default=list)  # as `ranked`, for every category
    reranked = models.BooleanField(default=False)  # by the model's transformer
    certainty = models.FloatField(db_index=True)  # the F1 that its header can expect

    def __str__(self) -> str:
        return str(self.pk)


class Doubt(models.Model):
    """What a model that had not seen this approved header would have suggested, where that disagrees with it."""

    acordao = models.OneToOneField(Acordao, models.PROTECT, primary_key=True)
    verbete_ids = ArrayField(models.IntegerField())  # the header that it is about
    strength = models.FloatField(db_index=True)
    ranked = models.JSONField()  # as a suggestion's

    def __str__(self) -> str:
        return str(self.pk)


class Policy(Singleton):
    """What the admins have set about retraining."""

    transformer = models.JSONField(null=True)  # the recipe, if one is to be added after every retraining
    paused = models.BooleanField(default=False)  # automatic promotion, since a rollback
    min_changes = models.PositiveIntegerField(default=20)
