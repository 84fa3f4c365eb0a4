"""The one way that decisions change: with their history, the change log, the counts and the search index."""

from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from datetime import date
from typing import Any

from django.db import connection
from django.db.models import Max, QuerySet
from django.utils import timezone

from verbetacao.accounts.models import User
from verbetacao.bulk import append, insert, update
from verbetacao.corpus import indexing, spellings
from verbetacao.corpus.models import PUBLISHED, Acordao, Action, Change, Revision
from verbetacao.database import Lock, exclusively

SEARCHED = {"ementa", "header", "processo", "source_id"}
BY_PEOPLE = (Action.CREATE, Action.APPROVE, Action.CORRECT, Action.RESTORE, Action.REOPEN)


def writing() -> AbstractContextManager[None]:
    """A transaction for changing the corpus. Read inside it whatever is to be changed.

    Writers take turns, so the change log's ids are in commit order, and a reader's cursor can never pass a
    change that has yet to commit. A long job takes a turn for each batch, so editors wait little.
    """
    return exclusively(Lock.CORPUS)


@dataclass(frozen=True)
class Edit:
    """New values for some of a decision's fields. The decision may be a new one."""

    acordao: Acordao
    values: dict[str, Any]
    details: dict[str, Any] = field(default_factory=dict)


def plain(value: Any) -> Any:
    """A field's value as JSON holds it."""
    if isinstance(value, list):
        return [list(item) if isinstance(item, tuple) else item for item in value]
    return value.isoformat() if isinstance(value, date) else value


class _Usage:
    def __init__(self) -> None:
        self.typed: Counter[tuple[int, str]] = Counter()
        self.published: Counter[int] = Counter()

    def add(self, acordao: Acordao, sign: int) -> None:
        for verbete, _, typed in acordao.header:
            self.typed[verbete, typed] += sign
        if acordao.published:
            for verbete in acordao.verbete_ids:
                self.published[verbete] += sign


def save(
    edits: Sequence[Edit],
    action: Action,
    user: User | None = None,
    batch: str = "",
    indexed: Mapping[str, str] | None = None,
) -> None:
    """Call inside `writing()`. An edit that changes nothing and has no details leaves no trace."""
    now, usage = timezone.now(), _Usage()
    new: list[Acordao] = []
    old: list[Acordao] = []
    searched, announced, steps = [], [], []
    fields = {"verbete_ids", "edited_fields", "version", "changed_at"}
    for edit in edits:
        acordao, is_new, was_published = edit.acordao, edit.acordao.pk is None, edit.acordao.published
        values = {
            name: value
            for name, value in edit.values.items()
            if is_new or plain(value) != plain(getattr(acordao, name))
        }
        if not values and not edit.details:
            continue
        before = {} if is_new else {name: plain(getattr(acordao, name)) for name in values}
        usage.add(acordao, -1)
        for name, value in values.items():
            setattr(acordao, name, plain(value) if name == "header" else value)
        acordao.verbete_ids = list(dict.fromkeys(entry[0] for entry in acordao.header))
        usage.add(acordao, 1)
        if action in BY_PEOPLE:
            # Approving a header as it stands is an editor's work too.
            worked_on = values.keys() | ({"header"} & edit.values.keys())
            acordao.edited_fields = sorted({*acordao.edited_fields, *worked_on})
        acordao.version += 1
        acordao.changed_at = now
        after = {name: getattr(acordao, name) for name in values if not is_new or name in ("header", "provenance")}
        steps.append((acordao, before, after, edit.details))
        (new if is_new else old).append(acordao)
        if not is_new:
            fields |= values.keys()
            if SEARCHED & values.keys():
                searched.append(acordao)
        if was_published or acordao.published:
            announced.append(acordao)

    if relabelled := spellings.count(usage.typed, usage.published):
        announce(Acordao.objects.filter(verbete_ids__overlap=relabelled))
    insert(new)
    update(old, sorted(fields))
    indexing.index(new, replace=False, ready=indexed)
    indexing.index(searched)
    columns = ["acordao_id", "before", "after", "details", "action", "user_id", "at", "batch"]
    common = (action.value, user.pk if user else None, now, batch)
    append(Revision, columns, ((each.pk, *step, *common) for each, *step in steps))
    append(Change, ["acordao_id"], ([each.pk] for each in announced))


def announce(acordaos: QuerySet[Acordao]) -> None:
    """Log that these read differently now, though their own rows are as they were. Call inside `writing()`."""
    query, parameters = acordaos.filter(PUBLISHED).order_by("pk").values("pk").query.sql_with_params()
    with connection.cursor() as cursor:
        cursor.execute(f"INSERT INTO corpus_change (acordao_id) {query}", parameters)


def last_change() -> int:
    return Change.objects.aggregate(last=Max("pk"))["last"] or 0
