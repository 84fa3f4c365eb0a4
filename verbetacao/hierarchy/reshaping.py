"""An admin's edit to the tree, checked and applied."""

from dataclasses import dataclass
from enum import StrEnum

from django.utils.translation import gettext as _

from ontology.hierarchy.tree import Tree
from ontology.text.cleaning import one_line
from verbetacao.core.errors import UserError

LONGEST_CONCEPT = 200  # characters of what was typed that are read


class Action(StrEnum):
    MOVE = "move"
    CREATE = "create"
    RENAME = "rename"
    MERGE = "merge"
    SPLIT = "split"
    DELETE = "delete"


@dataclass(frozen=True)
class TreeEdit:
    """Which fields matter depends on the action."""

    action: Action
    name: str = ""  # of the category that is created, renamed or split off
    category_id: int | None = None  # the one that is renamed, merged, split or deleted
    target_id: int | None = None  # the category to move or merge into; in a move, zero stands for no category
    concept: str = ""  # the one that is moved: its key, or a word for it
    parent: str = ""  # the concept to move it under, likewise
    leaving: tuple[str, ...] = ()  # the keys of the roots that are split off


def apply(tree: Tree, edit: TreeEdit) -> str:
    """Returns what to tell the admin, where the page that follows would not show it."""
    match edit.action:
        case Action.MOVE:
            _move(tree, edit)
            return ""
        case Action.RENAME:
            name = _required_name(edit)
            tree.rename(_existing(tree, edit.category_id), name)
            return ""
        case Action.CREATE:
            name = _required_name(edit)
            tree.create(name)
            return _("“%s” was created. Move concepts into it.") % name
        case Action.MERGE:
            return _merge(tree, edit)
        case Action.SPLIT:
            return _split(tree, edit)
        case Action.DELETE:
            return _delete(tree, edit)


def _move(tree: Tree, edit: TreeEdit) -> None:
    key = _concept_key(tree, edit.concept)
    target_id = _existing(tree, edit.target_id) if edit.target_id else None
    parent = _concept_key(tree, edit.parent) if edit.parent else None
    former_category_id = tree.concepts[key].category
    tree.move(key, target_id, parent)
    # A name made of concepts must not go on naming one that has left.
    if former_category_id:
        tree.refresh_automatic_name(former_category_id)


def _merge(tree: Tree, edit: TreeEdit) -> str:
    source_id = _existing(tree, edit.category_id)
    target_id = _existing(tree, edit.target_id)
    names = {"source": tree.categories[source_id].name, "target": tree.categories[target_id].name}
    tree.merge(source_id, target_id)
    return _("“%(source)s” was merged into “%(target)s”.") % names


def _split(tree: Tree, edit: TreeEdit) -> str:
    category_id = _existing(tree, edit.category_id)
    leaving = set(edit.leaving)
    if not leaving or not leaving < set(tree.roots(category_id)):
        raise UserError(_("Tick some of the category's concepts, but not all."))
    staying_id, leaving_id = tree.split(category_id, leaving, one_line(edit.name))
    names = {"one": tree.categories[staying_id].name, "other": tree.categories[leaving_id].name}
    return _("It was split into “%(one)s” and “%(other)s”.") % names


def _delete(tree: Tree, edit: TreeEdit) -> str:
    category_id = _existing(tree, edit.category_id)
    name = tree.categories[category_id].name
    tree.delete(category_id)
    return _("“%s” was dissolved. Its concepts now have no category.") % name


def _required_name(edit: TreeEdit) -> str:
    name = one_line(edit.name)
    if not name:
        raise UserError(_("A category needs a name."))
    return name


def _existing(tree: Tree, category_id: int | None) -> int:
    if category_id is None or category_id not in tree.categories:
        raise UserError(_("There is no such category."))
    return category_id


def _concept_key(tree: Tree, typed: str) -> str:
    if typed in tree.concepts:
        return typed
    typed = typed[:LONGEST_CONCEPT]
    keys = [key for key in tree.lists.concepts(typed) if key in tree.concepts]
    if len(keys) != 1:
        raise UserError(_("There is no concept “%s”.") % typed)
    return keys[0]
