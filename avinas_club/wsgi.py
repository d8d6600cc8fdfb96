"""For whoever brings a WSGI server of their own; docs/deploy.md says what that leaves to them."""

import io
import os
from collections.abc import Iterable
from wsgiref.types import StartResponse, WSGIEnvironment

from django.conf import settings
from django.core.wsgi import get_wsgi_application
from granian.utils.proxies import wrap_wsgi_with_proxy_headers

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "avinas_club.settings")
_django = wrap_wsgi_with_proxy_headers(get_wsgi_application(), settings.TRUSTED_PROXIES)

from avinas_club.server.background import start_web_process
from avinas_club.server.limits import MAX_REQUEST

start_web_process()


def application(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
    if settings.HTTPS:
        environ["wsgi.url_scheme"] = "https"
    if environ.get("wsgi.input_terminated") and not environ.get("CONTENT_LENGTH"):
        # Django would take a body of no stated length for an empty one.
        body = environ["wsgi.input"].read(MAX_REQUEST + 1)
        environ.update({"CONTENT_LENGTH": str(len(body)), "wsgi.input": io.BytesIO(body)})
    return _django(environ, start_response)  # type: ignore[no-any-return]
