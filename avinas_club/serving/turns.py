"""Polls, other reads, writes and uploads each take turns among themselves, so that viewers cannot hold up a hand.

A web process has many threads, but most of them only wait: for a turn, or for a phone to finish sending.
"""

import threading
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from queue import SimpleQueue
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from django.db import DEFAULT_DB_ALIAS, close_old_connections, connections
from django.db.backends.base.base import BaseDatabaseWrapper
from django.http import HttpResponse

from avinas_club.api.frame.cors import ON_READS

THREADS = 64
# The pool has a connection for each of these, and for the four threads that work in the background.
POLLS_AT_ONCE, READS_AT_ONCE, WRITES_AT_ONCE, UPLOADS_AT_ONCE = 2, 2, 3, 2
# A queue of so many, which has not been empty for so many seconds, is more than a passing stall.
CROWD, PATIENCE = 16, 1
OVERLOADED = (
    b'{"type":"server_error","errors":[{"code":"overloaded",'
    b'"detail":"The server is too busy to look for changes. Try again in a moment.","attr":null}]}'
)


class Turns:
    """A turn brings its own way to the database: SQLite would otherwise be opened once for every thread."""

    def __init__(self, at_once: int) -> None:
        self.free: SimpleQueue[BaseDatabaseWrapper] = SimpleQueue()
        for _ in range(at_once):
            database = connections.create_connection(DEFAULT_DB_ALIAS)
            database.inc_thread_sharing()
            self.free.put(database)
        self.waiting: set[int] = set()
        self.queue_began = 0.0

    @property
    def swamped(self) -> bool:
        return len(self.waiting) >= CROWD and time.monotonic() > self.queue_began + PATIENCE

    @contextmanager
    def take(self) -> Iterator[None]:
        if not self.waiting:
            self.queue_began = time.monotonic()
        self.waiting.add(threading.get_ident())
        connections[DEFAULT_DB_ALIAS] = database = self.free.get()
        self.waiting.remove(threading.get_ident())
        try:
            yield
        finally:
            del connections[DEFAULT_DB_ALIAS]
            self.free.put(database)


def is_poll(environ: WSGIEnvironment) -> bool:
    from_a_script = environ["PATH_INFO"].startswith("/api/") or "HTTP_X_LIVE" in environ
    return from_a_script and "HTTP_IF_NONE_MATCH" in environ


def turn_away(start_response: StartResponse) -> Iterable[bytes]:
    """Without Django, and so in English: refusing must cost far less than answering, or the queue never clears."""
    headers = {"Content-Type": "application/json", "Retry-After": "2", **ON_READS}
    start_response("503 Service Unavailable", list(headers.items()))
    return [OVERLOADED]


def done_before_sending(application: WSGIApplication) -> WSGIApplication:
    """Lets go of the database within the turn. Only files are streamed, and they need none."""

    def whole(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        response = application(environ, start_response)
        if isinstance(response, HttpResponse):
            response.close()
            return [response.content]
        close_old_connections()
        return response

    return whole
