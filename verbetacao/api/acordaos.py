"""Listing, reading, sending and downloading decisions."""

from collections.abc import Mapping
from dataclasses import fields
from typing import Any
from uuid import UUID

from django.db.models import QuerySet
from django.http import HttpResponseBase
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers
from rest_framework.exceptions import NotFound, ValidationError
from rest_framework.request import Request
from rest_framework.response import Response

from ontology.text.folding import fold
from verbetacao.accounts.models import User
from verbetacao.api import schemas
from verbetacao.api.base import Endpoint, FileEndpoint, parameters
from verbetacao.api.paging import PageQuery, Pager
from verbetacao.api.receiving import Sending, receive
from verbetacao.catalog.downloads import download
from verbetacao.catalog.export import Exporter
from verbetacao.catalog.formats import FORMATS
from verbetacao.catalog.search import Filters, search
from verbetacao.core.db.queries import snapshot
from verbetacao.corpus.models import PUBLISHED, Acordao
from verbetacao.corpus.verbetes.models import MAX_LABEL
from verbetacao.corpus.verbetes.vocabulary import current_vocabulary
from verbetacao.hierarchy import placement
from verbetacao.hierarchy.categories import Categories
from verbetacao.imports.reading.records import MAX_FIELD

MEDIA_TYPES = [file_format.content_type.split(";")[0] for file_format in FORMATS.values()]


class FilterQuery(schemas.Serializer):
    q = schemas.text(required=False, max_length=500, help_text='Words, "a phrase", -excluded, or a process number.')
    verbete = schemas.text(required=False, max_length=MAX_LABEL, help_text="A verbete's label.")
    category = schemas.text(required=False, max_length=200, help_text="A published category's id or name.")
    tribunal = schemas.text(required=False, max_length=MAX_FIELD, help_text="In any letter case.")
    date_from = serializers.DateField(required=False)
    date_to = serializers.DateField(required=False)


class ListQuery(FilterQuery, PageQuery):
    pass


def _found(asked: Mapping[str, Any], categories: Categories) -> QuerySet[Acordao]:
    """`asked` has the values of a `FilterQuery`."""
    given = {field.name: asked[field.name] for field in fields(Filters) if field.name in asked}
    if "category" in given:
        given["category"] = _category_id(given["category"], categories)
    return search(Acordao.objects.filter(PUBLISHED), Filters(**given))


def _category_id(id_or_name: str, categories: Categories) -> int:
    """These are the published ones: a hierarchy that is not exported is not to be searched either."""
    known = {fold(name): category_id for category_id, name in categories.alphabetical()}
    known |= {str(category_id): category_id for category_id in categories.names}
    if fold(id_or_name) not in known:
        raise ValidationError({"category": "No published category has this id or name."})
    return known[fold(id_or_name)]


class Acordaos(Endpoint):
    @extend_schema(
        operation_id="list_acordaos",
        summary="List approved decisions",
        parameters=[ListQuery],
        responses={200: schemas.page("AcordaoPage", schemas.ACORDAO)} | schemas.FAILURES,
    )
    @snapshot()
    def get(self, request: Request) -> Response:
        """Approved decisions, in the order that they were added. Secret and withdrawn ones are never among them."""
        asked = parameters(ListQuery, request)
        exporter = Exporter()
        pager = Pager.of(asked)
        after_cursor = _found(asked, exporter.categories).filter(pk__gt=pager.cursor)
        page = pager.page(exporter.items_by_id(after_cursor, most=pager.needed))
        return Response({"next": page.next_address(request), "results": list(page.items.values())})

    @extend_schema(
        operation_id="send_acordaos",
        summary="Send decisions",
        description="Add or update decisions, as an import does: sending one twice changes nothing. "
        "If one is refused, none is stored. Needs the scope `write`.",
        request=Sending,
        responses={200: schemas.RECEIPTS} | schemas.FAILURES,
    )
    def post(self, request: Request) -> Response:
        user = request.user if isinstance(request.user, User) else None
        return Response({"results": receive(request.data, user)})


class OneAcordao(Endpoint):
    @extend_schema(
        operation_id="get_acordao", summary="Read one decision", responses={200: schemas.ACORDAO} | schemas.FAILURES
    )
    @snapshot()
    def get(self, request: Request, uuid: UUID) -> Response:
        found = Exporter().items_by_id(Acordao.objects.filter(PUBLISHED, uuid=uuid))
        if not found:
            raise NotFound
        [item] = found.values()
        return Response(item)


class Export(FileEndpoint):
    @extend_schema(
        operation_id="export_acordaos",
        tags=["acordaos"],
        summary="Download decisions as a file",
        parameters=[FilterQuery, OpenApiParameter("kind", str, "path", enum=list(FORMATS))],
        responses={(200, media_type): OpenApiTypes.BINARY for media_type in MEDIA_TYPES} | schemas.FAILURES,
    )
    def get(self, request: Request, kind: str) -> HttpResponseBase:
        """Every matching decision, as one file."""
        if kind not in FORMATS:
            raise NotFound
        categories = placement.published_categories(current_vocabulary())
        found = _found(parameters(FilterQuery, request), categories)
        return download(found, kind)
