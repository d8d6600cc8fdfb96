import time
from typing import Any

import psycopg
from django.db.backends.postgresql import base
from django.db.backends.postgresql.operations import DatabaseOperations
from django.db.backends.utils import CursorWrapper

from avinas_club.server.postgres.watch import Connection, Watch

# A frozen process must not keep its locks, nor may the threads of the others all queue behind them.
PATIENCE = "SET lock_timeout = '5s'; SET idle_in_transaction_session_timeout = '30s'"


class PreparingCursor(psycopg.Cursor[Any]):
    """PostgreSQL plans each of its statements once for the connection."""

    def execute(self, *args: Any, **kwargs: Any) -> Any:
        # Left on, psycopg would keep the whole text of the last hundred statements of Django's, too.
        self.connection.prepare_threshold = 0
        try:
            return super().execute(*args, **kwargs)
        finally:
            self.connection.prepare_threshold = None


class Operations(DatabaseOperations):
    def last_executed_query(self, cursor: Any, sql: Any, params: Any) -> Any:
        # psycopg does not keep the text of a prepared statement.
        return super().last_executed_query(cursor, sql, params) or sql


class DatabaseWrapper(base.DatabaseWrapper):
    ops_class = Operations
    # Only the server and the workers have one: a command waits for as long as it takes.
    watch: Watch | None = None
    pool: Any

    def start_watching(self) -> None:
        parameters: dict[str, Any] = self.get_connection_params() | {"connect_timeout": 2}
        DatabaseWrapper.watch = Watch(lambda: psycopg.connect(**parameters), lambda: self.pool.drain())
        DatabaseWrapper.watch.start()

    def preparing_cursor(self) -> CursorWrapper:
        """For `common.prepared`, whose queries take longer to plan than to run."""
        self.ensure_connection()
        with self.wrap_database_errors:
            return self._prepare_cursor(PreparingCursor(self.connection))  # type: ignore[attr-defined,no-any-return]

    def commit_promptly(self) -> None:
        """Before a worker takes a lock that entry needs: should it freeze, PostgreSQL ends its transaction.

        Nor does the lock wait for the disk. Tables that a power cut takes back are due again.
        """
        if self.watch:
            self.connection.execute(
                "SET LOCAL idle_in_transaction_session_timeout = '150ms'; SET LOCAL synchronous_commit = off"
            )

    def _configure_connection(self, connection: Connection) -> Any:
        if self.watch:
            connection.execute(PATIENCE)
        return super()._configure_connection(connection)  # type: ignore[misc]

    def get_new_connection(self, conn_params: dict[str, Any]) -> Any:
        if not (watch := self.watch):
            return super().get_new_connection(conn_params)
        asked = time.monotonic()
        watch.users[self] = asked, None
        try:
            while True:
                watch.require_database()
                connection = super().get_new_connection(conn_params)
                if _still_open(connection):
                    watch.users[self] = asked, connection
                    return connection
                self.pool.putconn(connection)
                watch.doubt()
        except BaseException:
            del watch.users[self]
            raise

    def _close(self) -> None:
        broken = self.connection is not None and self.connection.broken
        if self.watch:
            self.watch.users.pop(self, None)
        super()._close()  # type: ignore[misc]
        if self.watch and broken:
            self.watch.doubt()


def _still_open(connection: Connection) -> bool:
    """Sends nothing. A server that has gone left its farewell and then the end of the stream, so read twice."""
    try:
        connection.pgconn.consume_input()
        connection.pgconn.consume_input()
    except psycopg.OperationalError:
        connection.close()
        return False
    return True
