"""Decisions as they leave the site. Only the fields named here, and those that an admin adds, ever do."""

from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice
from tempfile import TemporaryFile
from typing import Any

import orjson
from django.db.models import QuerySet
from django.db.models.fields.json import KeyTransform
from django.utils.translation import gettext as _

from ontology.headers.grammar import write
from verbetacao.core.errors import UserError
from verbetacao.core.spreadsheets import csv_file, csv_lines
from verbetacao.corpus.models import VISIBLE, Acordao, Preferences
from verbetacao.corpus.vocabulary import current_vocabulary
from verbetacao.hierarchy import placement

# In the order of Kollemata's own export, and then ours.
COLUMNS = (
    "id",
    "tribunal",
    "orgao",
    "processo",
    "data",
    "relator",
    "verbetacao",
    "ementa",
    "url",
    "verbetes",
    "groups",
    "categories",
    "status",
    "provenance",
    "uuid",
)
_READ = (
    "pk",
    "uuid",
    "source_id",
    "tribunal",
    "orgao",
    "relator",
    "processo",
    "data",
    "url",
    "ementa",
    "header",
    "verbete_ids",
    "category_verdicts",
    "provenance",
)
XLSX_CELL = 32_767
XLSX_ROWS = 1_048_575
CHUNK = 500

Item = dict[str, Any]


class Exporter:
    def __init__(self) -> None:
        preferences = Preferences.load()
        self.style = preferences.style
        self.extra = preferences.exported_columns
        self.vocabulary = current_vocabulary()
        self.hierarchy = placement.published()

    def rows(self, acordaos: QuerySet[Acordao]) -> QuerySet[Acordao, dict[str, Any]]:
        """Whatever is asked for, secret and withdrawn decisions are not among them."""
        extra = {f"extra{number}": KeyTransform(name, "source__row") for number, name in enumerate(self.extra)}
        return acordaos.filter(VISIBLE).values(*_READ, **extra)

    def item(self, row: dict[str, Any]) -> Item:
        groups = self.vocabulary.groups(row["header"])
        return {
            "uuid": str(row["uuid"]),
            "id": row["source_id"],
            **{name: row[name] for name in ("tribunal", "orgao", "relator", "processo")},
            "data": row["data"] and row["data"].isoformat(),
            "url": row["url"],
            "ementa": row["ementa"],
            "verbetacao": write(groups, self.style),
            "verbetes": [self.vocabulary.label(verbete) for verbete in row["verbete_ids"]],
            "groups": groups,
            "categories": self.hierarchy.names(
                self.hierarchy.of_decision(row["verbete_ids"], row["category_verdicts"], self.vocabulary)
            )
            if self.hierarchy
            else [],
            "status": "approved" if row["provenance"] else "pending",
            "provenance": row["provenance"] or None,
            "extra": {name: row[f"extra{number}"] for number, name in enumerate(self.extra)},
        }

    def items(self, acordaos: QuerySet[Acordao]) -> Iterator[Item]:
        return map(self.item, self.rows(acordaos).order_by("pk").iterator(2000))


def _chunks(items: Iterable[Item]) -> Iterator[list[Item]]:
    items = iter(items)
    return iter(lambda: list(islice(items, CHUNK)), [])


def _cells(item: Item) -> list[str]:
    values = [*(item[name] for name in COLUMNS), *item["extra"].values()]
    return [
        value if isinstance(value, str) else "" if value is None else orjson.dumps(value).decode() for value in values
    ]


def _titles(extra: list[str]) -> list[str]:
    return [*COLUMNS, *(f"extra_{name}" if name in COLUMNS else name for name in extra)]


def as_jsonl(items: Iterable[Item], extra: list[str]) -> Iterator[bytes]:
    for chunk in _chunks(items):
        yield b"".join(orjson.dumps(item, option=orjson.OPT_APPEND_NEWLINE) for item in chunk)


def as_csv(items: Iterable[Item], extra: list[str]) -> Iterator[bytes]:
    yield csv_file([_titles(extra)])
    for chunk in _chunks(items):
        yield csv_lines(map(_cells, chunk))


def as_xlsx(items: Iterable[Item], extra: list[str]) -> Iterator[bytes]:
    import xlsxwriter

    with TemporaryFile() as file:
        with xlsxwriter.Workbook(file, {"constant_memory": True, "use_zip64": True}) as book:
            sheet = book.add_worksheet("acordaos")
            sheet.freeze_panes(1, 0)
            sheet.set_column(0, len(COLUMNS), 18)
            sheet.set_column(COLUMNS.index("verbetacao"), COLUMNS.index("ementa"), 70)
            for number, cells in enumerate(chain([_titles(extra)], map(_cells, items))):
                if number > XLSX_ROWS or max(map(len, cells)) > XLSX_CELL:
                    raise UserError(
                        _("Decision %s does not fit in a spreadsheet. Export as CSV or JSON Lines.")
                        % (cells[0] or cells[3])
                    )
                for column, cell in enumerate(cells):
                    if cell:
                        sheet.write_string(number, column, cell)
        file.seek(0)
        yield from iter(lambda: file.read(2**20), b"")


FORMATS: dict[str, tuple[Callable[[Iterable[Item], list[str]], Iterator[bytes]], str]] = {
    "csv": (as_csv, "text/csv; charset=utf-8"),
    "jsonl": (as_jsonl, "application/jsonl"),
    "xlsx": (as_xlsx, "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"),
}
