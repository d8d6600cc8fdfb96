"""Bringing the database up to date, and not waiting for one that is away."""

import sqlite3
from collections.abc import Generator, Iterator
from contextlib import closing, contextmanager
from time import monotonic
from typing import Any, Self

import psycopg
from django.conf import settings
from django.core.management import call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from psycopg_pool import PoolTimeout

MIGRATION_LOCK = 0x6176696E6173
# A frozen process must not keep its locks, nor may the threads of the others all queue behind them.
PATIENCE = "SET lock_timeout = '5s'; SET idle_in_transaction_session_timeout = '30s'"
SLOW_SECONDS = 1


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
        with closing(sqlite3.connect(settings.DATA_DIR / "migration.lock", timeout=600)) as file:
            file.execute("BEGIN EXCLUSIVE")
            yield
        return
    connection.ensure_connection()
    # A transaction's lock, since PgBouncer lends a session for no longer than that.
    with _connect() as holder:
        holder.execute("SET LOCAL lock_timeout = 0; SET LOCAL idle_in_transaction_session_timeout = 0")
        holder.execute("SELECT pg_advisory_xact_lock(%s)", [MIGRATION_LOCK])
        yield


def _connect(**options: Any) -> psycopg.Connection[Any]:
    return psycopg.connect(**connection.get_connection_params() | options)


def disconnect() -> None:
    """A forked process must not share its parent's connections."""
    connection.close()
    if close_pool := getattr(connection, "close_pool", None):
        close_pool()


def cause_of(error: Exception) -> Exception:
    """The pool says only that it gave up waiting. A connection of our own says why."""
    if isinstance(error.__cause__, PoolTimeout):
        try:
            _connect().close()
        except psycopg.Error as cause:
            return cause
    return error


def limit_waiting(keep_open: int = 1) -> None:
    """For the server and the workers. A command waits for as long as it takes."""
    if connection.vendor == "postgresql":
        disconnect()
        pool = connection.settings_dict["OPTIONS"]["pool"]
        pool.update(connection_class=ImpatientConnection, min_size=keep_open)
        connection.pool.open()  # type: ignore[attr-defined]


class ImpatientConnection(psycopg.Connection[Any]):
    """Adds what libpq's time-outs miss: the system of a frozen server still acknowledges every packet."""

    @classmethod
    def connect(cls, *args: Any, **options: Any) -> Self:
        made = super().connect(*args, **options)
        made.execute(PATIENCE)
        return made

    def commit_promptly(self) -> None:
        """Before a worker takes a lock that entry needs: should it freeze, PostgreSQL ends its transaction.

        The commit must still wait for the disk: followers read its change at once, and a crash that took it
        back would give its number to another.
        """
        self.execute("SET LOCAL idle_in_transaction_session_timeout = '150ms'")

    def wait(self, gen: Any, *args: Any, **options: Any) -> Any:
        try:
            return super().wait(self._watched(gen), *args, **options)
        except psycopg.OperationalError:
            if self.closed:
                # The others are as stale, and the pool would pause longer after each one that it checks.
                connection.pool.drain()  # type: ignore[attr-defined]
            raise

    def _watched(self, steps: Generator[Any, Any, Any]) -> Generator[Any, Any, Any]:
        """A frozen server looks like a slow query, but a merely busy one still answers a new connection."""
        asked, ready = monotonic(), None
        try:
            while True:
                ready = yield steps.send(ready)
                if not ready and monotonic() > asked + SLOW_SECONDS:
                    if _frozen():
                        self.pgconn.finish()
                        raise psycopg.OperationalError("PostgreSQL does not answer")
                    asked = monotonic()
        except StopIteration as end:
            return end.value


def _frozen() -> bool:
    try:
        _connect(connect_timeout=2).close()
    except psycopg.Error as error:
        # A server with no room for another connection may still be serving this one.
        return isinstance(error, psycopg.errors.ConnectionTimeout)
    return False
