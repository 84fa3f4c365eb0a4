"""The one way that decisions change: with their history, the change log, the counts, the indexes and the seals."""

from collections.abc import Collection, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from datetime import date
from typing import Any

from django.db import connection
from django.db.models import Max, QuerySet
from django.dispatch import Signal
from django.utils import timezone

from verbetacao.accounts.models import User
from verbetacao.core.db.bulk import append, insert, update
from verbetacao.core.db.locks import Lock, exclusively
from verbetacao.corpus import counting, indexing
from verbetacao.corpus.matching import lookup
from verbetacao.corpus.matching.marks import ALIAS, IDENTIFYING, marks_of
from verbetacao.corpus.models import PUBLISHED, Acordao, Action, Change, Provenance, Revision
from verbetacao.corpus.secrecy import hits, seals
from verbetacao.corpus.secrecy.models import SealKind

SEARCHED = {"ementa", "header", "processo", "source_id"}
HIDING = {*SealKind.values, "held"}
SEALED_BY = {*IDENTIFYING, *SealKind.values}  # a change in one of these is checked against the seals
BY_PEOPLE = (Action.CREATE, Action.APPROVE, Action.CORRECT, Action.RESTORE, Action.REOPEN)
# History is append-only, so a decision that should never have come is put out of sight, not deleted.
DISCARDED = {"discarded": True, "withdrawn": True, "held": False, "header": [], "provenance": Provenance.NONE.value}

# Sent inside the transaction, when a label may have become public or ceased to be: after a seal, or an edit.
# Higher apps, which this one cannot call, show words that they took from labels.
public_labels_changed = Signal()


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


@dataclass(slots=True)
class _Step:
    """An edit that has been applied to its decision, and is yet to be stored."""

    acordao: Acordao
    is_new: bool
    was_published: bool
    before: dict[str, Any]
    after: dict[str, Any]
    details: dict[str, Any]


def plain(value: Any) -> Any:
    """A field's value as JSON holds it."""
    if isinstance(value, list):
        return [list(item) if isinstance(item, tuple) else item for item in value]
    return value.isoformat() if isinstance(value, date) else value


def save(
    edits: Sequence[Edit],
    action: Action,
    user: User | None = None,
    batch: str = "",
    indexed: Mapping[str, indexing.Indexed] | None = None,
) -> None:
    """Call inside `writing()`. An edit that changes nothing and has no details leaves no trace.

    Whatever a seal covers afterwards is hidden in the same transaction. `indexed` is by ementa, for any that
    have been worked out ahead.
    """
    usage = counting.Usage()
    steps = [step for edit in edits if (step := _apply(edit, action, usage))]
    if not steps:
        return
    usage.add_hidden([step.acordao.pk for step in steps if step.acordao.hidden and HIDING & step.before.keys()])
    recount = counting.apply(usage)
    _store(steps, action, user, batch)
    indexing.index([step.acordao for step in steps if step.is_new], replace=False, ready=indexed)
    indexing.index([step.acordao for step in steps if not step.is_new and SEARCHED & step.after.keys()])
    if recount.relabelled:
        announce(Acordao.objects.filter(verbete_ids__overlap=recount.relabelled))
    if recount.reworded:
        indexing.index_again(Acordao.objects.filter(verbete_ids__overlap=recount.reworded))
    if recount.public_labels_changed:
        public_labels_changed.send(None)
    _check_seals(list(filter(_may_meet_a_seal, steps)), action, user, batch, indexed or {})


def _apply(edit: Edit, action: Action, usage: counting.Usage) -> _Step | None:
    acordao = edit.acordao
    is_new = acordao.pk is None
    was_published = acordao.published
    values = edit.values
    before = {}
    if not is_new:
        values = {name: value for name, value in values.items() if plain(value) != plain(getattr(acordao, name))}
        before = {name: plain(getattr(acordao, name)) for name in values}
        if action != Action.LIFT and any(before.get(flag) for flag in SealKind.values):
            raise ValueError("Only lifting its seal makes a decision public again.")
    if not values and not edit.details:
        return None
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
    after = {name: getattr(acordao, name) for name in values if not is_new or name in ("header", "provenance")}
    return _Step(acordao, is_new, was_published, before, after, edit.details)


def _store(steps: Sequence[_Step], action: Action, user: User | None, batch: str) -> None:
    now = timezone.now()
    for step in steps:
        step.acordao.changed_at = now
    changed = [step for step in steps if not step.is_new]
    fields = {"verbete_ids", "edited_fields", "version", "changed_at"}.union(*(step.after for step in changed))
    insert([step.acordao for step in steps if step.is_new])
    update([step.acordao for step in changed], sorted(fields))
    columns = ["acordao_id", "before", "after", "details", "action", "user_id", "at", "batch"]
    common = (action.value, user.pk if user else None, now, batch)
    append(Revision, columns, ((step.acordao.pk, step.before, step.after, step.details, *common) for step in steps))
    append(
        Change, ["acordao_id"], ([step.acordao.pk] for step in steps if step.was_published or step.acordao.published)
    )


def _may_meet_a_seal(step: _Step) -> bool:
    changed = step.is_new or SEALED_BY & step.after.keys() or ALIAS in step.details
    return bool(changed) and not step.acordao.discarded


def _check_seals(
    steps: Sequence[_Step], action: Action, user: User | None, batch: str, indexed: Mapping[str, indexing.Indexed]
) -> None:
    acordaos = [step.acordao for step in steps]
    marks = marks_of(acordaos)
    new_keys = {}
    later_keys = {}
    for step in steps:
        pk = step.acordao.pk
        if step.is_new:
            ready = indexed.get(step.acordao.ementa)
            new_keys[pk] = lookup.keys_of(marks[pk], ready.text_keys if ready else None)
        else:
            later_keys[pk] = lookup.keys_of(marks[pk])
    lookup.DECISIONS.add(new_keys, new=True)
    lookup.DECISIONS.add(later_keys, new=False)
    found = hits.decisions_under(seals.keep(acordaos, user, batch))
    found += hits.seals_over([each for each in acordaos if not each.secret], marks, new_keys | later_keys)
    # What an admin has just made public is never sealed again behind their back: they are asked.
    hide(found, user, batch, acordaos, only_hold=marks.keys() if action == Action.LIFT else ())


def hide(
    found: Sequence[hits.Hit],
    user: User | None,
    batch: str = "",
    in_hand: Sequence[Acordao] = (),
    only_hold: Collection[int] = (),
) -> None:
    """Seal or hold the decisions that seals have hit. The caller's own objects, `in_hand`, are the ones changed."""
    flags = hits.enforce(found, only_hold)
    if flags:
        acordaos = {hit.acordao.pk: hit.acordao for hit in found} | {each.pk: each for each in in_hand}
        save([Edit(acordaos[pk], dict.fromkeys(names, True)) for pk, names in flags.items()], Action.SEAL, user, batch)


def announce(acordaos: QuerySet[Acordao]) -> None:
    """Log that these read differently now, though their own rows are as they were. Call inside `writing()`."""
    query, parameters = acordaos.filter(PUBLISHED).order_by("pk").values("pk").query.sql_with_params()
    with connection.cursor() as cursor:
        cursor.execute(f"INSERT INTO corpus_change (acordao_id) {query}", parameters)


def last_change() -> int:
    return Change.objects.aggregate(last=Max("pk"))["last"] or 0


def last_revision() -> int:
    return Revision.objects.aggregate(last=Max("pk"))["last"] or 0
