"""Write many rows at once, several times faster than the ORM's `bulk_create` and `bulk_update`.

`insert`, `update` and `upsert` take instances of a model. The other two take plain values, which is faster still.
"""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from operator import attrgetter
from typing import Any

import msgspec
import orjson
import psycopg
from django.db import connection, models
from psycopg.types.json import Json, set_json_dumps

from verbetacao.core.db.queries import scalar


def insert(rows: Sequence[models.Model]) -> None:
    """Rows without ids are given them, in order."""
    if not rows:
        return
    model = type(rows[0])
    if rows[0].pk is None:
        for row, new_id in zip(rows, _reserve_ids(model, len(rows)), strict=True):
            row.pk = new_id
    columns = _all_columns(model)
    insert_values(model, columns, map(attrgetter(*columns), rows))
    for row in rows:
        row._state.adding = False


def update(rows: Sequence[models.Model], columns: Sequence[str]) -> None:
    if not rows:
        return
    model = type(rows[0])
    update_values(model, _values_of(rows, [model._meta.pk.attname, *columns]))


def upsert(rows: Sequence[models.Model]) -> None:
    """Insert the rows, or overwrite those that exist."""
    if not rows:
        return
    model = type(rows[0])
    columns = _all_columns(model)
    statement = "INSERT INTO {table} SELECT * FROM {rows} ON CONFLICT ({key}) DO UPDATE SET {assignments}"
    _execute_on_rows(statement, model, _values_of(rows, columns), columns)


def insert_values(model: type[models.Model], columns: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    """Insert rows without making instances. The server stores each while the next is being made."""
    fields = {field.attname: field for field in model._meta.concrete_fields}
    # psycopg has no adapter for a search vector, which travels as its text.
    types = [str(fields[name].cast_db_type(connection)).replace("tsvector", "text") for name in columns]
    names = ", ".join(f'"{name}"' for name in columns)
    with _raw_cursor() as cursor, cursor.copy(f"COPY {model._meta.db_table} ({names}) FROM STDIN") as copy:
        copy.set_types(types)
        for row in rows:
            copy.write_row(row)


def update_values(model: type[models.Model], rows: Sequence[dict[str, Any]]) -> None:
    """Update rows without making instances. Each has its key, and the same columns to set."""
    if not rows:
        return
    columns_to_set = rows[0].keys() - {model._meta.pk.attname}
    # The new rows are called `excluded`, as they are in an upsert, so that both make their assignments alike.
    statement = "UPDATE {table} AS kept SET {assignments} FROM {rows} AS excluded WHERE kept.{key} = excluded.{key}"
    _execute_on_rows(statement, model, rows, columns_to_set)


def _reserve_ids(model: type[models.Model], count: int) -> list[int]:
    sequence = f"{model._meta.db_table}_id_seq"
    return scalar("SELECT array_agg(nextval(%s)) FROM generate_series(1, %s)", sequence, count)


def _all_columns(model: type[models.Model]) -> list[str]:
    return [field.attname for field in model._meta.concrete_fields]


def _values_of(rows: Sequence[models.Model], columns: Sequence[str]) -> list[dict[str, Any]]:
    return [{name: row.__dict__[name] for name in columns} for row in rows]


def _execute_on_rows(
    statement: str, model: type[models.Model], rows: Sequence[dict[str, Any]], columns_to_set: Iterable[str]
) -> None:
    """Fills in the statement's blanks. The rows travel as one JSON array."""
    table = model._meta.db_table
    sql = statement.format(
        table=table,
        rows=f"json_populate_recordset(NULL::{table}, %b)",
        key=model._meta.pk.attname,
        assignments=", ".join(f'"{name}" = excluded."{name}"' for name in columns_to_set),
    )
    with _raw_cursor() as cursor:
        cursor.execute(sql, [Json(rows)])


@contextmanager
def _raw_cursor() -> Iterator[psycopg.Cursor[Any]]:
    """Django's own cursor would paste values into the statement, for the server to parse twice."""
    connection.ensure_connection()
    with connection.wrap_database_errors, psycopg.Cursor(connection.connection) as cursor:
        set_json_dumps(_as_json, cursor)
        yield cursor


def _as_json(value: object) -> bytes:
    return orjson.dumps(value, default=msgspec.to_builtins)
