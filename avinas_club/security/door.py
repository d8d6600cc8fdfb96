"""Puts a request right before Django sees it: who sent it, over what, and how long its body is."""

from collections.abc import Iterable
from tempfile import SpooledTemporaryFile
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from django.conf import settings
from granian.utils.proxies import wrap_wsgi_with_proxy_headers

# Above the largest upload with its wrapping, so that routes refuse the rest in their own words.
MAX_REQUEST = 32 * 1024 * 1024
PIECE = 64 * 1024


def at_the_door(application: WSGIApplication) -> WSGIApplication:
    https = settings.HTTPS
    if settings.TRUSTED_PROXIES:
        application = wrap_wsgi_with_proxy_headers(application, settings.TRUSTED_PROXIES)

    def door(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        if https:
            # Unless a trusted proxy says otherwise. Asking for proof would make a wrong setting a redirect loop.
            environ["wsgi.url_scheme"] = "https"
        if environ["REQUEST_METHOD"] == "GET" or not _length_unknown(environ):
            return application(environ, start_response)
        # Django takes a body of no stated length for an empty one.
        with SpooledTemporaryFile(max_size=16 * PIECE) as body:
            while body.tell() <= MAX_REQUEST and (piece := environ["wsgi.input"].read(PIECE)):
                body.write(piece)
            environ.update({"CONTENT_LENGTH": str(body.tell()), "wsgi.input": body})
            body.seek(0)
            return application(environ, start_response)

    return door


def _length_unknown(environ: WSGIEnvironment) -> bool:
    return not environ.get("CONTENT_LENGTH") and bool(environ.get("wsgi.input_terminated"))
