"""Headers, language and compression for pages and their files."""

import gzip
import re
from collections.abc import Callable

from django.conf import settings
from django.http import FileResponse, HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.middleware.gzip import GZipMiddleware
from django.utils import translation
from django.utils.cache import patch_vary_headers
from whitenoise.middleware import WhiteNoiseMiddleware

from avinas_club.pages import language

POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
    "manifest-src 'self'; worker-src 'self'; form-action 'self'; base-uri 'none'"
)
COMPRESSED_TYPES = ("text/html", "text/css", "text/javascript", "image/svg+xml", "application/json")
# Indentation, and a comment that begins a line. No string in our scripts and styles spans lines.
FOR_READERS = re.compile(rb"^ *(?://[^\n]*|/\*.*?\*/)?", re.MULTILINE | re.DOTALL)


class FilesMiddleware:
    """Static files in as few bytes as can be, since a table's phone loads some fifty over a hall's wifi.

    They hold no secret, so they need none of the padding that Django's compression adds.
    """

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponseBase]) -> None:
        self.get_response = get_response
        self.whitenoise = WhiteNoiseMiddleware()

    def __call__(self, request: HttpRequest) -> HttpResponseBase:
        file = self.whitenoise.files.get(request.path_info)
        if file is None:
            return self.get_response(request)
        whole: FileResponse = self.whitenoise.serve(file, request)
        # The address changes with the content, so there is never anything to validate.
        del whole["Last-Modified"], whole["ETag"]
        patch_vary_headers(whole, ["Accept-Encoding"])
        wanted = request.method == "GET" and "gzip" in request.headers.get("Accept-Encoding", "")
        if not (wanted and _is_text(whole)):
            return whole
        text = whole.getvalue()
        if request.path_info.removeprefix(settings.STATIC_URL).startswith(("js/", "css/")):
            text = FOR_READERS.sub(b"", text)
        body = gzip.compress(text, mtime=0)
        if whole.file_to_stream:
            whole.file_to_stream.close()
        packed = {"Content-Encoding": "gzip", "Content-Length": len(body)}
        return HttpResponse(body, headers={**whole.headers, **packed})


def _is_text(response: HttpResponseBase) -> bool:
    return response.status_code in (200, 201) and response.get("Content-Type", "").startswith(
        COMPRESSED_TYPES
    )


class PageMiddleware:
    def __init__(self, get_response: Callable[[HttpRequest], HttpResponseBase]) -> None:
        self.get_response = get_response
        self.gzip = GZipMiddleware(get_response)

    def __call__(self, request: HttpRequest) -> HttpResponseBase:
        if not request.path_info.startswith("/api/"):
            return self.compressed(request, self.page(request))
        # The table's page gets a whole match back for each hand, over a hall's wifi.
        from_a_page = "HTTP_X_REQUESTED_WITH" in request.META
        response = self.get_response(request)
        return self.compressed(request, response) if from_a_page else response

    def compressed(self, request: HttpRequest, response: HttpResponseBase) -> HttpResponseBase:
        return self.gzip.process_response(request, response) if _is_text(response) else response

    def page(self, request: HttpRequest) -> HttpResponseBase:
        with translation.override(settings.LANGUAGE_CODE):
            language.use_language(request)
            response = self.get_response(request)
            response.headers.setdefault("Content-Language", request.LANGUAGE_CODE)
        language.remember_choice(request, response)
        patch_vary_headers(response, ["Accept-Language", "Cookie"])
        framing = "" if getattr(response, "xframe_options_exempt", False) else "; frame-ancestors 'none'"
        response.headers.setdefault("Content-Security-Policy", POLICY + framing)
        # An address may hold a key. "no-referrer" would also blank Origin, which the CSRF check needs.
        response["Referrer-Policy"] = "strict-origin"
        return response
