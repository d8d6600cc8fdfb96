"""Headers, language and compression for pages and their files."""

from collections.abc import Callable

from django.conf import settings
from django.http import HttpRequest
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


class PageMiddleware:
    def __init__(self, get_response: Callable[[HttpRequest], HttpResponseBase]) -> None:
        self.get_response = get_response
        self.with_files = WhiteNoiseMiddleware(self.page)
        self.gzip = GZipMiddleware(get_response)

    def __call__(self, request: HttpRequest) -> HttpResponseBase:
        if not request.path_info.startswith("/api/"):
            return self.compressed(request, self.with_files(request))
        # The table's page gets a whole match back for each hand, over a hall's wifi.
        from_a_page = "HTTP_X_REQUESTED_WITH" in request.META
        response = self.get_response(request)
        return self.compressed(request, response) if from_a_page else response

    def compressed(self, request: HttpRequest, response: HttpResponseBase) -> HttpResponseBase:
        is_text = response.get("Content-Type", "").startswith(COMPRESSED_TYPES)
        if is_text and response.status_code in (200, 201):
            return self.gzip.process_response(request, response)
        return response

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
