"""Drafts of the hierarchy: edit, undo, publish, discard and restore.

Each takes `seen`, the id of the version that the admin was looking at, and refuses if that is no longer the latest.
"""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from typing import Any

from django.db.models import Max
from django.utils import timezone
from django.utils.translation import gettext as _

from ontology.hierarchy.tree import CycleError, Tree
from verbetacao.accounts.models import User
from verbetacao.core.db.locks import Lock, exclusively
from verbetacao.core.errors import ConflictError, UserError
from verbetacao.corpus.models import Acordao
from verbetacao.corpus.vocabulary import current_vocabulary
from verbetacao.corpus.writes import log_changes, writing
from verbetacao.hierarchy import header_matrix, placement, summaries, withholding
from verbetacao.hierarchy.models import Hierarchy, Status

UNDO_STEPS = 50


def curating() -> AbstractContextManager[None]:
    # Brought up to date out here, where the process may keep them.
    header_matrix.current()
    current_vocabulary()
    return exclusively(Lock.HIERARCHY)


def editable(version_id: int | None) -> Tree:
    """A private copy, ready to give out ids that no version has used. Call while curating."""
    tree = Tree.from_json(Hierarchy.objects.values_list("tree", flat=True).get(pk=version_id)) if version_id else Tree()
    tree.last_id = Hierarchy.objects.aggregate(last=Max("last_id"))["last"] or 0
    return tree


def _latest(seen: int) -> Hierarchy:
    working = placement.working()
    if not working or working.id != seen:
        raise ConflictError(
            _("The hierarchy has changed since you opened this page, so nothing was done. This is how it is now.")
        )
    return Hierarchy.objects.get(pk=seen)


def keep(tree: Tree, status: Status, built: dict[str, Any], user: User | None) -> Hierarchy:
    """Store a new draft, or a new provisional hierarchy, in place of the last. Call while curating."""
    summary = summaries.summarise(tree)
    Hierarchy.objects.filter(status=status).update(status=Status.STEP if status == Status.DRAFT else Status.FORMER)
    steps = Hierarchy.objects.filter(status=Status.STEP)
    steps.filter(pk__in=list(steps.values_list("pk", flat=True)[UNDO_STEPS:])).delete()
    return Hierarchy.objects.create(
        status=status, tree=tree.to_json(), summary=summary, built=built, last_id=tree.last_id, user=user
    )


@contextmanager
def editing(seen: int, user: User | None) -> Iterator[Tree]:
    """The tree, to change. It then becomes the draft."""
    with curating():
        latest = _latest(seen)
        tree = editable(seen)
        try:
            yield tree
        except CycleError:
            raise UserError(_("A concept cannot go under itself, or under one that is below it.")) from None
        names = [category.name.casefold() for category in tree.categories.values()]
        if len(set(names)) < len(names):
            raise UserError(_("Another category has that name."))
        keep(tree, Status.DRAFT, latest.built, user)


def undo(seen: int) -> None:
    with curating():
        Hierarchy.objects.filter(pk=_latest(seen).pk, status=Status.DRAFT).delete()
        last_step = Hierarchy.objects.filter(status=Status.STEP).values("pk")[:1]
        Hierarchy.objects.filter(pk__in=last_step).update(status=Status.DRAFT)


def discard(seen: int) -> None:
    with curating():
        _latest(seen)
        Hierarchy.objects.filter(status__in=(Status.DRAFT, Status.STEP)).delete()


def restore(seen: int, version_id: int, user: User | None) -> Hierarchy:
    """An earlier version becomes the draft, to be compared and published like any other."""
    with curating():
        _latest(seen)
        return keep(editable(version_id), Status.DRAFT, Hierarchy.objects.get(pk=version_id).built, user)


def publish(seen: int) -> None:
    """The caller then announces `HIERARCHY_PUBLISHED`."""
    with curating(), writing():
        latest = _latest(seen)
        before = placement.published()
        if latest.status == Status.PUBLISHED:
            return
        names = withholding.public_names(placement.of_version(seen).tree)
        changed = summaries.changed_decisions(before.tree if before else Tree(), placement.as_shown(seen, names).tree)
        log_changes(Acordao.objects.filter(pk__any=changed))
        Hierarchy.objects.filter(status=Status.STEP).delete()
        Hierarchy.objects.filter(status__in=(Status.PUBLISHED, Status.PROVISIONAL)).update(status=Status.FORMER)
        Hierarchy.objects.filter(pk=seen).update(
            status=Status.PUBLISHED, published_at=timezone.now(), public_names=names
        )
