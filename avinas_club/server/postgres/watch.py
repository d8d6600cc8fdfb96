"""Knowing whether PostgreSQL is there, without asking it on every request.

A frozen server looks like a slow query. They are told apart by opening a new connection, which a merely busy
server still answers.
"""

import logging
import socket
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import psycopg
from psycopg.pq import TransactionStatus

TICK = 0.5
SLOW = 1.0

log = logging.getLogger(__name__)
Connection = psycopg.Connection[Any]


class Watch(threading.Thread):
    def __init__(self, connect: Callable[[], Connection], on_return: Callable[[], None]) -> None:
        super().__init__(name="database watch", daemon=True)
        self.connect, self.on_return = connect, on_return
        # Why the database is held to be away; None while it is not.
        self.trouble: str | None = None
        # When each thread asked for its connection, and the connection once it has one.
        self.users: dict[object, tuple[float, Connection | None]] = {}
        self.probing = threading.Lock()

    def require_database(self) -> None:
        if trouble := self.trouble:
            raise psycopg.OperationalError(trouble)

    def doubt(self) -> None:
        """A connection was found broken. If the server refuses a new one, nobody need wait for the pool."""
        if not self.trouble:
            self._probe(refusal_counts=True)

    def run(self) -> None:
        while True:
            time.sleep(TICK)
            long_ago = time.monotonic() - SLOW
            slow = [held for since, held in self.users.copy().values() if since < long_ago]
            if self.trouble or None in slow:
                self._probe(refusal_counts=True)
            elif any(held and held.pgconn.transaction_status == TransactionStatus.ACTIVE for held in slow):
                # A server with no room for another connection may still be serving this one.
                self._probe(refusal_counts=False)

    def _probe(self, *, refusal_counts: bool) -> None:
        if not self.probing.acquire(blocking=False):
            return
        try:
            self.connect().close()
        except psycopg.errors.ConnectionTimeout:
            self._away("PostgreSQL does not answer")
            self._release_waiters()
        except psycopg.Error as error:
            if refusal_counts:
                self._away(str(error))
        else:
            if self.trouble:
                self.on_return()
                self.trouble = None
                log.warning("The database is back")
        finally:
            self.probing.release()

    def _away(self, trouble: str) -> None:
        if not self.trouble:
            log.error("The database is away: %s", trouble)
        self.trouble = trouble

    def _release_waiters(self) -> None:
        """Shutting a socket down wakes the thread that waits on it. Closing it is left to that thread."""
        for _, held in self.users.copy().values():
            if held:
                with suppress(psycopg.Error, OSError):
                    line = socket.socket(fileno=held.fileno())
                    try:
                        line.shutdown(socket.SHUT_RDWR)
                    finally:
                        line.detach()
