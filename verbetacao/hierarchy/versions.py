"""Drafts of the hierarchy: edit, undo, publish, discard and restore.

Each takes `seen`, the id of the version that the admin was looking at, and refuses if that is no longer the latest.
"""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager

import msgspec
from django.utils import timezone
from django.utils.translation import gettext as _

from ontology.hierarchy.tree import CycleError, Tree
from verbetacao.accounts.models import User
from verbetacao.core.db.locks import Lock, exclusively
from verbetacao.core.errors import ConflictError, UserError
from verbetacao.corpus.models import Acordao
from verbetacao.corpus.verbetes.vocabulary import current_vocabulary
from verbetacao.corpus.writes import log_changes, writing
from verbetacao.hierarchy import header_matrix, placement, withholding
from verbetacao.hierarchy.measuring.differences import changed_decisions
from verbetacao.hierarchy.measuring.summaries import summarise
from verbetacao.hierarchy.models import IN_SERVICE, Built, Hierarchy, Status, last_category_id

UNDO_STEPS = 50


def locked() -> AbstractContextManager[None]:
    """A transaction in which nobody else changes the hierarchy."""
    # These caches are brought up to date before it starts, since a process keeps nothing that it reads in one.
    header_matrix.current()
    current_vocabulary()
    return exclusively(Lock.HIERARCHY)


def editable_copy(version_id: int | None) -> Tree:
    """Ready to give out ids that no version has used. Call while `locked`."""
    tree = placement.read_tree(version_id) if version_id else Tree()
    tree.last_id = last_category_id()
    return tree


def store(tree: Tree, status: Status, built: Built, user: User | None) -> Hierarchy:
    """A new draft, or a new provisional hierarchy, in place of the last. Call while `locked`."""
    summary = summarise(tree)
    superseded = Status.STEP if status == Status.DRAFT else Status.FORMER
    Hierarchy.objects.filter(status=status).update(status=superseded)
    _delete_oldest_steps()
    return Hierarchy.objects.create(
        status=status,
        tree=tree.to_json(),
        summary_json=msgspec.to_builtins(summary, str_keys=True),
        built_json=msgspec.to_builtins(built),
        last_id=tree.last_id,
        user=user,
    )


def _delete_oldest_steps() -> None:
    steps = Hierarchy.objects.filter(status=Status.STEP)
    oldest_ids = list(steps.values_list("pk", flat=True)[UNDO_STEPS:])
    steps.filter(pk__in=oldest_ids).delete()


def _require_latest(seen: int) -> Hierarchy:
    working = placement.working()
    if not working or working.id != seen:
        raise ConflictError(
            _("The hierarchy has changed since you opened this page, so nothing was done. This is how it is now.")
        )
    return Hierarchy.objects.get(pk=seen)


@contextmanager
def editing(seen: int, user: User | None) -> Iterator[Tree]:
    """The tree, to change. It then becomes the draft."""
    with locked():
        latest = _require_latest(seen)
        tree = editable_copy(seen)
        try:
            yield tree
        except CycleError:
            raise UserError(_("A concept cannot go under itself, or under one that is below it.")) from None
        names = [category.name.casefold() for category in tree.categories.values()]
        if len(set(names)) < len(names):
            raise UserError(_("Another category has that name."))
        store(tree, Status.DRAFT, latest.built, user)


def undo(seen: int) -> None:
    with locked():
        _require_latest(seen)
        Hierarchy.objects.filter(pk=seen, status=Status.DRAFT).delete()
        last_step = Hierarchy.objects.filter(status=Status.STEP).values("pk")[:1]
        Hierarchy.objects.filter(pk__in=last_step).update(status=Status.DRAFT)


def discard(seen: int) -> None:
    with locked():
        _require_latest(seen)
        Hierarchy.objects.filter(status__in=(Status.DRAFT, Status.STEP)).delete()


def restore(seen: int, version_id: int, user: User | None) -> Hierarchy:
    """An earlier version becomes the draft, to be compared and published like any other."""
    with locked():
        _require_latest(seen)
        built = Hierarchy.objects.get(pk=version_id).built
        return store(editable_copy(version_id), Status.DRAFT, built, user)


def publish(seen: int) -> None:
    """The caller then announces `HIERARCHY_PUBLISHED`."""
    with locked(), writing():
        if _require_latest(seen).status == Status.PUBLISHED:
            return
        public_names = withholding.public_names(placement.of_version(seen).tree)
        vocabulary = current_vocabulary()
        before = placement.published_categories(vocabulary)
        after = placement.as_shown(seen, public_names).categories(vocabulary)
        log_changes(Acordao.objects.filter(pk__any=changed_decisions(before, after)))
        Hierarchy.objects.filter(status=Status.STEP).delete()
        Hierarchy.objects.filter(status__in=IN_SERVICE).update(status=Status.FORMER)
        Hierarchy.objects.filter(pk=seen).update(
            status=Status.PUBLISHED, published_at=timezone.now(), public_names=public_names
        )
