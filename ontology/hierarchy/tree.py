"""The hierarchy: a forest of concepts whose roots belong to categories, and the edits that admins make to it.

A concept is known by its key, which is its stem, and a category by its id.
"""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from typing import Any, Self

import msgspec

from ontology.hierarchy.concepts import WordLists
from ontology.text.folding import alphabetical

WORDS_IN_A_NAME = 3


class CycleError(ValueError):
    """The move would put a concept under itself."""


class Concept(msgspec.Struct, omit_defaults=True):
    """Every edit stores thousands of these, so the fields that have their default are left out of the JSON."""

    word: str
    count: int  # decisions, when it was built
    parent: str | None = None
    category: int | None = None  # roots only
    pinned: bool = False  # an admin put it here
    point: tuple[float, float] | None = None  # on the map, for a root that was clustered


@dataclass
class Category:
    name: str
    named_by_admin: bool = False
    is_others: bool = False  # the paper's "Outros", which holds the roots too rare to cluster


@dataclass
class Tree:
    """The names of its fields, and of its concepts' and categories' fields, are the keys of stored trees."""

    concepts: dict[str, Concept] = field(default_factory=dict)
    categories: dict[int, Category] = field(default_factory=dict)
    lists: WordLists = field(default_factory=WordLists)
    # For each former category: the one that it was merged into, or None if it was split or dissolved.
    merged_into: dict[int, int | None] = field(default_factory=dict)
    last_id: int = 0  # of a category

    def to_json(self) -> dict[str, Any]:
        # A JSON object does not keep its order, and a model's columns follow that of the categories.
        return msgspec.to_builtins(self, str_keys=True) | {"category_order": list(self.categories)}

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> Self:
        tree = msgspec.convert(stored, cls, str_keys=True)
        tree.categories = {category_id: tree.categories[category_id] for category_id in stored["category_order"]}
        return tree

    # Reading.

    def path(self, key: str) -> Iterator[str]:
        """The concept, its parent, and so on up to its root."""
        above: str | None = key
        while above is not None:
            yield above
            above = self.concepts[above].parent

    def category_of(self, key: str) -> int | None:
        *_, root = self.path(key)
        return self.concepts[root].category

    def roots(self, category_id: int | None) -> list[str]:
        """Commonest first."""
        keys = [
            key for key, concept in self.concepts.items() if concept.parent is None and concept.category == category_id
        ]
        return sorted(keys, key=lambda key: (-self.concepts[key].count, key))

    def by_name(self) -> list[tuple[int, str]]:
        """The categories' ids and names, in alphabetical order."""
        names = {category_id: category.name for category_id, category in self.categories.items()}
        return alphabetical(names)

    def place(self, label: str) -> set[int]:
        """The categories that a verbete's words lead to."""
        found = (self.category_of(key) for key in self.lists.concepts(label) if key in self.concepts)
        return {category_id for category_id in found if category_id}

    def heir(self, category_id: int) -> int | None:
        """The category itself, or the one that it was merged into. None once it has been split."""
        heir: int | None = category_id
        while heir is not None and heir not in self.categories:
            heir = self.merged_into.get(heir)
        return heir

    def name_from(self, roots: Collection[str]) -> str:
        """An automatic name, made of the commonest of these concepts: `Penhora, fiador e hipoteca`."""
        concepts = [self.concepts[key] for key in roots]
        # An adverb names no subject, so it comes last.
        concepts.sort(key=lambda concept: (_is_adverb(concept.word), -concept.count))
        words = [concept.word for concept in concepts[:WORDS_IN_A_NAME]]
        if not words:
            return "?"
        *others, last = words
        name = f"{', '.join(others)} e {last}" if others else last
        return name[:1].upper() + name[1:]

    # Editing.

    def create(self, name: str, named_by_admin: bool = True) -> int:
        self.last_id += 1
        self.categories[self.last_id] = Category(name, named_by_admin)
        return self.last_id

    def rename(self, category_id: int, name: str) -> None:
        self.categories[category_id].name = name
        self.categories[category_id].named_by_admin = True

    def refresh_automatic_name(self, category_id: int) -> None:
        """If the category is named after its roots, name it after those that it has."""
        category = self.categories[category_id]
        if category.named_by_admin or category.is_others:
            return
        if roots := self.roots(category_id):
            category.name = self.name_from(roots)

    def move(self, key: str, category_id: int | None = None, parent: str | None = None) -> None:
        """With all that is under it: to a category, under another concept, or with neither, out of every category."""
        if parent is not None and key in self.path(parent):
            raise CycleError(key)
        concept = self.concepts[key]
        concept.parent = parent
        concept.category = None if parent else category_id
        concept.pinned = True

    def merge(self, source_id: int, target_id: int) -> None:
        if source_id == target_id:
            return
        # The target's own roots are moved too, which pins them, so that the next clustering keeps the two together.
        for key in self.roots(source_id) + self.roots(target_id):
            self.move(key, target_id)
        del self.categories[source_id]
        self.merged_into[source_id] = target_id

    def split(self, category_id: int, leaving: Collection[str], name: str = "") -> tuple[int, int]:
        """The ids of the half that stays and of the half that leaves, which is given `name`.

        Both ids are new: an editor's verdict on the whole says nothing about either half.
        """
        roots = self.roots(category_id)
        whole = self.categories.pop(category_id)
        self.merged_into[category_id] = None
        kept_name = whole.name if whole.named_by_admin else ""
        staying_id = self._create_with([key for key in roots if key not in leaving], kept_name)
        leaving_id = self._create_with([key for key in roots if key in leaving], name)
        return staying_id, leaving_id

    def delete(self, category_id: int) -> None:
        """Its concepts are left without a category."""
        for key in self.roots(category_id):
            self.move(key)
        del self.categories[category_id]
        self.merged_into[category_id] = None

    def _create_with(self, roots: list[str], name: str) -> int:
        category_id = self.create(name or self.name_from(roots), named_by_admin=bool(name))
        for key in roots:
            self.move(key, category_id)
        return category_id


def _is_adverb(word: str) -> bool:
    """`semente` and `clemente` are too short to be one."""
    return word.endswith("mente") and len(word) > len("clemente")
