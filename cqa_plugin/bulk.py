"""Writes many rows at once. Postgres gets them as one JSON text, which spares Django its work on each value."""

from collections.abc import Mapping, Sequence
from typing import TypeVar

from django.db import connection
from django.db.models import Model
from pydantic_core import to_json

Row = TypeVar("Row", bound=Model)


def insert(model: type[Row], rows: list[Row]) -> list[Row]:
    """Gives the rows their ids."""
    if connection.vendor != "postgresql" or not rows:
        return model._default_manager.bulk_create(rows)
    for row, (key,) in zip(rows, _send(model, rows, ""), strict=True):
        row.pk = key
    return rows


def upsert(model: type[Row], rows: Sequence[Row], fields: Sequence[str], unique: Sequence[str] = ("pk",)) -> None:
    """Of a row that is there already, only `fields` change."""
    if connection.vendor != "postgresql" or not rows:
        model._default_manager.bulk_create(rows, update_conflicts=True, update_fields=fields, unique_fields=unique)
        return
    columns = {name: f'"{field.column}"' for field in model._meta.fields for name in (field.name, field.attname)}
    columns["pk"] = columns[model._meta.pk.name]
    changes = ", ".join(f"{columns[name]} = EXCLUDED.{columns[name]}" for name in fields)
    _send(model, rows, f"ON CONFLICT ({', '.join(map(columns.__getitem__, unique))}) DO UPDATE SET {changes}")


def add(model: type[Model], column: str, amounts: Mapping[int, int]) -> None:
    """To a counter, by the rows' ids and in their order, so that two writers cannot deadlock."""
    statement = f"UPDATE {model._meta.db_table} SET {column} = {column} + %s WHERE id = %s"
    with connection.cursor() as cursor:
        cursor.executemany(statement, [(amount, key) for key, amount in sorted(amounts.items()) if amount])


def _send(model: type[Row], rows: Sequence[Row], on_conflict: str) -> list[tuple[object]]:
    table, key = model._meta.db_table, model._meta.pk
    names = [field.attname for field in model._meta.fields if field is not key or rows[0].pk is not None]
    columns = ", ".join(f'"{name}"' for name in names)
    with connection.cursor() as cursor:
        cursor.execute(
            f"INSERT INTO {table} ({columns}) SELECT {columns} FROM json_populate_recordset(NULL::{table}, %s) "
            f"{on_conflict} RETURNING {key.column}",
            [to_json([{name: getattr(row, name) for name in names} for row in rows]).decode()],
        )
        return list(cursor.fetchall())
