"""Bringing the database up to date."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager

import psycopg
from django.conf import settings
from django.core.management import call_command
from django.db import connection, connections
from django.db.migrations.executor import MigrationExecutor
from psycopg_pool import PoolTimeout

from avinas_club.server.postgres.base import DatabaseWrapper

MIGRATION_LOCK = 0x6176696E6173


def migrate() -> None:
    """Quietly, and safely when several processes start together."""
    with _alone():
        executor = MigrationExecutor(connection)
        if executor.migration_plan(executor.loader.graph.leaf_nodes()):
            call_command("migrate", verbosity=0, interactive=False, skip_checks=True)


@contextmanager
def _alone() -> Iterator[None]:
    if connection.vendor == "sqlite":
        # An empty SQLite file is a lock that works on every system, and dies with its holder.
        with closing(sqlite3.connect(settings.DATA_DIR / "migration.lock", timeout=600)) as lock:
            lock.execute("BEGIN EXCLUSIVE")
            yield
        return
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_lock(%s)", [MIGRATION_LOCK])
        try:
            yield
        finally:
            cursor.execute("SELECT pg_advisory_unlock(%s)", [MIGRATION_LOCK])


def disconnect() -> None:
    """A forked process must not share its parent's connections."""
    connection.close()
    if close_pool := getattr(connection, "close_pool", None):
        close_pool()


def cause_of(error: Exception) -> Exception:
    """The pool says only that it gave up waiting. A connection of our own says why."""
    if isinstance(error.__cause__, PoolTimeout):
        try:
            psycopg.connect(**connection.get_connection_params()).close()
        except psycopg.Error as cause:
            return cause
    return error


def watch_database() -> None:
    """For processes that run for long: from here on, nothing waits for a PostgreSQL that is away."""
    if isinstance(database := connections["default"], DatabaseWrapper):
        database.start_watching()


def keep_connections_open(count: int) -> None:
    """Opened only when a hall's rush came, they would cost the most just then."""
    if pool := getattr(connection, "pool", None):
        pool.open()
        pool.resize(count, pool.max_size)
