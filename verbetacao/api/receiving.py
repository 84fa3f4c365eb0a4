"""Decisions that a program sends, merged as an import's are."""

import json
from typing import Any

from rest_framework import serializers
from rest_framework.exceptions import ValidationError

from verbetacao.accounts.models import User
from verbetacao.api import schemas
from verbetacao.api.base import checked
from verbetacao.core.tables.json_rows import as_row, parsed
from verbetacao.corpus.models import MAX_EMENTA, MAX_HEADER, MAX_LABEL
from verbetacao.corpus.writes import plain
from verbetacao.imports.batches import prepare
from verbetacao.imports.merging import Merger
from verbetacao.imports.outcomes import Outcome, Result
from verbetacao.imports.reading.arguments import EXPORTED_NAMES
from verbetacao.imports.reading.records import MAX_FIELD, Reader, Record
from verbetacao.jobs.queueing import enqueue

MOST_POSTED = 1000
_NAMES = {field: name for name, field in EXPORTED_NAMES.items()}


def _labels(**options: Any) -> serializers.ListField:
    return serializers.ListField(child=schemas.text(max_length=MAX_LABEL), max_length=MAX_HEADER, **options)


SENT = schemas.shape(
    "SentAcordao",
    ementa=schemas.text(
        required=False, max_length=MAX_EMENTA, help_text="Needed, except to put an `id` or a `processo` under secrecy."
    ),
    id=schemas.text(schemas.Identifier, required=False, max_length=MAX_FIELD),
    **{
        name: schemas.text(required=False, max_length=MAX_FIELD)
        for name in ("tribunal", "orgao", "relator", "processo")
    },
    data=serializers.DateField(required=False, allow_null=True),
    url=schemas.text(required=False, max_length=2000),
    verbetacao=schemas.text(required=False, max_length=20_000, help_text="A header, in any form, counts as approved."),
    verbetes=_labels(required=False),
    groups=serializers.ListField(child=_labels(), required=False, max_length=MAX_HEADER),
    segredo_justica=schemas.Flag(required=False),
)


class Sending(schemas.Serializer):
    acordaos = type(SENT)(many=True, min_length=1, max_length=MOST_POSTED)


def receive(body: Any, user: User | None) -> list[dict[str, Any]]:
    """A receipt for each decision. If any is refused, none is stored."""
    sent = checked(Sending, body)["acordaos"]
    records = [_record(number, *pair) for number, pair in enumerate(zip(body["acordaos"], sent, strict=True))]
    outcomes = Merger(user).merge(list(map(prepare, records)))
    if any(each.result != Result.UNCHANGED and each.acordao and not each.acordao.provenance for each in outcomes):
        enqueue("suggest")
    return list(map(_receipt, outcomes))


def _record(number: int, raw: dict[str, Any], values: dict[str, Any]) -> Record:
    # Other keys are kept with the source, and one that speaks of secrecy is heeded however it is spelled.
    cells = {"ementa": ""} | raw | {name: plain(value) for name, value in values.items()}
    # Only a row of our own export keeps `groups` as such, which marks it as no source.
    if cells.get("groups") and not (cells.get("uuid") and cells.get("verbetacao")):
        cells["verbetes"] = cells.pop("groups")
    record = Reader().record(as_row(number, parsed(json.dumps(cells))))
    is_blank = not cells["ementa"].strip()
    if record.rejection and not record.only_seals:
        raise ValidationError(
            {"acordaos": {str(number): {"ementa": record.rejection} if is_blank else record.rejection}}
        )
    return record


def _receipt(outcome: Outcome) -> dict[str, Any]:
    acordao = outcome.acordao
    result = "updated" if outcome.result == Result.SEALED else outcome.result.value
    return {
        "uuid": acordao and acordao.uuid,
        "result": result if acordao else "unknown",
        "published": bool(acordao and acordao.published),
        "held": outcome.held_because or None,
        "conflicts": [_NAMES[name] for name in outcome.conflicts],
    }
