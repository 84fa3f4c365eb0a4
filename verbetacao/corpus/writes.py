"""The one way that decisions change: with their history, the change log, the counts, the indexes and the seals."""

from collections.abc import Collection, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from typing import Any

from django.db import connection
from django.db.models import Max, QuerySet
from django.dispatch import Signal
from django.utils import timezone

from verbetacao.accounts.models import User
from verbetacao.core.db.bulk import insert, insert_values, update
from verbetacao.core.db.locks import Lock, exclusively
from verbetacao.corpus import indexing, publishing
from verbetacao.corpus.fields import FIELD_NAMES, HIDING_FLAGS, IDENTIFYING, DecisionFields, with_flags
from verbetacao.corpus.history import StepDetails
from verbetacao.corpus.matching import lookup
from verbetacao.corpus.matching.marks import marks_of
from verbetacao.corpus.models import PUBLISHED, Acordao, Action, Change, Revision
from verbetacao.corpus.publishing import Publication, PublishedColumns
from verbetacao.corpus.secrecy import copies, hits, seals
from verbetacao.corpus.secrecy.models import SealKind
from verbetacao.corpus.verbetes import counting

SEARCHED = frozenset(["ementa", "header", "processo", "source_id"])
CHECKED_AGAINST_SEALS = frozenset([*IDENTIFYING, *SealKind.values])
BY_PEOPLE = (Action.CREATE, Action.APPROVE, Action.CORRECT, Action.RESTORE, Action.REOPEN)
_EDITABLE = frozenset(FIELD_NAMES)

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
    """New values for some of a decision's fields, a new header, or both. The decision may be an unsaved one."""

    acordao: Acordao
    fields: DecisionFields = field(default_factory=DecisionFields)
    publication: Publication | None = None
    details: StepDetails = field(default_factory=StepDetails)


@dataclass(slots=True)
class _Step:
    """An edit that has been applied to its decision, and is yet to be stored."""

    acordao: Acordao
    is_new: bool
    was_published: bool
    before: dict[str, Any]  # by column
    after: dict[str, Any]
    details: StepDetails

    @property
    def hides_decision(self) -> bool:
        return self.acordao.hidden and not self.before.keys().isdisjoint(HIDING_FLAGS)

    @property
    def changes_search(self) -> bool:
        return not self.is_new and not SEARCHED.isdisjoint(self.after)

    @property
    def may_meet_a_seal(self) -> bool:
        if self.acordao.discarded:
            return False
        return self.is_new or not CHECKED_AGAINST_SEALS.isdisjoint(self.after) or "also_known_as" in self.details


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
    published = publishing.columns_for([edit.publication for edit in edits])
    applied = [_apply(edit, columns, action, usage) for edit, columns in zip(edits, published, strict=True)]
    steps = [step for step in applied if step]
    if not steps:
        return
    usage.add_hidden([step.acordao.pk for step in steps if step.hides_decision])
    recount = counting.store_counts(usage)
    _store(steps, action, user, batch)
    indexing.index([step.acordao for step in steps if step.is_new], replace=False, ready=indexed)
    indexing.index([step.acordao for step in steps if step.changes_search])
    _follow_labels(recount)
    _check_seals([step for step in steps if step.may_meet_a_seal], action, user, batch, indexed or {})


def _apply(edit: Edit, published: PublishedColumns, action: Action, usage: counting.Usage) -> _Step | None:
    """Change the decision in memory."""
    if not _EDITABLE.issuperset(edit.fields):
        raise ValueError("A header, and all that goes with it, changes only by a publication.")
    acordao = edit.acordao
    is_new = acordao.pk is None
    was_published = acordao.published
    changes: dict[str, Any] = {**edit.fields, **published}
    before = {}
    if not is_new:
        changes = {name: value for name, value in changes.items() if value != getattr(acordao, name)}
        before = {name: getattr(acordao, name) for name in changes}
    if action != Action.LIFT and before and any(before.get(flag) for flag in SealKind.values):
        raise ValueError("Only lifting its seal makes a decision public again.")
    if not changes and not edit.details:
        return None

    usage.count_out(acordao)
    for name, value in changes.items():
        setattr(acordao, name, value)
    acordao.verbete_ids = acordao.header.verbete_ids
    acordao.version += 1
    usage.count_in(acordao)

    if action in BY_PEOPLE:
        # Approving a header as it stands is an editor's work too.
        approved = ["header"] if edit.publication else []
        acordao.edited_fields = sorted({*acordao.edited_fields, *changes, *approved})
    # A new decision's other fields are in its row, and would double the size of the history.
    after = {name: value for name, value in changes.items() if not is_new or name in ("header", "provenance")}
    return _Step(acordao, is_new, was_published, before, after, edit.details)


def _store(steps: Sequence[_Step], action: Action, user: User | None, batch: str) -> None:
    """The rows, the history and the change log."""
    now = timezone.now()
    for step in steps:
        step.acordao.changed_at = now
    insert([step.acordao for step in steps if step.is_new])

    updates = [step for step in steps if not step.is_new]
    changed_columns = {name for step in updates for name in step.after}
    changed_columns |= {"verbete_ids", "edited_fields", "version", "changed_at"}
    update([step.acordao for step in updates], sorted(changed_columns))

    user_id = user.pk if user else None
    columns = ["acordao_id", "before", "after", "details", "action", "user_id", "at", "batch"]
    shared = (action.value, user_id, now, batch)
    insert_values(
        Revision, columns, ((step.acordao.pk, step.before, step.after, step.details, *shared) for step in steps)
    )

    seen_outside = [step.acordao for step in steps if step.was_published or step.acordao.published]
    insert_values(Change, ["acordao_id"], ([acordao.pk] for acordao in seen_outside))


def _follow_labels(recount: counting.Recount) -> None:
    """New counts can change how a verbete is spelled, in every decision that has it."""
    if recount.relabelled:
        log_changes(Acordao.objects.filter(verbete_ids__overlap=recount.relabelled))
    if recount.reworded:
        indexing.index_again(Acordao.objects.filter(verbete_ids__overlap=recount.reworded))
    if recount.public_labels_changed:
        public_labels_changed.send(None)


def _check_seals(
    steps: Sequence[_Step], action: Action, user: User | None, batch: str, indexed: Mapping[str, indexing.Indexed]
) -> None:
    """Both ways: the seals of these decisions over others, and others' seals over these."""
    acordaos = [step.acordao for step in steps]
    marks = marks_of(acordaos)
    keys_of_new = {}
    keys_of_changed = {}
    for step in steps:
        pk = step.acordao.pk
        if step.is_new:
            ready = indexed.get(step.acordao.ementa)
            keys_of_new[pk] = lookup.keys_of(marks[pk], ready.text_keys if ready else None)
        else:
            keys_of_changed[pk] = lookup.keys_of(marks[pk])
    lookup.DECISIONS.add(keys_of_new, new=True)
    lookup.DECISIONS.add(keys_of_changed, new=False)

    own_seals = seals.create_or_widen(acordaos, user, batch)
    found = hits.decisions_under(own_seals)
    not_secret = [acordao for acordao in acordaos if not acordao.secret]
    keys = keys_of_new | keys_of_changed
    found += hits.seals_over(not_secret, marks, keys)
    found += copies.copies_among(not_secret, marks, keys)
    # What an admin has just made public is never sealed again behind their back: they are asked.
    just_lifted = marks.keys() if action == Action.LIFT else ()
    hide(found, user, batch, in_hand=acordaos, only_hold=just_lifted)


def hide(
    found: Sequence[hits.Hit],
    user: User | None,
    batch: str = "",
    in_hand: Sequence[Acordao] = (),
    only_hold: Collection[int] = (),
) -> None:
    """Seal or hold the decisions that seals have hit. The caller's own objects, `in_hand`, are the ones changed."""
    found = copies.add_copies(found, only_hold)
    flags_to_set = hits.record_holds(found, only_hold)
    if not flags_to_set:
        return
    acordaos = {hit.acordao.pk: hit.acordao for hit in found} | {acordao.pk: acordao for acordao in in_hand}
    edits = [Edit(acordaos[pk], with_flags(flags)) for pk, flags in flags_to_set.items()]
    save(edits, Action.SEAL, user, batch)


def log_changes(acordaos: QuerySet[Acordao]) -> None:
    """Tell the feed that these read differently, though their own rows are as they were. Call inside `writing()`."""
    ids = acordaos.filter(PUBLISHED).order_by("pk").values("pk")
    query, parameters = ids.query.sql_with_params()
    with connection.cursor() as cursor:
        cursor.execute(f"INSERT INTO corpus_change (acordao_id) {query}", parameters)


def last_change() -> int:
    return Change.objects.aggregate(last=Max("pk"))["last"] or 0


def last_revision() -> int:
    return Revision.objects.aggregate(last=Max("pk"))["last"] or 0
