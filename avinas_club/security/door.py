"""Puts a request right before Django sees it: who sent it, over what, and whether its body is whole."""

import re
from collections.abc import Iterable
from contextlib import suppress
from tempfile import SpooledTemporaryFile
from typing import IO
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from django.conf import settings
from granian.utils.proxies import wrap_wsgi_with_proxy_headers

from avinas_club.serving import turns

# Above the largest upload with its wrapping, so that routes refuse the rest in their own words.
MAX_REQUEST = 32 * 1024 * 1024
PIECE = 64 * 1024
BOUNDARY = re.compile(r'boundary="?([^";]+)')
READS = ("GET", "HEAD", "OPTIONS")


def at_the_door(application: WSGIApplication) -> WSGIApplication:
    https = settings.HTTPS
    polls = turns.Turns(turns.POLLS_AT_ONCE)
    reads = turns.Turns(turns.READS_AT_ONCE)
    writes = turns.Turns(turns.WRITES_AT_ONCE)
    uploads = turns.Turns(turns.UPLOADS_AT_ONCE)
    application = turns.done_before_sending(application)
    if settings.TRUSTED_PROXIES:
        application = wrap_wsgi_with_proxy_headers(application, settings.TRUSTED_PROXIES)

    def door(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        if https:
            # Unless a trusted proxy says otherwise. Asking for proof would make a wrong setting a redirect loop.
            environ["wsgi.url_scheme"] = "https"
        reading = environ["REQUEST_METHOD"] in READS
        if reading and turns.is_poll(environ):
            if polls.swamped:
                # It will be asked again, and by waiting it would take the thread that a hand needs.
                return turns.turn_away(start_response)
            with polls.take():
                return application(environ, start_response)
        if reading or not environ.get("wsgi.input_terminated") or too_large(environ):
            with (reads if reading else writes).take():
                return application(environ, start_response)
        # Ahead of the turn, which a phone that lost the wifi half-way would otherwise keep.
        first = environ["wsgi.input"].read(PIECE)
        with (writes if len(first) < PIECE else uploads).take():
            return _with_whole_body(application, environ, start_response, first)

    return door


def _with_whole_body(
    application: WSGIApplication, environ: WSGIEnvironment, start_response: StartResponse, piece: bytes
) -> Iterable[bytes]:
    """Django takes a body of no stated length for an empty one, and half a form or file for the whole."""
    with SpooledTemporaryFile(max_size=16 * PIECE) as body:
        try:
            body.write(piece)
            while len(piece) == PIECE and body.tell() <= MAX_REQUEST:
                body.write(piece := environ["wsgi.input"].read(PIECE))
            body.flush()
        except OSError:
            # Closing tries once more to write what is left.
            with suppress(OSError):
                body.close()
            start_response("503 Service Unavailable", [("Content-Type", "text/plain"), ("Retry-After", "2")])
            return [b"The server's disk has no room for this upload. Nothing was changed.\n"]
        length = body.tell()
        if length <= MAX_REQUEST and _broke_off(environ, body):
            start_response("400 Bad Request", [("Content-Type", "text/plain")])
            return [b"The request broke off before its end. Nothing was changed.\n"]
        body.seek(0)
        environ.update({"CONTENT_LENGTH": str(length), "wsgi.input": body})
        return application(environ, start_response)


def too_large(environ: WSGIEnvironment) -> bool:
    return (_stated_length(environ) or 0) > MAX_REQUEST


def _stated_length(environ: WSGIEnvironment) -> int | None:
    stated = environ.get("CONTENT_LENGTH")
    try:
        return int(stated) if stated else None
    except ValueError:
        return None


def _broke_off(environ: WSGIEnvironment, body: IO[bytes]) -> bool:
    """Granian reports a lost connection as the end of the body."""
    if (stated := _stated_length(environ)) is not None:
        return body.tell() < stated
    if found := BOUNDARY.search(environ.get("CONTENT_TYPE", "")):
        body.seek(max(0, body.tell() - PIECE))
        return f"--{found[1]}--".encode() not in body.read()
    return False
