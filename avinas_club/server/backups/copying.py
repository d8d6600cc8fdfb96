"""Copying every row between the service's database and a SQLite file."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from django.core.management.color import no_style
from django.db import DEFAULT_DB_ALIAS, connections
from django.db.backends.base.base import BaseDatabaseWrapper as Database
from django.db.migrations.executor import MigrationExecutor
from django.db.models import Model

from avinas_club.server.backups.archive import too_new

# Few, since a row may be a whole upload.
ROWS_AT_ONCE = 200


@contextmanager
def opened(path: Path) -> Iterator[Database]:
    """The file as a second database of Django's. It is a scratch copy, so it need not survive a power cut."""
    options = {"init_command": "PRAGMA journal_mode=MEMORY; PRAGMA synchronous=OFF"}
    config = {"ENGINE": "django.db.backends.sqlite3", "NAME": path, "OPTIONS": options}
    alias, with_defaults = str(path), connections.configure_settings({DEFAULT_DB_ALIAS: config})
    connections.settings[alias] = with_defaults[DEFAULT_DB_ALIAS]
    try:
        yield connections[alias]
    finally:
        connections[alias].close()
        del connections[alias], connections.settings[alias]


def applied_migrations(database: Database) -> set[tuple[str, str]]:
    loader = MigrationExecutor(database).loader
    replaced = {old for migration in loader.replacements.values() for old in migration.replaces}
    if set(loader.applied_migrations) - set(loader.disk_migrations) - replaced:
        raise too_new()
    return set(loader.applied_migrations)


def migrate_file(file: Database, only: set[tuple[str, str]] | None = None) -> list[type[Model]]:
    """Returns the models as they then stand."""
    executor = MigrationExecutor(file)
    targets = executor.loader.graph.leaf_nodes()
    plan = [
        (migration, backwards)
        for migration, backwards in executor.migration_plan(targets)
        if only is None or (migration.app_label, migration.name) in only
    ]
    return executor.migrate(targets, plan).apps.get_models(include_auto_created=True)


def replace_rows(models: Sequence[type[Model]], source: Database, target: Database) -> None:
    """Call it in a transaction of `target`. Foreign keys are checked at its end, so order does not matter."""
    with target.cursor() as cursor:
        for statement in target.ops.sql_flush(no_style(), [model._meta.db_table for model in models]):
            cursor.execute(statement)
        for model in models:
            _insert(target, model, _rows(model, source, target))
        for statement in target.ops.sequence_reset_sql(no_style(), models):
            cursor.execute(statement)


def _rows(model: type[Model], source: Database, target: Database) -> Iterator[list[Any]]:
    fields = model._meta.concrete_fields
    rows = (
        model._base_manager.using(source.alias).order_by().values_list(*(field.attname for field in fields))
    )
    for row in rows.iterator(ROWS_AT_ONCE):
        # None in a column that takes no NULL is JSON's null.
        yield [
            None if value is None and field.null else field.get_db_prep_value(value, target)
            for field, value in zip(fields, row, strict=True)
        ]


def _insert(target: Database, model: type[Model], rows: Iterable[list[Any]]) -> None:
    quote = target.ops.quote_name
    columns = [quote(str(field.column)) for field in model._meta.concrete_fields]
    table = f"{quote(model._meta.db_table)} ({', '.join(columns)})"
    with target.cursor() as cursor, target.wrap_database_errors:
        if target.vendor == "sqlite":
            cursor.cursor.executemany(
                f"INSERT INTO {table} VALUES ({', '.join(['%s'] * len(columns))})", rows
            )
            return
        with cursor.cursor.copy(f"COPY {table} FROM STDIN") as copy:
            for row in rows:
                copy.write_row(row)
