"""Verbetes and their spellings."""

from typing import Any

from django.contrib.postgres.fields import ArrayField
from django.contrib.postgres.indexes import HashIndex
from django.db import models
from django.db.models import Q
from django.urls import reverse

MAX_LABEL = 1000


class Verbete(models.Model):
    """Never deleted: history and models refer to it by id."""

    label = models.TextField()
    key = models.TextField()
    # An admin chose the label, so it does not follow the commonest spelling.
    named = models.BooleanField(default=False)
    listed = models.BooleanField(default=False)  # it is in the vocabulary even while no header has it
    confirmed = models.BooleanField(default=True)  # false for one that an editor typed, until an admin has seen it
    retired = models.BooleanField(default=False)
    successors = ArrayField(models.IntegerField(), default=list)  # what it was merged into (one) or split into
    synonyms = ArrayField(models.TextField(), default=list)
    note = models.TextField(default="")
    codes = ArrayField(models.TextField(), default=list)  # in the vocabularies that it was imported from
    broader: "models.ManyToManyField[Verbete, Any]" = models.ManyToManyField(
        "self", symmetrical=False, related_name="narrower"
    )
    uses = models.IntegerField(default=0)  # published headers
    revision = models.BigIntegerField(db_index=True)  # grows whenever `current_vocabulary()` must see a change

    class Meta:
        indexes = (models.Index(fields=["-uses", "id"], name="verbete_by_uses"),)

    def __str__(self) -> str:
        return self.label

    def get_absolute_url(self) -> str:
        return reverse("verbete", args=[self.pk])


class Spelling(models.Model):
    """A way that a verbete has been written. Former names and synonyms stay here, so imports still resolve them."""

    verbete = models.ForeignKey(Verbete, models.PROTECT, related_name="spellings")
    text = models.TextField()
    key = models.TextField()
    uses = models.IntegerField(default=0)
    published = models.IntegerField(default=0)  # of those uses
    sealed = models.BooleanField(default=False)  # a secret, withdrawn or held decision has had it
    listed = models.BooleanField(default=False)  # an imported vocabulary or an admin gave it, so it is public anyway

    class Meta:
        indexes = (
            HashIndex(fields=["key"], name="spelling_by_key"),
            models.Index(fields=["id"], condition=Q(sealed=True), name="spelling_sealed"),
        )

    def __str__(self) -> str:
        return self.text


# A verbete may leave the site if a vocabulary lists it or a published header has it. One that only hidden decisions
# have may not. The same goes for each of its spellings.
PUBLIC_VERBETE = (Q(listed=True) | Q(uses__gt=0)) & Q(successors=[])
PUBLIC_SPELLING = Q(listed=True) | Q(published__gt=0)
HIDDEN_SPELLING = Q(sealed=True, published=0)
