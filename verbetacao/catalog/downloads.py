from collections.abc import Iterator
from itertools import chain

from django.db.models import QuerySet
from django.http import StreamingHttpResponse
from django.utils.http import content_disposition_header

from verbetacao.catalog.export import FORMATS, Exporter
from verbetacao.corpus.models import Acordao
from verbetacao.database import snapshot


def download(acordaos: QuerySet[Acordao], kind: str) -> StreamingHttpResponse:
    write, content_type = FORMATS[kind]

    def chunks() -> Iterator[bytes]:
        with snapshot():
            exporter = Exporter()
            yield from write(exporter.items(acordaos), exporter.extra)

    # The first chunk is made now, while an error can still become a page.
    body = chunks()
    first = next(body, b"")
    headers = {"Content-Disposition": content_disposition_header(True, f"acordaos.{kind}")}
    response = StreamingHttpResponse(chain([first], body), content_type=content_type, headers=headers)
    # If the client hangs up, the transaction must end before this thread serves anyone else.
    response._resource_closers.append(body.close)  # type: ignore[attr-defined]
    return response
