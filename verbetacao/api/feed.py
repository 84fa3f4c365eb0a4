"""The change feed, from which a mirror keeps its copy."""

from dataclasses import replace

from django.db.models import Exists, OuterRef
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.exceptions import ValidationError
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.utils.urls import replace_query_param

from verbetacao.api import schemas
from verbetacao.api.base import Endpoint, parameters
from verbetacao.api.paging import Page, PageQuery, Pager
from verbetacao.catalog.export import Exporter
from verbetacao.core.db.queries import snapshot
from verbetacao.corpus.models import PUBLISHED, Acordao, Change, SiteState
from verbetacao.corpus.writes import last_change

MOST_PASSED_OVER = 20_000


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
        description="The decisions that changed after `cursor`, in the order of their last changes. "
        "Keep the answer's `cursor` and `epoch` for the next call.",
        parameters=[FeedQuery],
        responses={200: CHANGE_PAGE} | schemas.FAILURES,
    )
    @snapshot()
    def get(self, request: Request) -> Response:
        asked = parameters(FeedQuery, request)
        pager = Pager.of(asked)
        epoch = SiteState.load().feed_epoch
        if asked.get("epoch", epoch) != epoch:
            pager = replace(pager, cursor=0)
        if pager.cursor > last_change():
            raise ValidationError({"cursor": "This site never gave that cursor. Start the mirror afresh from 0."})

        page = _changed_decisions(pager)
        changed_ids = list(dict.fromkeys(page.items.values()))
        changed = Acordao.everything.filter(pk__any=changed_ids)
        uuids = dict(changed.values_list("pk", "uuid"))
        # Always as it stands, so that the text of one that has become secret is never replayed.
        published = Exporter().items_by_id(changed.filter(PUBLISHED))
        results = [
            {"uuid": uuids[pk], "deleted": pk not in published, "acordao": published.get(pk)} for pk in changed_ids
        ]
        next_address = page.next_address(request)
        if next_address:
            next_address = replace_query_param(next_address, "epoch", epoch)
        return Response({"next": next_address, "cursor": page.cursor, "epoch": epoch, "results": results})


def _changed_decisions(pager: Pager) -> Page[int]:
    """Decisions' ids by their changes' ids, less the changes that a later one of the same decision supersedes.

    A page looks at only so many. It then ends on the last of them, superseded or not, so that it is never empty.
    """
    later = Change.objects.filter(pk__gt=pager.cursor).order_by("pk").values_list("pk", "acordao")
    superseding = Change.objects.filter(acordao=OuterRef("acordao"), pk__gt=OuterRef("pk"))
    latest = later.exclude(Exists(superseding))
    last_looked_at = later[MOST_PASSED_OVER:].first()
    if last_looked_at is None:
        return pager.page(dict(latest[: pager.needed]))
    change_id, acordao_id = last_looked_at
    found = dict(latest.filter(pk__lt=change_id)[: pager.needed])
    found[change_id] = acordao_id
    return replace(pager.page(found), more=True)
