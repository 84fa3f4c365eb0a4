"""Snapshots, batches, array parameters and tables of one row."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, Self, TypeVar

from django.db import connection, models, transaction

M = TypeVar("M", bound=models.Model)


def scalar(sql: str, *parameters: Any) -> Any:
    """The first value of the first row."""
    with connection.cursor() as cursor:
        cursor.execute(sql, parameters)
        return cursor.fetchone()[0]


@contextmanager
def snapshot() -> Iterator[None]:
    """Reads that all see the database at one moment."""
    is_nested = connection.in_atomic_block
    with transaction.atomic(), connection.cursor() as cursor:
        if not is_nested:
            cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
        yield


def in_batches(rows: models.QuerySet[M], size: int = 2000) -> Iterator[list[M]]:
    """The rows that match now, each batch read only when its turn comes."""
    ids = list(rows.order_by("pk").values_list("pk", flat=True))
    for start in range(0, len(ids), size):
        batch_ids = ids[start : start + size]
        yield list(rows.model._base_manager.filter(pk__any=batch_ids).order_by("pk"))


class Singleton(models.Model):
    """A table of settings, with one row once they are first saved."""

    class Meta:
        abstract = True

    @classmethod
    def load(cls) -> Self:
        return cls._default_manager.filter(pk=1).first() or cls(pk=1)


@models.Field.register_lookup
class AnyOf(models.Lookup):
    """`field__any=[...]`: as `in`, but with one array parameter, which is far quicker for thousands of values."""

    lookup_name = "any"
    prepare_rhs = False

    def as_sql(self, compiler: Any, connection: Any) -> Any:
        column, parameters = self.process_lhs(compiler, connection)
        item_type = self.lhs.output_field.cast_db_type(connection)
        return f"{column} = ANY(%s::{item_type}[])", (*parameters, list(self.rhs))


models.ForeignObject.register_lookup(AnyOf)
