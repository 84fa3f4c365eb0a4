"""The shapes that the API gives, for its OpenAPI description. The values themselves are built without them, for speed."""

from typing import Any

from drf_spectacular.utils import OpenApiResponse, extend_schema_field, inline_serializer
from rest_framework import serializers as s

Serializer = s.Serializer[None]


class Text(s.CharField):
    """DRF's own field takes a number too, which the schema says that it does not."""

    kinds: tuple[type, ...] = (str,)

    def to_internal_value(self, data: Any) -> str:
        if type(data) not in self.kinds:
            self.fail("invalid")
        return super().to_internal_value(data)


@extend_schema_field({"oneOf": [{"type": "string"}, {"type": "integer"}]})
class Identifier(Text):
    kinds = (str, int)


class Flag(s.BooleanField):
    def to_internal_value(self, data: Any) -> bool:
        return data if isinstance(data, bool) else self.fail("invalid")


def text(kind: type[Text] = Text, allow_blank: bool = True, **options: Any) -> Text:
    return kind(allow_blank=allow_blank, trim_whitespace=False, **options)


def texts(**options: Any) -> s.ListField:
    return s.ListField(child=s.CharField(), **options)


def shape(name: str, many: bool = False, /, **fields: Any) -> Any:
    """Fields may have names, such as `data` and `label`, that a serializer class keeps for itself."""
    return inline_serializer(name, fields, many=many)


def listed(item: Any) -> Any:
    return type(item)(many=True)


def page(name: str, item: Any, **more: Any) -> Any:
    return shape(
        name,
        next=s.CharField(allow_null=True, help_text="The next page's address, or null."),
        results=listed(item),
        **more,
    )


ERRORS = shape("Errors", errors=shape("Error", True, field=text(allow_null=True), code=text(), message=text()))
FAILURES = {
    "4XX": OpenApiResponse(
        ERRORS,
        "400: a field is wrong. 401: no valid token. 403: its scope is too narrow. 404: not found or not published. "
        "413: over 20 MB. 415: not JSON. 429: too many requests; see `Retry-After`.",
    )
}
ACORDAO = shape(
    "Acordao",
    uuid=s.UUIDField(help_text="Ours. It never changes."),
    id=text(help_text="The source's own."),
    **{name: text() for name in ("tribunal", "orgao", "relator", "processo")},
    data=s.DateField(allow_null=True),
    url=text(),
    ementa=text(),
    verbetacao=text(help_text="The header as text, in the site's style."),
    verbetes=texts(),
    groups=s.ListField(child=texts(), help_text="Each is a verbete followed by its qualifiers."),
    categories=texts(help_text="Empty until a hierarchy is published."),
    status=s.ChoiceField(["approved", "pending"]),
    provenance=s.ChoiceField(["imported", "ementa", "reviewed"], allow_null=True),
    extra=s.DictField(
        child=s.JSONField(allow_null=True), help_text="The source's columns that an admin chose to export."
    ),
)
CHANGE = shape(
    "Change",
    uuid=s.UUIDField(),
    deleted=s.BooleanField(help_text="If so, remove the decision from your copy."),
    acordao=type(ACORDAO)(allow_null=True, help_text="As it is now."),
)
RECEIPTS = shape(
    "Receipts",
    results=shape(
        "Receipt", True,
        uuid=s.UUIDField(allow_null=True, help_text="Null if the result is `unknown`."),
        result=s.ChoiceField(["added", "updated", "unchanged", "held", "unknown"], help_text="`held`: it was added, for an admin to settle. `unknown`: it only asked for secrecy, and the seal waits for its decision."),
        published=s.BooleanField(help_text="False while it awaits review, or is secret, withdrawn or held: the API does not give it then."),
        held=text(allow_null=True, help_text="Why it waits for an admin, if it does."),
        conflicts=texts(help_text="Fields that differ from the site's, which were kept."),
    ),
)  # fmt: skip
VERBETE = shape(
    "Verbete",
    id=s.IntegerField(),
    label=text(),
    synonyms=texts(),
    note=text(),
    codes=texts(),
    broader=s.ListField(child=s.IntegerField()),
    retired=s.BooleanField(),
    uses=s.IntegerField(),
    categories=texts(),
)
HIERARCHY = shape(
    "Hierarchy",
    version=s.IntegerField(allow_null=True),
    categories=shape(
        "Category", True,
        id=s.IntegerField(), name=text(), concepts=shape("Concept", True, key=text(), word=text(), parent=text(allow_null=True)),
    ),
)  # fmt: skip
_SCORED = {"label": text(), "score": s.FloatField(help_text="A probability."), "proposed": s.BooleanField()}
SUGGESTIONS = shape(
    "Suggestions",
    model=s.IntegerField(),
    knows_little=s.BooleanField(),
    results=shape(
        "Proposal", True,
        ementa=text(help_text="As it was read, without markup. A passage's `start` and `end` count its code points."),
        verbetacao=text(),
        suggestions=shape(
            "Suggestion", True, **_SCORED,
            passages=shape("Passage", True, start=s.IntegerField(), end=s.IntegerField(), text=text()),
            similar=shape("Similar", True, uuid=s.UUIDField(), id=text(), verbetacao=text()),
        ),
        categories=shape("SuggestedCategory", True, **_SCORED),
    ),
)  # fmt: skip
