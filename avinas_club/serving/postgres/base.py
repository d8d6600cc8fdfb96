import time
from typing import Any

import psycopg
from django.db.backends.postgresql import base

from avinas_club.serving.postgres.watch import Connection, Watch

# A frozen process must not keep its locks, nor may the threads of the others all queue behind them.
PATIENCE = "SET lock_timeout = '5s'; SET idle_in_transaction_session_timeout = '30s'"


class DatabaseWrapper(base.DatabaseWrapper):
    # Only the server and the workers have one: a command waits for as long as it takes.
    watch: Watch | None = None
    pool: Any

    def start_watching(self) -> None:
        parameters: dict[str, Any] = self.get_connection_params() | {"connect_timeout": 2}
        DatabaseWrapper.watch = Watch(lambda: psycopg.connect(**parameters), lambda: self.pool.drain())
        DatabaseWrapper.watch.start()

    def commit_promptly(self) -> None:
        """Before a worker takes a lock that entry needs: should it freeze, PostgreSQL ends its transaction."""
        if self.watch:
            self.connection.execute("SET LOCAL idle_in_transaction_session_timeout = '150ms'")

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
