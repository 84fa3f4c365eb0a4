from collections.abc import Callable
from typing import Any

from django.db.models import QuerySet
from drf_spectacular.utils import inline_serializer
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.utils.urls import replace_query_param


class PageQuery(serializers.Serializer[None]):
    cursor = serializers.IntegerField(default=0, min_value=0, max_value=2**62, help_text="From the last page's `next`.")
    page_size = serializers.IntegerField(default=200, min_value=1, max_value=1000)


def parameters(kind: type[serializers.Serializer[None]], request: Request) -> dict[str, Any]:
    query = kind(data=request.query_params)
    query.is_valid(raise_exception=True)
    return dict(query.validated_data)


def next_page(request: Request, cursor: int) -> str:
    return replace_query_param(request.build_absolute_uri(), "cursor", cursor)


def take(rows: QuerySet[Any, dict[str, Any]], asked: dict[str, Any]) -> tuple[list[dict[str, Any]], bool]:
    """A page in order of id, which no edit changes, and whether there are more."""
    found = list(rows.filter(pk__gt=asked["cursor"]).order_by("pk")[: asked["page_size"] + 1])
    return found[: asked["page_size"]], len(found) > asked["page_size"]


def paged(
    request: Request, rows: QuerySet[Any, dict[str, Any]], asked: dict[str, Any], item: Callable[[dict[str, Any]], Any]
) -> Response:
    found, more = take(rows, asked)
    return Response(
        {"next": next_page(request, found[-1]["pk"]) if more else None, "results": [item(row) for row in found]}
    )


def page_schema(item: type[serializers.Serializer[None]], **more: Any) -> serializers.Serializer[None]:
    fields = {"next": serializers.URLField(allow_null=True), "results": item(many=True), **more}
    return inline_serializer(f"{item.__name__}Page", fields)
