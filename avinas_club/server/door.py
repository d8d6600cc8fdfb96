"""Puts a request right before Django sees it: who sent it, over what, and whether its body is whole."""

import errno
import re
from collections.abc import Iterable
from contextlib import suppress
from tempfile import SpooledTemporaryFile
from typing import IO
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from django.conf import settings
from granian.utils.proxies import wrap_wsgi_with_proxy_headers

from avinas_club.server.turns import READS

# Above the largest upload with its wrapping, so that routes refuse the rest in their own words.
MAX_REQUEST = 32 * 1024 * 1024
# For all the bodies that one process is receiving. Anyone may send one, and they may be kept in memory.
ROOM = 4 * MAX_REQUEST
PIECE = 64 * 1024
BOUNDARY = re.compile(r'boundary="?([^";]+)')

_received: dict[IO[bytes], int] = {}


def at_the_door(application: WSGIApplication) -> WSGIApplication:
    https = settings.HTTPS
    if settings.TRUSTED_PROXIES:
        application = wrap_wsgi_with_proxy_headers(application, settings.TRUSTED_PROXIES)

    def door(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        if https:
            # Unless a trusted proxy says otherwise. Asking for proof would make a wrong setting a redirect loop.
            environ["wsgi.url_scheme"] = "https"
        if (
            environ["REQUEST_METHOD"] in READS
            or not environ.get("wsgi.input_terminated")
            or too_large(environ)
        ):
            return application(environ, start_response)
        with SpooledTemporaryFile(max_size=16 * PIECE) as body:
            try:
                return _receive_or_refuse(environ, start_response, body) or application(
                    environ, start_response
                )
            finally:
                _received.pop(body, None)

    return door


def _receive_or_refuse(
    environ: WSGIEnvironment, start_response: StartResponse, body: IO[bytes]
) -> list[bytes] | None:
    """Receives the body, ahead of the turn that a phone which lost the wifi half-way would otherwise keep.

    Django would also take a body of no stated length for an empty one, and half a form or file for the whole.
    """
    try:
        _receive(environ["wsgi.input"], body)
    except OSError:
        # Closing tries once more to write what is left.
        with suppress(OSError):
            body.close()
        start_response("503 Service Unavailable", [("Content-Type", "text/plain"), ("Retry-After", "2")])
        return [b"The server has no room for this upload just now. Nothing was changed.\n"]
    length = body.tell()
    if length <= MAX_REQUEST and _broke_off(environ, body):
        start_response("400 Bad Request", [("Content-Type", "text/plain")])
        return [b"The request broke off before its end. Nothing was changed.\n"]
    body.seek(0)
    environ.update({"CONTENT_LENGTH": str(length), "wsgi.input": body})
    return None


def _receive(source: IO[bytes], body: IO[bytes]) -> None:
    """A hand is shorter than one piece, so there is always room for it."""
    while body.write(source.read(PIECE)) == PIECE and body.tell() <= MAX_REQUEST:
        _received[body] = body.tell()
        if sum(_received.copy().values()) > ROOM:
            raise OSError(errno.ENOSPC, "too many uploads at once")
    body.flush()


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
