import json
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

from verbetacao.accounts.models import User
from verbetacao.api import schemas
from verbetacao.api.base import Endpoint, FileEndpoint, PageQuery, checked, next_page, paged, parameters, take
from verbetacao.catalog.downloads import download
from verbetacao.catalog.export import FORMATS, Exporter
from verbetacao.catalog.search import search
from verbetacao.corpus.batches import prepare
from verbetacao.corpus.merging import Merger
from verbetacao.corpus.models import MAX_EMENTA, MAX_HEADER, MAX_LABEL, PUBLISHED, Acordao, Change
from verbetacao.corpus.reading.arguments import EXPORTED_NAMES
from verbetacao.corpus.reading.records import MAX_FIELD, Reader
from verbetacao.corpus.reading.tables import as_row, parsed
from verbetacao.corpus.writes import plain
from verbetacao.database import snapshot
from verbetacao.jobs.queueing import enqueue

MOST_POSTED = 1000


class Filters(schemas.Serializer):
    q = serializers.CharField(
        required=False, max_length=500, help_text='Words, "a phrase", -excluded, or a process number.'
    )
    verbete = serializers.CharField(required=False, max_length=MAX_LABEL, help_text="A label.")
    category = serializers.IntegerField(
        required=False, min_value=1, max_value=2**31 - 1, help_text="An id from the hierarchy."
    )
    tribunal = serializers.CharField(required=False, max_length=MAX_FIELD)
    date_from = serializers.DateField(required=False)
    date_to = serializers.DateField(required=False)


class ListQuery(Filters, PageQuery):
    pass


def _found(asked: dict[str, Any], exporter: Exporter) -> QuerySet[Acordao]:
    # An unpublished hierarchy is not to be searched either.
    return (
        Acordao.objects.none()
        if "category" in asked and not exporter.hierarchy
        else search(Acordao.objects.filter(PUBLISHED), asked)
    )


SENT = schemas.shape(
    "SentAcordao",
    ementa=serializers.CharField(max_length=MAX_EMENTA),
    **{
        name: schemas.text(required=False, max_length=MAX_FIELD)
        for name in ("id", "tribunal", "orgao", "relator", "processo")
    },
    data=serializers.DateField(required=False, allow_null=True),
    url=schemas.text(required=False, max_length=2000),
    verbetacao=schemas.text(required=False, max_length=20_000, help_text="A header counts as approved."),
    verbetes=serializers.ListField(
        child=serializers.CharField(max_length=MAX_LABEL), required=False, max_length=MAX_HEADER
    ),
    segredo_justica=serializers.BooleanField(required=False),
)


class Sending(schemas.Serializer):
    acordaos = type(SENT)(many=True, min_length=1, max_length=MOST_POSTED)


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
        asked, exporter = parameters(ListQuery, request), Exporter()
        return paged(request, exporter.rows(_found(asked, exporter)), asked, exporter.item)

    @extend_schema(
        operation_id="send_acordaos",
        summary="Send decisions",
        request=Sending,
        responses={200: schemas.RECEIPTS} | schemas.FAILURES,
    )
    def post(self, request: Request) -> Response:
        """Add or update decisions, as an import does: sending one twice changes nothing. Needs the scope `write`."""
        sent = checked(Sending, request.data)["acordaos"]
        records = []
        for number, (values, raw) in enumerate(zip(sent, dict(request.data)["acordaos"], strict=True)):
            # Other keys are kept with the source, and one that speaks of secrecy is heeded however it is spelled.
            cells = parsed(json.dumps(raw | {name: plain(value) for name, value in values.items()}))
            records.append(Reader().record(as_row(number, cells)))
            if records[-1].rejection:
                raise ValidationError({"acordaos": {str(number): records[-1].rejection}})
        outcomes = Merger(request.user if isinstance(request.user, User) else None).merge(list(map(prepare, records)))
        if any(each.result != "unchanged" and each.acordao and not each.acordao.provenance for each in outcomes):
            enqueue("suggest")
        names = {field: name for name, field in EXPORTED_NAMES.items()}
        receipts = [
            {"uuid": each.acordao.uuid, "result": each.result, "conflicts": list(map(names.get, each.conflicts))}
            for each in outcomes
            if each.acordao
        ]
        return Response({"results": receipts})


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


class Changes(Endpoint):
    @extend_schema(
        operation_id="list_changes",
        summary="Follow the changes",
        parameters=[PageQuery],
        responses={200: schemas.page("ChangePage", schemas.CHANGE, cursor=serializers.IntegerField())}
        | schemas.FAILURES,
    )
    @snapshot()
    def get(self, request: Request) -> Response:
        """The decisions that changed after `cursor`, in order. Keep the answer's `cursor` for the next call."""
        asked, exporter = parameters(PageQuery, request), Exporter()
        changes, more = take(Change.objects.values("pk", "acordao", "acordao__uuid"), asked)
        uuids = {change["acordao"]: change["acordao__uuid"] for change in changes}
        # Always as it is now, so that the text of one that has become secret is never replayed.
        now = {row["pk"]: exporter.item(row) for row in exporter.rows(Acordao.objects.filter(PUBLISHED, pk__any=uuids))}
        cursor = changes[-1]["pk"] if changes else asked["cursor"]
        results = [{"uuid": uuid, "deleted": pk not in now, "acordao": now.get(pk)} for pk, uuid in uuids.items()]
        return Response({"next": next_page(request, cursor) if more else None, "cursor": cursor, "results": results})


class Export(FileEndpoint):
    @extend_schema(
        operation_id="export_acordaos",
        summary="Download decisions as a file",
        parameters=[Filters, OpenApiParameter("kind", str, "path", enum=list(FORMATS))],
        responses={(200, kind.split(";")[0]): OpenApiTypes.BINARY for _, kind in FORMATS.values()} | schemas.FAILURES,
    )
    def get(self, request: Request, kind: str) -> HttpResponseBase:
        """Every matching decision, as one file."""
        if kind not in FORMATS:
            raise NotFound
        return download(_found(parameters(Filters, request), Exporter()), kind)
