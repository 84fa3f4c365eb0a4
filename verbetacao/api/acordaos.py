from uuid import UUID

from rest_framework.exceptions import NotFound
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from verbetacao.api.paging import PageQuery, paged, parameters
from verbetacao.catalog.export import Exporter
from verbetacao.corpus.models import PUBLISHED, Acordao
from verbetacao.database import snapshot


class Acordaos(APIView):
    @snapshot()
    def get(self, request: Request) -> Response:
        exporter = Exporter()
        return paged(
            request, exporter.rows(Acordao.objects.filter(PUBLISHED)), parameters(PageQuery, request), exporter.item
        )


class OneAcordao(APIView):
    @snapshot()
    def get(self, request: Request, uuid: UUID) -> Response:
        exporter = Exporter()
        row = exporter.rows(Acordao.objects.filter(PUBLISHED, uuid=uuid)).first()
        if not row:
            raise NotFound
        return Response(exporter.item(row))
