"""Decisions that a program sends, merged as an import's are."""

import json
from typing import Any, TypedDict
from uuid import UUID

from rest_framework import serializers
from rest_framework.exceptions import ValidationError

from verbetacao.accounts.models import User
from verbetacao.api import schemas
from verbetacao.api.base import checked
from verbetacao.core.tables.json_rows import as_row, parse_or_error
from verbetacao.corpus.fields import as_json
from verbetacao.corpus.jobs import DECISIONS_ARRIVED
from verbetacao.corpus.models import MAX_EMENTA, MAX_HEADER
from verbetacao.corpus.verbetes.models import MAX_LABEL
from verbetacao.imports.merging.batches import prepare
from verbetacao.imports.merging.merger import Merger
from verbetacao.imports.merging.results import RowEffect, RowResult
from verbetacao.imports.reading.arguments import EXPORTED_NAMES
from verbetacao.imports.reading.records import MAX_FIELD, Reader, Record
from verbetacao.jobs.queueing import announce

MOST_POSTED = 1000
_EXPORTED_NAME_OF = {field: name for name, field in EXPORTED_NAMES.items()}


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


class Receipt(TypedDict):
    """`schemas.RECEIPTS` describes it to clients."""

    uuid: UUID | None
    result: str
    published: bool
    held: str | None
    conflicts: list[str]


def receive(body: Any, user: User | None) -> list[Receipt]:
    """A receipt for each decision. If any is refused, none is stored."""
    checked_items = checked(Sending, body)["acordaos"]
    records = [_record(number, raw, checked_items[number]) for number, raw in enumerate(body["acordaos"])]
    results = Merger(user).merge([prepare(record) for record in records])
    changed = [result.acordao for result in results if result.acordao and result.effect != RowEffect.UNCHANGED]
    if not all(acordao.approved for acordao in changed):
        announce(DECISIONS_ARRIVED)
    return [_receipt(result) for result in results]


def _record(number: int, raw: dict[str, Any], values: dict[str, Any]) -> Record:
    # Other keys are kept with the source, and one that speaks of secrecy is heeded however it is spelled.
    cells = {"ementa": ""} | raw | {name: as_json(value) for name, value in values.items()}
    # Only a row of our own export keeps `groups` as such, which marks it as no source.
    if cells.get("groups") and not (cells.get("uuid") and cells.get("verbetacao")):
        cells["verbetes"] = cells.pop("groups")
    row = as_row(number, parse_or_error(json.dumps(cells)))
    record = Reader().record(row)
    if record.rejection and not record.only_seals:
        fault = record.rejection if cells["ementa"].strip() else {"ementa": record.rejection}
        raise ValidationError({"acordaos": {str(number): fault}})
    return record


def _receipt(result: RowResult) -> Receipt:
    acordao = result.acordao
    if acordao is None:
        word = "unknown"
    elif result.effect == RowEffect.SEALED:
        word = "updated"
    else:
        word = result.effect.value
    return Receipt(
        uuid=acordao.uuid if acordao else None,
        result=word,
        published=acordao is not None and acordao.published,
        held=result.held_because or None,
        conflicts=[_EXPORTED_NAME_OF[name] for name in result.conflicts],
    )
