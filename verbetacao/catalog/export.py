"""Decisions as they leave the site. Only the fields named here, and those that an admin adds, ever do."""

from collections.abc import Iterator
from typing import Any, TypedDict

from django.db.models import QuerySet
from django.db.models.fields.json import KeyTransform

from ontology.headers.grammar import Groups, write
from verbetacao.corpus.fields import DESCRIPTIVE, as_json
from verbetacao.corpus.models import VISIBLE, Acordao, Preferences
from verbetacao.corpus.verbetes.vocabulary import current_vocabulary
from verbetacao.hierarchy import placement

READ_AT_ONCE = 2000
_READ = ("pk", "uuid", *DESCRIPTIVE, "header", "verbete_ids", "category_verdicts", "status", "provenance")


class ExportedDecision(TypedDict):
    """`api.schemas.ACORDAO` describes it to clients."""

    uuid: str
    id: str
    tribunal: str
    orgao: str
    relator: str
    processo: str
    data: str | None
    url: str
    ementa: str
    verbetacao: str
    verbetes: list[str]
    groups: Groups
    categories: list[str]
    status: str
    provenance: str | None
    extra: dict[str, Any]


class Exporter:
    """Whatever it is asked for, it gives no secret, withdrawn or held decision."""

    def __init__(self) -> None:
        preferences = Preferences.load()
        self.style = preferences.style
        self.extra_columns = preferences.exported_columns
        self.vocabulary = current_vocabulary()
        self.categories = placement.published_categories(self.vocabulary)

    def items(self, acordaos: QuerySet[Acordao]) -> Iterator[ExportedDecision]:
        """In the order that they were added."""
        return map(self._item, self._rows(acordaos).iterator(READ_AT_ONCE))

    def items_by_id(self, acordaos: QuerySet[Acordao], most: int | None = None) -> dict[int, ExportedDecision]:
        return {row["pk"]: self._item(row) for row in self._rows(acordaos)[:most]}

    def _rows(self, acordaos: QuerySet[Acordao]) -> QuerySet[Acordao, dict[str, Any]]:
        # Numbered, since a column's own name may be one that SQL refuses.
        extra = {f"extra{number}": KeyTransform(name, "source__row") for number, name in enumerate(self.extra_columns)}
        return acordaos.filter(VISIBLE).order_by("pk").values(*_READ, **extra)

    def _item(self, row: dict[str, Any]) -> ExportedDecision:
        groups = self.vocabulary.groups(row["header"])
        category_ids = self.categories.of_decision(row["verbete_ids"], row["category_verdicts"])
        return {
            "uuid": str(row["uuid"]),
            "id": row["source_id"],
            "tribunal": row["tribunal"],
            "orgao": row["orgao"],
            "relator": row["relator"],
            "processo": row["processo"],
            "data": as_json(row["data"]),
            "url": row["url"],
            "ementa": row["ementa"],
            "verbetacao": write(groups, self.style),
            "verbetes": [self.vocabulary.label(verbete_id) for verbete_id in row["verbete_ids"]],
            "groups": groups,
            "categories": self.categories.names_of(category_ids),
            "status": row["status"],
            "provenance": row["provenance"] or None,
            "extra": {name: row[f"extra{number}"] for number, name in enumerate(self.extra_columns)},
        }
