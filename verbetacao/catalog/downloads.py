"""A search's results as a file in the browser or from the API."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain

from django.db.models import Count, Q, QuerySet
from django.http import StreamingHttpResponse
from django.utils.http import content_disposition_header

from verbetacao.catalog.export import Exporter
from verbetacao.catalog.formats import FORMATS
from verbetacao.catalog.search import Filters
from verbetacao.core.db.queries import snapshot
from verbetacao.corpus.fields import HIDING_FLAGS
from verbetacao.corpus.models import PUBLISHED, VISIBLE, Acordao


def exportable(filters: Filters) -> Q:
    """A search that asks for a status also exports the decisions that await review."""
    return VISIBLE if filters.status else PUBLISHED


@dataclass(frozen=True)
class ExportCounts:
    found: int
    hidden: int
    exported: int

    @property
    def unapproved(self) -> int:
        return self.found - self.hidden - self.exported


def export_counts(found: QuerySet[Acordao], filters: Filters, most: int | None = None) -> ExportCounts:
    """How many of a search's results its export has, among the first `most` of them."""
    counted = found.values("pk", "status", *HIDING_FLAGS)[:most]
    counts = counted.aggregate(
        found=Count("pk"),
        hidden=Count("pk", filter=~VISIBLE),
        exported=Count("pk", filter=exportable(filters)),
    )
    return ExportCounts(**counts)


def download(acordaos: QuerySet[Acordao], kind: str) -> StreamingHttpResponse:
    file_format = FORMATS[kind]

    def chunks() -> Iterator[bytes]:
        with snapshot():
            exporter = Exporter()
            yield from file_format.write(exporter.items(acordaos), exporter.extra_columns)

    # The first chunk is made now, while an error can still become a page.
    body = chunks()
    first = next(body, b"")
    headers = {"Content-Disposition": content_disposition_header(True, f"acordaos.{kind}")}
    response = StreamingHttpResponse(chain([first], body), content_type=file_format.content_type, headers=headers)
    # If the client hangs up, the transaction must end before this thread serves anyone else.
    response._resource_closers.append(body.close)  # type: ignore[attr-defined]
    return response
