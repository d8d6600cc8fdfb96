"""Lets scripts on other sites read what anyone may read, and nothing more.

django-cors-headers chooses by path and origin. Here it goes by the method and by who is asking.
"""

from collections.abc import Callable

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.http.response import HttpResponseBase

READS = ("GET", "HEAD")
# With "*", a browser hides any answer that was asked for with cookies.
ANY_SITE = {"Access-Control-Allow-Origin": "*"}
ON_READS = ANY_SITE | {"Access-Control-Expose-Headers": "ETag, Retry-After, Content-Disposition"}
ON_PREFLIGHTS = ANY_SITE | {
    "Access-Control-Allow-Methods": ", ".join(READS),
    "Access-Control-Allow-Headers": "If-None-Match, Accept, Accept-Language, Content-Type",
    "Access-Control-Max-Age": "86400",
}


class PublicReadsMiddleware:
    def __init__(self, get_response: Callable[[HttpRequest], HttpResponseBase]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponseBase:
        if not request.path_info.startswith("/api/") or _has_credentials(request):
            return self.get_response(request)
        if request.method == "OPTIONS" and request.META.get("HTTP_ACCESS_CONTROL_REQUEST_METHOD") in READS:
            return HttpResponse(status=204, headers=ON_PREFLIGHTS)
        response = self.get_response(request)
        if request.method in READS:
            for name, value in ON_READS.items():
                response[name] = value
        return response


def _has_credentials(request: HttpRequest) -> bool:
    return "HTTP_AUTHORIZATION" in request.META or settings.SESSION_COOKIE_NAME in request.COOKIES
