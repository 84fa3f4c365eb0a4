from operator import attrgetter
from typing import ClassVar, cast
from uuid import uuid4

from django.conf import settings
from django.contrib.postgres.fields import ArrayField
from django.contrib.postgres.indexes import GinIndex
from django.contrib.postgres.search import SearchVectorField
from django.db import models
from django.db.models import F, Q
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from ontology.headers.grammar import Style
from verbetacao.core.db.queries import Singleton
from verbetacao.corpus.fields import FIELD_NAMES, HIDING_FLAGS, DecisionFields
from verbetacao.corpus.header import Header, HeaderField
from verbetacao.corpus.secrecy.models import SealKind
from verbetacao.corpus.verbetes import models as verbete_models  # noqa: F401 (so that Django finds them)
from verbetacao.database import CellDecoder

MAX_EMENTA = 1_000_000
MAX_HEADER = 200


class Status(models.TextChoices):
    """How far a decision's review has got. Secrecy is apart from it: see `VISIBLE`."""

    PENDING = "pending", _("Awaiting review")
    APPROVED = "approved", _("Approved")


class Provenance(models.TextChoices):
    """Where the approved header came from."""

    NONE = "", _("Awaiting review")
    IMPORTED = "imported", _("Imported")
    EMENTA = "ementa", _("Taken from the ementa")
    REVIEWED = "reviewed", _("Approved by an editor")


# `Acordao.approved`, `.hidden` and `.published` say the same of a decision in memory.
APPROVED = Q(status=Status.APPROVED.value)
VISIBLE = Q(**dict.fromkeys(HIDING_FLAGS, False))
PUBLISHED = APPROVED & VISIBLE  # what is exported and learned from
PENDING = Q(status=Status.PENDING.value, withdrawn=False, held=False)  # what editors are given, secret or not


_hiding_flags = attrgetter(*HIDING_FLAGS)


class KeptManager(models.Manager["Acordao"]):
    """Leaves out the discarded decisions."""

    def get_queryset(self) -> models.QuerySet["Acordao"]:
        return super().get_queryset().filter(discarded=False)


class Acordao(models.Model):
    """Changed only through `writes.save`."""

    uuid = models.UUIDField(default=uuid4, unique=True)
    source_id = models.CharField(_("Id at the source"), default="", blank=True)
    tribunal = models.CharField(_("Court"), default="", blank=True)
    orgao = models.CharField(_("Panel"), default="", blank=True)
    relator = models.CharField(_("Rapporteur"), default="", blank=True)
    processo = models.CharField(_("Process number"), default="", blank=True)
    data = models.DateField(_("Date"), null=True, blank=True)
    url = models.CharField(_("Link to the full text"), default="", blank=True)
    ementa = models.TextField(_("Ementa"))
    body_start = models.IntegerField(default=0)  # past the ementa's own header, when that was taken as the header
    header: "models.Field[Header, Header]" = HeaderField(_("Header"), default=list)
    verbete_ids = ArrayField(models.IntegerField(), default=list)  # the header's, for the index
    rejected_ids = ArrayField(models.IntegerField(), default=list)
    category_verdicts = models.JSONField(_("Categories"), default=dict)  # category id: accepted or not
    status = models.CharField(choices=Status, default=Status.PENDING.value)
    provenance = models.CharField(choices=Provenance, default=Provenance.NONE)
    secret = models.BooleanField(_("Under judicial secrecy"), default=False)
    withdrawn = models.BooleanField(_("Withdrawn"), default=False)
    held = models.BooleanField(_("Held for an administrator"), default=False)  # it has an open `Hold`
    # Its import was undone, or it was a duplicate. Only its history remains.
    discarded = models.BooleanField(default=False)
    edited_fields = ArrayField(models.CharField(), default=list)  # by people, so no import may overwrite them
    version = models.IntegerField(default=0)
    changed_at = models.DateTimeField(default=timezone.now)

    everything: ClassVar[models.Manager["Acordao"]] = models.Manager()
    objects: ClassVar[KeptManager] = KeptManager()

    class Meta:
        indexes = (
            GinIndex(fields=["verbete_ids"], name="acordao_by_verbete"),
            models.Index(F("data").desc(nulls_last=True), F("id").desc(), name="acordao_by_date"),
            models.Index(F("data").desc(nulls_last=True), F("id").desc(), condition=PENDING, name="acordao_pending"),
            models.Index(fields=["id"], condition=Q(secret=True), name="acordao_secret"),
            models.Index(fields=["id"], condition=~Q(category_verdicts={}), name="acordao_with_verdicts"),
            models.Index(fields=["tribunal"], name="acordao_by_court"),
        )
        constraints = (
            models.CheckConstraint(
                condition=Q(status=Status.PENDING.value, provenance="", verbete_ids=[])
                | (APPROVED & ~Q(provenance="") & ~Q(verbete_ids=[])),
                name="approved_means_a_header",
            ),
            models.CheckConstraint(condition=Q(discarded=False) | Q(withdrawn=True), name="discarded_is_withdrawn"),
        )

    def __str__(self) -> str:
        number = self.processo or self.source_id
        title = " ".join(filter(None, (self.tribunal, number)))
        return title or str(_("Decision"))

    def get_absolute_url(self) -> str:
        return reverse("acordao", args=[self.uuid])

    def as_fields(self) -> DecisionFields:
        return cast(DecisionFields, {name: self.__dict__[name] for name in FIELD_NAMES})

    @property
    def body(self) -> str:
        """What a model reads."""
        return self.ementa[self.body_start :]

    @property
    def approved(self) -> bool:
        return self.status == Status.APPROVED

    @property
    def hidden(self) -> bool:
        return any(_hiding_flags(self))

    @property
    def published(self) -> bool:
        return self.approved and not self.hidden

    @property
    def seal_kinds(self) -> list[str]:
        """The seals that it must have. An undone import is no withdrawal."""
        kinds = [SealKind.SECRET.value] if self.secret else []
        if self.withdrawn and not self.discarded:
            kinds.append(SealKind.WITHDRAWN.value)
        return kinds

    @property
    def link(self) -> str:
        """The full text's address, if it is safe to follow."""
        return self.url if self.url.lower().startswith(("http://", "https://")) else ""


class Source(models.Model):
    """The row that a decision was last imported from, whole, and what identifies it in a later import."""

    acordao = models.OneToOneField(Acordao, models.PROTECT, primary_key=True, db_constraint=False)
    row = models.JSONField(decoder=CellDecoder)
    digests = models.JSONField()  # of each field as it was read
    id_key = models.BigIntegerField(null=True, db_index=True)
    fingerprint = models.BigIntegerField(db_index=True)
    # For a discarded duplicate: the decision that stands, which its row means from then on.
    superseded_by = models.ForeignKey(
        Acordao, models.PROTECT, null=True, related_name="+", db_index=False, db_constraint=False
    )

    def __str__(self) -> str:
        return str(self.pk)


class Listing(models.Model):
    """Decisions that a batch of an import named, changed or not. Undoing the import deletes it."""

    batch = models.CharField(db_index=True)  # as in `Revision`; empty for what the API was sent
    acordao_ids = ArrayField(models.BigIntegerField())
    fields = ArrayField(models.CharField())  # those that their rows gave
    last_revision = models.BigIntegerField()  # when it was written

    def __str__(self) -> str:
        return self.batch


class SearchEntry(models.Model):
    acordao = models.OneToOneField(
        Acordao, models.PROTECT, primary_key=True, db_constraint=False, related_name="search"
    )
    vector = SearchVectorField()

    class Meta:
        indexes = (GinIndex(fields=["vector"], name="search_by_word"),)

    def __str__(self) -> str:
        return str(self.pk)


class Action(models.TextChoices):
    IMPORT = "import", _("Imported")
    CREATE = "create", _("Created")
    APPROVE = "approve", _("Header approved")
    CORRECT = "correct", _("Details corrected")
    RESTORE = "restore", _("Earlier header restored")
    REOPEN = "reopen", _("Sent back to review")
    VOCABULARY = "vocabulary", _("Vocabulary edited")
    UNDO = "undo", _("Undone")
    SEAL = "seal", _("Hidden by a seal")
    LIFT = "lift", _("Seal lifted")
    SETTLE = "settle", _("Hold settled")


class Revision(models.Model):
    """One step in a decision's history. A trigger refuses to change or delete it."""

    acordao = models.ForeignKey(Acordao, models.PROTECT, related_name="revisions", db_constraint=False)
    action = models.CharField(choices=Action)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, db_index=False)
    at = models.DateTimeField(default=timezone.now)
    before = models.JSONField()  # the fields that changed; empty for a new decision
    after = models.JSONField()
    details = models.JSONField(default=dict, decoder=CellDecoder)  # see `history.StepDetails`
    batch = models.CharField(default="", db_index=False)  # the import or vocabulary edit that it was part of

    class Meta:
        ordering = ("-id",)
        indexes = (models.Index(fields=["batch"], name="revision_by_batch"),)

    def __str__(self) -> str:
        return self.get_action_display()


class Change(models.Model):
    """What a reader of this decision would see has changed. Ids are in commit order; see `writes.writing`."""

    acordao = models.ForeignKey(Acordao, models.PROTECT, db_index=False, db_constraint=False)

    class Meta:
        indexes = (models.Index(fields=["acordao", "id"], name="change_by_acordao"),)

    def __str__(self) -> str:
        return str(self.pk)


class SiteState(Singleton):
    feed_epoch = models.CharField(default="0")  # a restore changes it, and mirrors then start afresh
    index_format = models.IntegerField(default=0)  # see `rebuilding`


class Preferences(Singleton):
    header_style = models.CharField(
        _("Header style"),
        default=Style.KOLLEMATA.value,
        choices=[
            (Style.KOLLEMATA.value, "Penhora. Devedor – intimação. (Kollemata)"),
            (Style.UPPER.value, "PENHORA. DEVEDOR – INTIMAÇÃO."),
            (Style.DASHES.value, "PENHORA – DEVEDOR – INTIMAÇÃO."),
            (Style.CNJ.value, "PENHORA. DEVEDOR. INTIMAÇÃO. (CNJ)"),
        ],
    )
    exported_columns = ArrayField(models.TextField(), default=list, blank=True)

    @property
    def style(self) -> Style:
        return Style(self.header_style)
