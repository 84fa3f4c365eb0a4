"""What the editor's screen sends."""

from typing import Any

from django.http import HttpRequest
from django.utils.translation import gettext as _
from rest_framework import serializers

from ontology.text.cleaning import one_line
from verbetacao.core.errors import UserError
from verbetacao.core.web import json_body
from verbetacao.corpus.models import MAX_EMENTA, MAX_HEADER, MAX_LABEL
from verbetacao.imports.reading.records import MAX_FIELD

MAX_SKIPPED = 5000
Serializer = serializers.Serializer[None]


def _ids(most: int = 4 * MAX_HEADER) -> serializers.ListField:
    return serializers.ListField(
        child=serializers.IntegerField(min_value=1, max_value=2**31 - 1), max_length=most, default=list
    )


class PastedDetails(Serializer):
    tribunal = serializers.CharField(allow_blank=True, max_length=MAX_FIELD, default="")
    processo = serializers.CharField(allow_blank=True, max_length=MAX_FIELD, default="")
    day = serializers.DateField(allow_null=True, default=None)


class Subject(Serializer):
    """A stored decision, or pasted text."""

    uuid = serializers.UUIDField(required=False, allow_null=True)
    text = serializers.CharField(required=False, allow_blank=True, max_length=MAX_EMENTA + 1)
    details = PastedDetails(required=False)


class Place(Serializer):
    """Where the editor is."""

    query = serializers.CharField(allow_blank=True, max_length=4000, default="")
    since = serializers.DateTimeField()
    skipped = serializers.ListField(child=serializers.UUIDField(), max_length=MAX_SKIPPED, default=list)


class Move(Subject):
    """Leave one decision, and open the given one or else the queue's next."""

    leaving = serializers.UUIDField(required=False, allow_null=True)
    place = Place()


class Rerank(Subject):
    accepted = _ids()
    rejected = _ids()


class HeaderEntry(Serializer):
    id = serializers.IntegerField(min_value=1, required=False, allow_null=True)
    label = serializers.CharField(max_length=MAX_LABEL)  # type: ignore[assignment]
    qualifies = serializers.BooleanField(default=False)

    def validate_label(self, label: str) -> str:
        return one_line(label)


class Submitted(Serializer):
    id = serializers.UUIDField()
    version = serializers.IntegerField(min_value=0, max_value=2**31 - 1)
    header = serializers.ListField(child=HeaderEntry(), max_length=MAX_HEADER)
    rejected = _ids()
    proposed = _ids()
    categories = serializers.DictField(child=serializers.BooleanField(), default=dict)
    shown_categories = serializers.ListField(child=serializers.IntegerField(), max_length=1000, required=False)
    model = serializers.IntegerField(min_value=1, max_value=2**31, allow_null=True, default=None)
    seconds = serializers.FloatField(min_value=0, default=0)


class Approve(Subject):
    submission = Submitted()
    place = Place(required=False)


class Flagged(Serializer):
    uuid = serializers.UUIDField()
    comment = serializers.CharField(max_length=2000)
    colleague = serializers.IntegerField(min_value=1, max_value=2**31, allow_null=True, default=None)


def read(kind: type[Serializer], request: HttpRequest) -> dict[str, Any]:
    sent = kind(data=json_body(request))
    if not sent.is_valid():
        raise UserError(_("Something that was sent is missing or too long (%s).") % ", ".join(sent.errors))
    return dict(sent.validated_data)
