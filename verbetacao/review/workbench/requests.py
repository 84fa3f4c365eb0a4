"""What the editor's screen sends. Each field's limits are checked as the request is read."""

from dataclasses import MISSING, dataclass, field
from datetime import date, datetime
from typing import Any, TypeVar
from uuid import UUID

from django.http import HttpRequest
from django.utils.translation import gettext as _
from rest_framework_dataclasses.serializers import DataclassSerializer

from verbetacao.core.errors import UserError
from verbetacao.core.web import json_body
from verbetacao.corpus.models import MAX_EMENTA, MAX_HEADER
from verbetacao.corpus.verbetes.models import MAX_LABEL
from verbetacao.imports.reading.records import MAX_FIELD

Sent = TypeVar("Sent")
MAX_SKIPPED = 5000
MAX_ID = 2**31 - 1


def _limited(default: Any = MISSING, **limits: Any) -> Any:
    """A field whose limits are the arguments of Django REST framework's field for its type."""
    return field(default=default, metadata={"serializer_kwargs": limits})


def _optional_text(longest: int) -> Any:
    return _limited("", max_length=longest, allow_blank=True)


def _optional_id() -> Any:
    return _limited(None, min_value=1, max_value=MAX_ID)


def _verbete_ids() -> Any:
    limits = {"max_length": 4 * MAX_HEADER, "child_kwargs": {"min_value": 1, "max_value": MAX_ID}}
    return field(default_factory=list, metadata={"serializer_kwargs": limits})


@dataclass(frozen=True, kw_only=True)
class PastedDetails:
    tribunal: str = _optional_text(MAX_FIELD)
    processo: str = _optional_text(MAX_FIELD)
    day: date | None = None


@dataclass(frozen=True, kw_only=True)
class Subject:
    """A stored decision, or pasted text."""

    uuid: UUID | None = None
    text: str | None = _limited(None, max_length=MAX_EMENTA + 1, allow_blank=True)
    details: PastedDetails = field(default_factory=PastedDetails)


@dataclass(frozen=True, kw_only=True)
class Place:
    """Where the editor is."""

    query: str = _optional_text(4000)  # of the screen's address, which names the queue and its filters
    since: datetime
    skipped: list[UUID] = field(default_factory=list, metadata={"serializer_kwargs": {"max_length": MAX_SKIPPED}})


@dataclass(frozen=True, kw_only=True)
class Move(Subject):
    """Leave one decision, and open the given one or else the queue's next."""

    leaving: UUID | None = None
    place: Place


@dataclass(frozen=True, kw_only=True)
class Rerank(Subject):
    accepted: list[int] = _verbete_ids()
    rejected: list[int] = _verbete_ids()


@dataclass(frozen=True, kw_only=True)
class SubmittedEntry:
    id: int | None = _optional_id()  # none for a verbete that the editor has just typed
    label: str = _limited(max_length=MAX_LABEL)
    qualifies: bool = False


@dataclass(frozen=True, kw_only=True)
class Submission:
    """An editor's work on one decision, as it stood on the screen."""

    id: UUID  # made by the browser, so that sending it twice counts once
    version: int = _limited(min_value=0, max_value=MAX_ID)  # of the decision, when it was opened
    header: list[SubmittedEntry] = _limited(max_length=MAX_HEADER)
    rejected: list[int] = _verbete_ids()
    proposed: list[int] = _verbete_ids()
    categories: dict[str, bool] = field(default_factory=dict)  # every verdict on screen; they replace those stored
    shown_categories: list[int] | None = _limited(None, max_length=1000)  # those that it said would be published
    model: int | None = _optional_id()
    seconds: float = _limited(0, min_value=0)


@dataclass(frozen=True, kw_only=True)
class Approve(Subject):
    submission: Submission
    place: Place | None = None


@dataclass(frozen=True, kw_only=True)
class Flagged:
    uuid: UUID
    comment: str = _limited(max_length=2000)
    colleague: int | None = _optional_id()


def read(kind: type[Sent], request: HttpRequest) -> Sent:
    serializer: DataclassSerializer[Any] = DataclassSerializer(dataclass=kind, data=json_body(request))
    if not serializer.is_valid():
        raise UserError(_("Something that was sent is missing or too long (%s).") % ", ".join(serializer.errors))
    return serializer.validated_data
