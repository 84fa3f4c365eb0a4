"""The PostgreSQL features that the ORM lacks: advisory locks, snapshots and fast bulk writes."""

import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from enum import IntEnum
from typing import Any, Self

import orjson
import psycopg
from django.db import connection, models, transaction


class Lock(IntEnum):
    CORPUS = 1
    ACCOUNTS = 2
    MIGRATION = 3
    MODELS = 4
    HIERARCHY = 6
    JOB = 5  # with the job's id


def scalar(sql: str, *parameters: Any) -> Any:
    with connection.cursor() as cursor:
        cursor.execute(sql, parameters)
        return cursor.fetchone()[0]


@contextmanager
def exclusively(lock: Lock) -> Iterator[None]:
    """A transaction that no other holder of the lock overlaps."""
    with transaction.atomic():
        scalar("SELECT pg_advisory_xact_lock(%s, 0)", int(lock))
        yield


@contextmanager
def snapshot() -> Iterator[None]:
    """Reads that all see the database at one moment."""
    nested = connection.in_atomic_block
    with transaction.atomic(), connection.cursor() as cursor:
        if not nested:
            cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
        yield


def _send(statement: str, table: str, rows: Sequence[dict[str, Any]], **names: str) -> None:
    """Rows travel as one JSON array, which is several times faster than `bulk_create` and `bulk_update`."""
    sql = statement.format(table=table, rows=f"json_populate_recordset(NULL::{table}, %s)", **names)
    connection.ensure_connection()
    # Django's own cursor would paste the array into the statement, for the server to parse twice.
    with connection.wrap_database_errors, psycopg.Cursor(connection.connection) as cursor:
        cursor.execute(sql, [orjson.dumps(rows).decode()])


def append(model: type[models.Model], rows: Sequence[dict[str, Any]]) -> None:
    """Insert rows that nobody needs as instances, which are slow to make. Each has every column but an automatic id."""
    if rows:
        columns = ", ".join(f'"{name}"' for name in rows[0])
        _send(
            "INSERT INTO {table} ({columns}) SELECT {columns} FROM {rows}", model._meta.db_table, rows, columns=columns
        )


def _write(statement: str, rows: Sequence[models.Model], fields: Sequence[str] = (), partial: bool = False) -> None:
    if not rows:
        return
    meta = rows[0]._meta
    changed = [meta.get_field(name).attname for name in fields]  # type: ignore[union-attr]
    sent = [meta.pk.attname, *changed] if partial else [field.attname for field in meta.concrete_fields]
    _send(
        statement,
        meta.db_table,
        [{name: row.__dict__[name] for name in sent} for row in rows],
        key=meta.pk.attname,
        assignments=", ".join(f'"{name}" = excluded."{name}"' for name in changed),
    )
    for row in rows:
        row._state.adding = False


def insert(rows: Sequence[models.Model]) -> None:
    """Rows without ids are given them, in order."""
    if rows and rows[0].pk is None:
        sql = "SELECT array_agg(nextval(%s)) FROM generate_series(1, %s)"
        for row, pk in zip(rows, scalar(sql, f"{rows[0]._meta.db_table}_id_seq", len(rows)), strict=True):
            row.pk = pk
    _write("INSERT INTO {table} SELECT * FROM {rows}", rows)


def update(rows: Sequence[models.Model], fields: Sequence[str]) -> None:
    statement = "UPDATE {table} AS kept SET {assignments} FROM {rows} AS excluded WHERE kept.{key} = excluded.{key}"
    _write(statement, rows, fields, partial=True)


def upsert(rows: Sequence[models.Model], fields: Sequence[str]) -> None:
    """Insert the rows, or set these fields on those that exist."""
    _write("INSERT INTO {table} SELECT * FROM {rows} ON CONFLICT ({key}) DO UPDATE SET {assignments}", rows, fields)


class CellDecoder(json.JSONDecoder):
    """For JSON that holds users' numbers. PostgreSQL gives 1e23 back as an integer, which orjson could not write."""

    def __init__(self) -> None:
        super().__init__(parse_int=lambda digits: float(digits) if len(digits) > 18 else int(digits))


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
        return f"{column} = ANY(%s::{self.lhs.output_field.cast_db_type(connection)}[])", (*parameters, list(self.rhs))


models.ForeignObject.register_lookup(AnyOf)
