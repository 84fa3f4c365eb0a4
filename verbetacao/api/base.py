"""What the endpoints share: validation and pages."""

from collections.abc import Callable
from typing import Any

from django.db.models import QuerySet
from rest_framework import negotiation, serializers
from rest_framework.exceptions import NotFound, ValidationError
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.utils.urls import replace_query_param
from rest_framework.views import APIView


class Endpoint(APIView):
    metadata_class = None


class AnyAccept(negotiation.DefaultContentNegotiation):
    def select_renderer(self, request: Request, renderers: Any, format_suffix: str | None = None) -> Any:
        return renderers[0], renderers[0].media_type


class FileEndpoint(Endpoint):
    """Its answer's type follows from its address, and its errors are JSON, whatever the client says it accepts."""

    content_negotiation_class = AnyAccept


class Missing(Endpoint):
    schema = None

    def http_method_not_allowed(self, request: Any, *arguments: Any, **options: Any) -> Any:
        raise NotFound("There is no such endpoint; /api/docs/ lists them. Mind the final slash.")


class Digits(serializers.IntegerField):
    """DRF's own field takes `1.0` and `1_0` too."""

    def to_internal_value(self, data: Any) -> int:
        return super().to_internal_value(data if data.isascii() and data.isdigit() else "")


class PageQuery(serializers.Serializer[None]):
    cursor = Digits(default=0, min_value=0, max_value=2**62, help_text="From the last page's `next`.")
    page_size = Digits(default=200, min_value=1, max_value=1000)


def checked(kind: type[serializers.Serializer[None]], values: Any) -> dict[str, Any]:
    sent = kind(data=values)
    sent.is_valid(raise_exception=True)
    return dict(sent.validated_data)


def parameters(kind: type[serializers.Serializer[None]], request: Request) -> dict[str, Any]:
    # A mistyped filter that was ignored would give a wrong answer that looks right.
    if unknown := request.query_params.keys() - kind().fields.keys():
        raise ValidationError(dict.fromkeys(unknown, "There is no such parameter."))
    if repeated := [name for name, values in request.query_params.lists() if len(values) > 1]:
        raise ValidationError(dict.fromkeys(repeated, "Give this parameter once."))
    asked = checked(kind, request.query_params.dict())
    # A search form sends the fields that were left blank too.
    return {name: value for name, value in asked.items() if str(value).strip()}


def next_page(request: Request, cursor: int) -> str:
    return replace_query_param(request.build_absolute_uri(), "cursor", cursor)


def take(rows: QuerySet[Any, Any], asked: dict[str, Any]) -> tuple[list[dict[str, Any]], bool]:
    """A page in order of id, which no edit changes, and whether there are more."""
    found = list(rows.filter(pk__gt=asked["cursor"]).order_by("pk")[: asked["page_size"] + 1])
    return found[: asked["page_size"]], len(found) > asked["page_size"]


def paged(
    request: Request, rows: QuerySet[Any, Any], asked: dict[str, Any], item: Callable[[dict[str, Any]], Any]
) -> Response:
    found, more = take(rows, asked)
    return Response(
        {"next": next_page(request, found[-1]["pk"]) if more else None, "results": [item(row) for row in found]}
    )
