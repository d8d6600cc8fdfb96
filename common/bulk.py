"""Inserting many rows. `bulk_create` converts each value the long way, with the database's lock held."""

from collections.abc import Iterable, Sequence
from datetime import datetime
from functools import lru_cache
from typing import Any
from uuid import UUID

from django.db import DEFAULT_DB_ALIAS, connections
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.models import Model

NEED_NO_CONVERTING = (type(None), bool, int, str)


class Rows:
    """Converted as they are added, each after those that it refers to. Every row must have its id."""

    def __init__(self) -> None:
        self.database = connections[DEFAULT_DB_ALIAS]
        self.waiting: dict[type[Model], list[list[Any]]] = {}
        self._stored_time = lru_cache(maxsize=64)(self.database.ops.adapt_datetimefield_value)
        self._native_ids = self.database.features.has_native_uuid_field

    def __len__(self) -> int:
        return sum(map(len, self.waiting.values()))

    def add(self, *rows: Model) -> None:
        for row in rows:
            columns, values = vars(row), []
            for field in row._meta.concrete_fields:
                value = columns[field.attname]
                values.append(value if type(value) in NEED_NO_CONVERTING else self._stored(field, value))
            self.waiting.setdefault(type(row), []).append(values)
            row._state.adding, row._state.db = False, DEFAULT_DB_ALIAS

    def _stored(self, field: Any, value: Any) -> Any:
        kind = type(value)
        if kind is UUID:
            return value if self._native_ids else value.hex
        return self._stored_time(value) if kind is datetime else field.get_db_prep_save(value, self.database)

    def write(self) -> None:
        for model, rows in self.waiting.items():
            insert_values(self.database, model, rows)
        self.waiting.clear()


def insert_values(database: BaseDatabaseWrapper, model: type[Model], rows: Iterable[Sequence[Any]]) -> None:
    """Each row has a value for every column, as the database takes it."""
    quote = database.ops.quote_name
    columns = [quote(str(field.column)) for field in model._meta.concrete_fields]
    table = f"{quote(model._meta.db_table)} ({', '.join(columns)})"
    with database.cursor() as cursor, database.wrap_database_errors:
        if database.vendor == "sqlite":
            cursor.cursor.executemany(
                f"INSERT INTO {table} VALUES ({', '.join(['%s'] * len(columns))})", rows
            )
            return
        with cursor.cursor.copy(f"COPY {table} FROM STDIN") as copy:
            for row in rows:
                copy.write_row(row)
