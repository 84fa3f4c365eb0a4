"""The hierarchy: a forest of concepts whose roots belong to categories, and the edits that admins make to it."""

from collections.abc import Collection, Iterator
from dataclasses import asdict, dataclass, field
from typing import Any, Self

from ontology.hierarchy.concepts import WordLists
from ontology.text.folding import fold


class CycleError(ValueError):
    """The move would put a concept under itself."""


@dataclass
class Concept:
    word: str
    count: int  # decisions, when it was built
    parent: str | None = None
    category: int | None = None  # roots only
    pinned: bool = False  # an admin put it here
    point: tuple[float, float] | None = None  # on the map, for a root that was clustered


@dataclass
class Category:
    name: str
    named: bool = False  # by an admin
    others: bool = False  # the paper's "Outros"


@dataclass
class Tree:
    concepts: dict[str, Concept] = field(default_factory=dict)
    categories: dict[int, Category] = field(default_factory=dict)
    lists: WordLists = field(default_factory=WordLists)
    # Former categories: the one that each was merged into, or None if it was split or dissolved.
    fates: dict[int, int | None] = field(default_factory=dict)
    last_id: int = 0

    def to_json(self) -> dict[str, Any]:
        return {
            "concepts": {key: list(vars(concept).values()) for key, concept in self.concepts.items()},
            "categories": [[number, *vars(category).values()] for number, category in self.categories.items()],
            "lists": asdict(self.lists),
            "fates": list(self.fates.items()),
            "last_id": self.last_id,
        }

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> Self:
        return cls(
            {key: Concept(*values) for key, values in data["concepts"].items()},
            {number: Category(*values) for number, *values in data["categories"]},
            WordLists(**{name: tuple(lines) for name, lines in data["lists"].items()}),
            dict(data["fates"]),
            data["last_id"],
        )

    def path(self, key: str) -> Iterator[str]:
        """The concept, its parent, and so on up to its root."""
        above: str | None = key
        while above is not None:
            yield above
            above = self.concepts[above].parent

    def category_of(self, key: str) -> int | None:
        *_, root = self.path(key)
        return self.concepts[root].category

    def roots(self, category: int | None) -> list[str]:
        """Commonest first."""
        found = [key for key, each in self.concepts.items() if each.parent is None and each.category == category]
        return sorted(found, key=lambda key: (-self.concepts[key].count, key))

    def by_name(self) -> list[tuple[int, str]]:
        """The categories' ids and names, in alphabetical order."""
        return sorted(((number, each.name) for number, each in self.categories.items()), key=lambda pair: fold(pair[1]))

    def place(self, label: str) -> set[int]:
        """The categories that a verbete's words lead to."""
        return {
            category
            for key in self.lists.concepts(label)
            if key in self.concepts and (category := self.category_of(key))
        }

    def heir(self, category: int) -> int | None:
        """The category itself, or the one that it was merged into. None once it has been split."""
        now: int | None = category
        while now is not None and now not in self.categories:
            now = self.fates.get(now)
        return now

    def name_from(self, roots: Collection[str]) -> str:
        words = [self.concepts[key].word for key in sorted(roots, key=lambda key: -self.concepts[key].count)]
        # An adverb names no subject.
        *others, last = sorted(words, key=lambda word: word.endswith("mente") and len(word) > 8)[:3] or ["?"]
        name = f"{', '.join(others)} e {last}" if others else last
        return name[:1].upper() + name[1:]

    def create(self, name: str, named: bool = True) -> int:
        self.last_id += 1
        self.categories[self.last_id] = Category(name, named)
        return self.last_id

    def rename(self, category: int, name: str) -> None:
        self.categories[category].name = name
        self.categories[category].named = True

    def move(self, key: str, category: int | None = None, parent: str | None = None) -> None:
        """With all that is under it: to a category, under another concept, or with neither, out of every category."""
        if parent is not None and key in self.path(parent):
            raise CycleError(key)
        concept = self.concepts[key]
        concept.parent = parent
        concept.category = None if parent else category
        concept.pinned = True

    def merge(self, source: int, target: int) -> None:
        if source != target:
            for key in self.roots(source) + self.roots(target):
                self.move(key, target)
            del self.categories[source]
            self.fates[source] = target

    def split(self, category: int, leaving: Collection[str], name: str = "") -> tuple[int, int]:
        """Both halves get new ids: an editor's verdict on the whole says nothing about either."""
        roots = self.roots(category)
        old = self.categories.pop(category)
        staying = [key for key in roots if key not in leaving]
        leaving = [key for key in roots if key in leaving]
        halves = (
            self.create(old.name if old.named else self.name_from(staying), old.named),
            self.create(name or self.name_from(leaving), bool(name)),
        )
        for half, keys in zip(halves, (staying, leaving), strict=True):
            for key in keys:
                self.move(key, half)
        self.fates[category] = None
        return halves

    def delete(self, category: int) -> None:
        """Its concepts are left without a category."""
        for key in self.roots(category):
            self.move(key)
        del self.categories[category]
        self.fates[category] = None
