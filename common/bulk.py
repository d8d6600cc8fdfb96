"""Inserting rows where time counts. The ORM compiles each insert anew, and converts each value the long way."""

from collections.abc import Sequence
from datetime import datetime
from functools import cache, lru_cache
from typing import Any
from uuid import UUID

from django.db import DEFAULT_DB_ALIAS, connection, connections
from django.db.models import Model

NEED_NO_CONVERTING = (type(None), bool, int, str)


class Rows:
    """Converted as they are added, each after those that it refers to. An automatic id is not read back."""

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
            for field in _layout(type(row))[1]:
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
            table, fields = _layout(model)
            statement = f"INSERT INTO {table} VALUES ({', '.join(['%s'] * len(fields))})"
            with self.database.cursor() as cursor, self.database.wrap_database_errors:
                if len(rows) == 1:
                    cursor.execute(statement, rows[0])
                elif self.database.vendor == "sqlite":
                    cursor.cursor.executemany(statement, rows)
                else:
                    with cursor.cursor.copy(f"COPY {table} FROM STDIN") as copy:
                        for row in rows:
                            copy.write_row(row)
        self.waiting.clear()


def insert(*rows: Model) -> None:
    batch = Rows()
    batch.add(*rows)
    batch.write()


@cache
def _layout(model: Any) -> tuple[str, Sequence[Any]]:
    """The table with its columns, as an insert names them, and their fields."""
    quote, meta = connection.ops.quote_name, model._meta
    fields = [field for field in meta.concrete_fields if field is not meta.auto_field]
    return f"{quote(meta.db_table)} ({', '.join(quote(field.column) for field in fields)})", fields
