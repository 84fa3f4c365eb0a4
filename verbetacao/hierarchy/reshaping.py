"""An admin's edit to the tree, as the form gives it, checked and applied."""

from collections.abc import Collection, Mapping
from typing import Any

from django.utils.translation import gettext as _

from ontology.hierarchy.tree import Tree
from ontology.text.cleaning import one_line
from verbetacao.core.errors import UserError


def apply(tree: Tree, values: Mapping[str, Any], ticked: Collection[str]) -> str:
    """Returns what to tell the admin, where the page that follows would not show it."""
    action = values["action"]
    name = one_line(values["name"])
    category = values["category"]
    target = values["target"]
    if action in ("create", "rename") and not name:
        raise UserError(_("A category needs a name."))
    match action:
        case "move":
            _move(tree, values["concept"], target, values["parent"])
        case "rename":
            _name_of(tree, category)
            tree.rename(category, name)
        case "create":
            tree.create(name)
            return _("“%s” was created. Move concepts into it.") % name
        case "merge":
            names = {"source": _name_of(tree, category), "target": _name_of(tree, target)}
            tree.merge(category, target)
            return _("“%(source)s” was merged into “%(target)s”.") % names
        case "split":
            _name_of(tree, category)
            if not ticked or not set(ticked) < set(tree.roots(category)):
                raise UserError(_("Tick some of the category's concepts, but not all."))
            one, other = (_name_of(tree, half) for half in tree.split(category, ticked, name))
            return _("It was split into “%(one)s” and “%(other)s”.") % {"one": one, "other": other}
        case "delete":
            dissolved = _name_of(tree, category)
            tree.delete(category)
            return _("“%s” was dissolved. Its concepts now have no category.") % dissolved
    return ""


def _name_of(tree: Tree, category: int | None) -> str:
    if category is None or category not in tree.categories:
        raise UserError(_("There is no such category."))
    return tree.categories[category].name


def _move(tree: Tree, typed: str, target: int | None, parent: str) -> None:
    key = _concept_named(tree, typed)
    left = tree.concepts[key].category
    if target:
        _name_of(tree, target)
    tree.move(key, target or None, _concept_named(tree, parent) if parent else None)
    # A name made of concepts must not go on naming one that has left.
    if left and (roots := tree.roots(left)) and not (tree.categories[left].named or tree.categories[left].others):
        tree.categories[left].name = tree.name_from(roots)


def _concept_named(tree: Tree, typed: str) -> str:
    if typed in tree.concepts:
        return typed
    keys = [key for key in tree.lists.concepts(typed[:200]) if key in tree.concepts]
    if len(keys) != 1:
        raise UserError(_("There is no concept “%s”.") % typed[:200])
    return keys[0]
