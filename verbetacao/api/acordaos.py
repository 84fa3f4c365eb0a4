from typing import Any
from uuid import UUID

from django.db.models import Exists, OuterRef, QuerySet
from django.http import HttpResponseBase
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers
from rest_framework.exceptions import NotFound, ValidationError
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.utils.urls import replace_query_param

from ontology.text.folding import fold
from verbetacao.accounts.models import User
from verbetacao.api import schemas
from verbetacao.api.base import Endpoint, FileEndpoint, PageQuery, next_page, paged, parameters, take
from verbetacao.api.receiving import Sending, receive
from verbetacao.catalog.downloads import download
from verbetacao.catalog.export import FORMATS, Exporter
from verbetacao.catalog.search import search
from verbetacao.core.db.queries import snapshot
from verbetacao.corpus.models import MAX_LABEL, PUBLISHED, Acordao, Change, SiteState
from verbetacao.corpus.writes import last_change
from verbetacao.imports.reading.records import MAX_FIELD

MOST_PASSED_OVER = 20_000


class Filters(schemas.Serializer):
    q = schemas.text(required=False, max_length=500, help_text='Words, "a phrase", -excluded, or a process number.')
    verbete = schemas.text(required=False, max_length=MAX_LABEL, help_text="A verbete's label.")
    category = schemas.text(required=False, max_length=200, help_text="A published category's id or name.")
    tribunal = schemas.text(required=False, max_length=MAX_FIELD, help_text="In any letter case.")
    date_from = serializers.DateField(required=False)
    date_to = serializers.DateField(required=False)


class ListQuery(Filters, PageQuery):
    pass


def _found(asked: dict[str, Any], exporter: Exporter) -> QuerySet[Acordao]:
    if "category" in asked:
        # An unpublished hierarchy is not to be searched either.
        known = exporter.hierarchy.tree.by_name() if exporter.hierarchy else []
        ids = {fold(name): number for number, name in known} | {str(number): number for number, _name in known}
        if fold(asked["category"]) not in ids:
            raise ValidationError({"category": "No published category has this id or name."})
        asked = asked | {"category": ids[fold(asked["category"])]}
    return search(Acordao.objects.filter(PUBLISHED), asked)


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
        return paged(request, exporter.rows(_found(asked, exporter)), asked, exporter.item)

    @extend_schema(
        operation_id="send_acordaos",
        summary="Send decisions",
        request=Sending,
        responses={200: schemas.RECEIPTS} | schemas.FAILURES,
    )
    def post(self, request: Request) -> Response:
        """Add or update decisions, as an import does: sending one twice changes nothing. If one is refused, none is stored. Needs the scope `write`."""
        user = request.user if isinstance(request.user, User) else None
        return Response({"results": receive(request.data, user)})


class OneAcordao(Endpoint):
    @extend_schema(
        operation_id="get_acordao", summary="Read one decision", responses={200: schemas.ACORDAO} | schemas.FAILURES
    )
    @snapshot()
    def get(self, request: Request, uuid: UUID) -> Response:
        exporter = Exporter()
        row = exporter.rows(Acordao.objects.filter(PUBLISHED, uuid=uuid)).first()
        if not row:
            raise NotFound
        return Response(exporter.item(row))


def _latest_changes(asked: dict[str, Any]) -> tuple[list[dict[str, Any]], bool]:
    """Without those that a later one supersedes, which would only send the same decision twice.

    A page looks at only so many. It then ends on the last of them, superseded or not, so that it is never empty.
    """
    changes: QuerySet[Any, Any] = Change.objects.values("pk", "acordao", "acordao__uuid")
    reach = Change.objects.filter(pk__gt=asked["cursor"]).order_by("pk").values_list("pk", flat=True)
    end = reach[MOST_PASSED_OVER:].first()
    latest = changes.exclude(Exists(Change.objects.filter(acordao=OuterRef("acordao"), pk__gt=OuterRef("pk"))))
    if end is None:
        return take(latest, asked)
    found, more = take(latest.filter(pk__lt=end), asked)
    return found if more or len(found) == asked["page_size"] else [*found, changes.get(pk=end)], True


class FeedQuery(PageQuery):
    epoch = schemas.text(
        required=False, max_length=100, help_text="The last answer's. If it is not the site's, the feed starts over."
    )


CHANGE_PAGE = schemas.page(
    "ChangePage",
    schemas.CHANGE,
    cursor=serializers.IntegerField(),
    epoch=schemas.text(help_text="It changes when the site is restored from a backup. Empty your copy then."),
)


class Changes(Endpoint):
    @extend_schema(
        operation_id="list_changes",
        summary="Follow the changes",
        parameters=[FeedQuery],
        responses={200: CHANGE_PAGE} | schemas.FAILURES,
    )
    @snapshot()
    def get(self, request: Request) -> Response:
        """The decisions that changed after `cursor`, in the order of their last changes. Keep the answer's `cursor` and `epoch` for the next call."""
        asked = parameters(FeedQuery, request)
        exporter = Exporter()
        epoch = SiteState.load().feed_epoch
        if asked.get("epoch", epoch) != epoch:
            asked["cursor"] = 0
        if asked["cursor"] > last_change():
            raise ValidationError({"cursor": "This site never gave that cursor. Start the mirror afresh from 0."})
        changes, more = _latest_changes(asked)
        uuids = {change["acordao"]: change["acordao__uuid"] for change in changes}
        # Always as it is now, so that the text of one that has become secret is never replayed.
        now = {row["pk"]: exporter.item(row) for row in exporter.rows(Acordao.objects.filter(PUBLISHED, pk__any=uuids))}
        cursor = changes[-1]["pk"] if changes else asked["cursor"]
        results = [{"uuid": uuid, "deleted": pk not in now, "acordao": now.get(pk)} for pk, uuid in uuids.items()]
        following = replace_query_param(next_page(request, cursor), "epoch", epoch) if more else None
        return Response({"next": following, "cursor": cursor, "epoch": epoch, "results": results})


class Export(FileEndpoint):
    @extend_schema(
        operation_id="export_acordaos",
        tags=["acordaos"],
        summary="Download decisions as a file",
        parameters=[Filters, OpenApiParameter("kind", str, "path", enum=list(FORMATS))],
        responses={(200, kind.split(";")[0]): OpenApiTypes.BINARY for _, kind in FORMATS.values()} | schemas.FAILURES,
    )
    def get(self, request: Request, kind: str) -> HttpResponseBase:
        """Every matching decision, as one file."""
        if kind not in FORMATS:
            raise NotFound
        return download(_found(parameters(Filters, request), Exporter()), kind)
