"""Reads, writes and uploads each take turns among themselves, so that slow pages cannot hold up a hand.

A web process has many threads, but most of them only wait: for a turn, or for a phone to finish sending.
"""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from queue import SimpleQueue
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from django.db import DEFAULT_DB_ALIAS, close_old_connections, connections
from django.db.backends.base.base import BaseDatabaseWrapper
from django.http import HttpResponse

THREADS = 64
# The pool has a connection for each of these, and for the four threads that work in the background.
READS_AT_ONCE, WRITES_AT_ONCE, UPLOADS_AT_ONCE = 3, 3, 2


class Turns:
    """A turn brings its own way to the database: SQLite would otherwise be opened once for every thread."""

    def __init__(self, at_once: int) -> None:
        self.free: SimpleQueue[BaseDatabaseWrapper] = SimpleQueue()
        for _ in range(at_once):
            database = connections.create_connection(DEFAULT_DB_ALIAS)
            database.inc_thread_sharing()
            self.free.put(database)

    @contextmanager
    def take(self) -> Iterator[None]:
        connections[DEFAULT_DB_ALIAS] = database = self.free.get()
        try:
            yield
        finally:
            del connections[DEFAULT_DB_ALIAS]
            self.free.put(database)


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
