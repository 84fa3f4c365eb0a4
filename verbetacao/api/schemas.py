"""The shapes that the API gives, for its OpenAPI description. For speed, the values are built without them."""

from typing import Any

from drf_spectacular.utils import OpenApiResponse, extend_schema_field, inline_serializer
from rest_framework import serializers

from verbetacao.corpus.models import Provenance

Serializer = serializers.Serializer[None]


class Text(serializers.CharField):
    """DRF's own field takes a number too, which the schema says that it does not."""

    kinds: tuple[type, ...] = (str,)

    def to_internal_value(self, data: Any) -> str:
        if type(data) not in self.kinds:
            self.fail("invalid")
        return super().to_internal_value(data)


@extend_schema_field({"oneOf": [{"type": "string"}, {"type": "integer"}]})
class Identifier(Text):
    kinds = (str, int)


class Flag(serializers.BooleanField):
    def to_internal_value(self, data: Any) -> bool:
        return data if isinstance(data, bool) else self.fail("invalid")


def text(kind: type[Text] = Text, allow_blank: bool = True, **options: Any) -> Text:
    return kind(allow_blank=allow_blank, trim_whitespace=False, **options)


def texts(**options: Any) -> serializers.ListField:
    return serializers.ListField(child=serializers.CharField(), **options)


def shape(name: str, /, **fields: Any) -> Any:
    """Fields may have names, such as `data` and `label`, that a serializer class keeps for itself."""
    return inline_serializer(name, fields)


def list_of(name: str, /, **fields: Any) -> Any:
    return inline_serializer(name, fields, many=True)


def page(name: str, item: Any, **more: Any) -> Any:
    return shape(
        name,
        next=serializers.CharField(allow_null=True, help_text="The next page's address, or null."),
        results=type(item)(many=True),
        **more,
    )


ERRORS = shape("Errors", errors=list_of("Error", field=text(allow_null=True), code=text(), message=text()))
FAILURES = {
    "4XX": OpenApiResponse(
        ERRORS,
        "400: a field is wrong. 401: no valid token. 403: its scope is too narrow. 404: not found or not published. "
        "413: over 20 MB. 415: not JSON. 429: too many requests; see `Retry-After`.",
    )
}
ACORDAO = shape(
    "Acordao",
    uuid=serializers.UUIDField(help_text="Ours. It never changes."),
    id=text(help_text="The source's own."),
    **{name: text() for name in ("tribunal", "orgao", "relator", "processo")},
    data=serializers.DateField(allow_null=True),
    url=text(),
    ementa=text(),
    verbetacao=text(help_text="The header as text, in the site's style."),
    verbetes=texts(),
    groups=serializers.ListField(child=texts(), help_text="Each is a verbete followed by its qualifiers."),
    categories=texts(help_text="Empty until a hierarchy is published."),
    status=serializers.ChoiceField(["approved", "pending"]),
    provenance=serializers.ChoiceField([value for value in Provenance.values if value], allow_null=True),
    extra=serializers.DictField(
        child=serializers.JSONField(allow_null=True), help_text="The source's columns that an admin chose to export."
    ),
)
CHANGE = shape(
    "Change",
    uuid=serializers.UUIDField(),
    deleted=serializers.BooleanField(help_text="If so, remove the decision from your copy."),
    acordao=type(ACORDAO)(allow_null=True, help_text="As it is now."),
)
RECEIPTS = shape(
    "Receipts",
    results=list_of(
        "Receipt",
        uuid=serializers.UUIDField(allow_null=True, help_text="Null if the result is `unknown`."),
        result=serializers.ChoiceField(
            ["added", "updated", "unchanged", "held", "unknown"],
            help_text="`held`: it was added, for an admin to settle. "
            "`unknown`: it only asked for secrecy, and the seal waits for its decision.",
        ),
        published=serializers.BooleanField(
            help_text="False while it awaits review, or is secret, withdrawn or held: the API does not give it then."
        ),
        held=text(allow_null=True, help_text="Why it waits for an admin, if it does."),
        conflicts=texts(help_text="Fields that differ from the site's, which were kept."),
    ),
)
VERBETE = shape(
    "Verbete",
    id=serializers.IntegerField(),
    label=text(),
    synonyms=texts(),
    note=text(),
    codes=texts(),
    broader=serializers.ListField(child=serializers.IntegerField()),
    retired=serializers.BooleanField(),
    uses=serializers.IntegerField(),
    categories=texts(),
)
HIERARCHY = shape(
    "Hierarchy",
    version=serializers.IntegerField(allow_null=True),
    categories=list_of(
        "Category",
        id=serializers.IntegerField(),
        name=text(),
        concepts=list_of("Concept", key=text(), word=text(), parent=text(allow_null=True)),
    ),
)
_SCORED = {
    "label": text(),
    "score": serializers.FloatField(help_text="A probability."),
    "proposed": serializers.BooleanField(),
}
SUGGESTIONS = shape(
    "Suggestions",
    model=serializers.IntegerField(),
    knows_little=serializers.BooleanField(),
    results=list_of(
        "Proposal",
        ementa=text(help_text="As it was read, without markup. A passage's `start` and `end` count its code points."),
        verbetacao=text(),
        suggestions=list_of(
            "Suggestion",
            **_SCORED,
            passages=list_of("Passage", start=serializers.IntegerField(), end=serializers.IntegerField(), text=text()),
            similar=list_of("Similar", uuid=serializers.UUIDField(), id=text(), verbetacao=text()),
        ),
        categories=list_of("SuggestedCategory", **_SCORED),
    ),
)
