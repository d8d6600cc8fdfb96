"""Puts a request right before Django sees it: who sent it, over what, and whether its body is whole."""

import re
from collections.abc import Iterable
from contextlib import suppress
from tempfile import SpooledTemporaryFile
from typing import IO
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from django.conf import settings
from granian.utils.proxies import wrap_wsgi_with_proxy_headers

# Above the largest upload with its wrapping, so that routes refuse the rest in their own words.
MAX_REQUEST = 32 * 1024 * 1024
PIECE = 64 * 1024
BOUNDARY = re.compile(r'boundary="?([^";]+)')


def at_the_door(application: WSGIApplication) -> WSGIApplication:
    https = settings.HTTPS
    if settings.TRUSTED_PROXIES:
        application = wrap_wsgi_with_proxy_headers(application, settings.TRUSTED_PROXIES)

    def door(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        if https:
            # Unless a trusted proxy says otherwise. Asking for proof would make a wrong setting a redirect loop.
            environ["wsgi.url_scheme"] = "https"
        if environ["REQUEST_METHOD"] == "GET" or not _needs_reading(environ):
            return application(environ, start_response)
        with SpooledTemporaryFile(max_size=16 * PIECE) as body:
            try:
                while body.tell() <= MAX_REQUEST and (piece := environ["wsgi.input"].read(PIECE)):
                    body.write(piece)
                body.flush()
            except OSError:
                # Closing tries once more to write what is left.
                with suppress(OSError):
                    body.close()
                start_response(
                    "503 Service Unavailable", [("Content-Type", "text/plain"), ("Retry-After", "2")]
                )
                return [b"The server's disk has no room for this upload. Nothing was changed.\n"]
            length = body.tell()
            if length <= MAX_REQUEST and _broke_off(environ, body):
                start_response("400 Bad Request", [("Content-Type", "text/plain")])
                return [b"The request broke off before its end. Nothing was changed.\n"]
            body.seek(0)
            environ.update({"CONTENT_LENGTH": str(length), "wsgi.input": body})
            return application(environ, start_response)

    return door


def stated_length(environ: WSGIEnvironment) -> int | None:
    stated = environ.get("CONTENT_LENGTH")
    try:
        return int(stated) if stated else None
    except ValueError:
        return None


def _needs_reading(environ: WSGIEnvironment) -> bool:
    """Django takes a body of no stated length for an empty one, and half a form or file for the whole.

    Half of a JSON body does not parse, so that one needs no check.
    """
    if not environ.get("wsgi.input_terminated"):
        return False
    if (stated := stated_length(environ)) is not None:
        is_json = environ.get("CONTENT_TYPE", "").startswith("application/json")
        return not is_json and stated <= MAX_REQUEST
    return True


def _broke_off(environ: WSGIEnvironment, body: IO[bytes]) -> bool:
    """Granian reports a lost connection as the end of the body."""
    if (stated := stated_length(environ)) is not None:
        return body.tell() < stated
    if found := BOUNDARY.search(environ.get("CONTENT_TYPE", "")):
        body.seek(max(0, body.tell() - PIECE))
        return f"--{found[1]}--".encode() not in body.read()
    return False
