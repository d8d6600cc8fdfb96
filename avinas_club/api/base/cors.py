"""Lets scripts on other sites read what anyone, a viewing link or a viewer's token may, and sign up.

django-cors-headers chooses by path and origin. Here it goes by the method and by who is asking.
"""

import re
from collections.abc import Callable

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.http.response import HttpResponseBase

from avinas_club.api.base.authentication import caller_in_header
from common.refusals import Unidentified
from players.models import Role

READS = ("GET", "HEAD")
# The one write that is open to whoever may read.
SIGNING_UP = re.compile(r"/api/v1/events/[^/]+/sign-ups/")
# With "*", a browser hides any answer that was asked for with cookies.
ANY_SITE = {"Access-Control-Allow-Origin": "*"}
ON_READS = ANY_SITE | {"Access-Control-Expose-Headers": "ETag, Retry-After, Content-Disposition"}
ON_PREFLIGHTS = ANY_SITE | {
    "Access-Control-Allow-Headers": (
        "If-None-Match, Accept, Accept-Language, Content-Type, Authorization, Last-Event-ID"
    ),
    "Access-Control-Max-Age": "86400",
}


class PublicReadsMiddleware:
    def __init__(self, get_response: Callable[[HttpRequest], HttpResponseBase]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponseBase:
        if not request.path_info.startswith("/api/"):
            return self.get_response(request)
        shared = (*READS, "POST") if SIGNING_UP.fullmatch(request.path_info) else READS
        if request.method == "OPTIONS" and request.META.get("HTTP_ACCESS_CONTROL_REQUEST_METHOD") in shared:
            methods = {"Access-Control-Allow-Methods": ", ".join(shared)}
            return HttpResponse(status=204, headers=ON_PREFLIGHTS | methods)
        response = self.get_response(request)
        if request.method in shared and _may_share(request, response):
            for name, value in ON_READS.items():
                response[name] = value
        return response


def _may_share(request: HttpRequest, response: HttpResponseBase) -> bool:
    """Whatever is in a page's script is public, so a credential that can write does not work there."""
    if not (header := request.META.get("HTTP_AUTHORIZATION")):
        return settings.SESSION_COOKIE_NAME not in request.COOKIES
    if "HTTP_ORIGIN" not in request.META:
        return False
    if response.status_code in (401, 429) or response.status_code >= 500:
        return True
    try:
        caller = caller_in_header(header)
    except Unidentified:
        return False
    return caller.kind == "viewing" or set(caller.roles.values()) == {Role.VIEWER}
