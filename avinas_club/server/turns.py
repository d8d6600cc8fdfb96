"""Polls, other reads, files and writes each take turns among themselves, so that viewers cannot hold up a hand.

A web process has many threads, but most of them only wait: for a turn, or for a phone to finish sending.
"""

import threading
import time
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, nullcontext
from queue import SimpleQueue
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from django.db import DEFAULT_DB_ALIAS, close_old_connections, connections
from django.db.backends.base.base import BaseDatabaseWrapper
from django.http import HttpResponse

from avinas_club.api.base.cors import ON_READS
from avinas_club.server.right_of_way import RightOfWay

THREADS = 256
AT_ONCE = {"polls": 2, "reads": 4, "writes": 3, "files": 2}
# The pool has four more, for the threads that work in the background.
CONNECTIONS = sum(AT_ONCE.values()) - AT_ONCE["files"]
# A queue this long, whose first has waited for so many seconds, takes no more: writes need threads too.
CROWD, PATIENCE = 100, 1
READS = ("GET", "HEAD", "OPTIONS")
OVERLOADED = (
    b'{"type":"server_error","errors":[{"code":"overloaded",'
    b'"detail":"The server is too busy. Try again in a moment.","attr":null}]}'
)
OVERLOADED_PAGE = (
    '<!doctype html><meta charset="utf-8"><meta name="viewport" content="width=device-width">'
    '<meta http-equiv="refresh" content="3"><title>Avinas Club</title>'
    '<h1 lang="lt">Serveris užimtas. Palaukite…</h1><h1 lang="en">The server is busy. Please wait…</h1>'
).encode()


class Turns:
    """First come, first served. A turn brings its way to the database, or every thread would open SQLite."""

    def __init__(self, at_once: int) -> None:
        self.free = [connections.create_connection(DEFAULT_DB_ALIAS) for _ in range(at_once)]
        for database in self.free:
            database.inc_thread_sharing()
        self.waiting: deque[tuple[float, SimpleQueue[BaseDatabaseWrapper]]] = deque()
        self.lock = threading.Lock()

    def swamped(self) -> bool:
        with self.lock:
            return len(self.waiting) >= CROWD and time.monotonic() > self.waiting[0][0] + PATIENCE

    @contextmanager
    def take(self) -> Iterator[None]:
        given: SimpleQueue[BaseDatabaseWrapper] = SimpleQueue()
        with self.lock:
            if self.free:
                given.put(self.free.pop())
            else:
                self.waiting.append((time.monotonic(), given))
        connections[DEFAULT_DB_ALIAS] = database = given.get()
        try:
            yield
        finally:
            del connections[DEFAULT_DB_ALIAS]
            with self.lock:
                if self.waiting:
                    self.waiting.popleft()[1].put(database)
                else:
                    self.free.append(database)


def in_turn(application: WSGIApplication) -> WSGIApplication:
    turns = {kind: Turns(at_once) for kind, at_once in AT_ONCE.items()}
    right_of_way = RightOfWay()

    def served(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        kind = _kind_of(environ)
        if kind in ("polls", "reads") and turns[kind].swamped():
            return _turn_away(environ, start_response)
        with right_of_way.claim() if kind == "writes" else nullcontext(), turns[kind].take():
            if kind != "writes":
                right_of_way.give()
            response = application(environ, start_response)
            # The database is let go of within the turn. Only files are streamed, and they need none.
            if isinstance(response, HttpResponse):
                response.close()
                return [response.content]
            close_old_connections()
            return response

    return served


def _kind_of(environ: WSGIEnvironment) -> str:
    if environ["REQUEST_METHOD"] not in READS:
        return "writes"
    if environ["PATH_INFO"].startswith(("/static/", "/healthz")):
        return "files"
    return "polls" if "HTTP_IF_NONE_MATCH" in environ and _from_a_script(environ) else "reads"


def _from_a_script(environ: WSGIEnvironment) -> bool:
    return "HTTP_X_LIVE" in environ or environ["PATH_INFO"].startswith("/api/")


def _turn_away(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
    """Without Django: refusing must cost far less than answering, or the queue never clears."""
    kind, body = (
        ("application/json", OVERLOADED) if _from_a_script(environ) else ("text/html", OVERLOADED_PAGE)
    )
    headers = {"Content-Type": kind, "Retry-After": "2", "Cache-Control": "no-store", **ON_READS}
    start_response("503 Service Unavailable", list(headers.items()))
    return [body]
