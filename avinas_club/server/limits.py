"""Refusals that come before any view: too large, too many, too busy, or the database is away.

A hall shares one address, so whoever can be told apart is counted apart.
"""

import sys
from collections.abc import Callable
from math import inf

from django.conf import settings
from django.contrib.auth import SESSION_KEY
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.http.response import HttpResponseBase
from django.template.loader import render_to_string
from django.utils import translation
from django.utils.translation import gettext, gettext_noop
from django.views import defaults

from avinas_club.api.base.cors import ON_READS
from avinas_club.pages.language import use_language
from avinas_club.pages.middleware import POLICY
from common.outages import ADVICE, AWAY, Outage, outage_behind
from common.rates import MOST_SOURCES, Rate, network_of

READS = ("GET", "HEAD", "OPTIONS")
# Above the largest upload with its wrapping, so that routes refuse the rest in their own words.
MAX_REQUEST = 65 * 1024 * 1024
# In a request's META: when it joined its queue in the front.
ARRIVED = "avinas.arrived"
# Requests a second, and how many may come at once after a pause.
FOR_A_HOLDER = (50, 1000)
READS_FROM_AN_ADDRESS = (400, 4000)
WRITES_FROM_AN_ADDRESS = (20, 600)
WRONG_KEYS_FROM_AN_ADDRESS = (1, 60)

UNCOUNTED = ("/static/", "/healthz", "/readyz")
SECRET_IN_THE_PATH = ("/t/", "/m/", "/v/", "/link/", "/tie/", "/sign-up/")
# These never look at a token, so an invented one would go unnoticed there.
TAKE_NO_TOKEN = ("/api/v1/schema/", "/api/v1/docs/")

TOO_LARGE = gettext_noop("A file may be at most 20 MB, and a JSON body 1 MB.")
TOO_MANY = gettext_noop("Too many requests: the limit is %(rate)d a second. Try again in a moment.")
STREAMS_OF_A_CALLER = gettext_noop("You have %(most)d streams open, which is the limit. Close one, or poll.")
STREAMS_OF_A_PROCESS = gettext_noop("The server holds as many streams as it can. Poll for a while instead.")
BUSY = "The server is too busy. Try again in a moment."
BUSY_PAGE = (
    '<!doctype html><meta charset="utf-8"><meta name="viewport" content="width=device-width">'
    '<meta http-equiv="refresh" content="3"><title>Avinas Club</title>'
    '<h1 lang="lt">Serveris užimtas. Palaukite…</h1><h1 lang="en">The server is busy. Please wait…</h1>'
)


class LimitsMiddleware:
    def __init__(self, get_response: Callable[[HttpRequest], HttpResponseBase]) -> None:
        self.get_response = get_response
        self.throttle = settings.THROTTLE
        self.holders = Rate(*FOR_A_HOLDER)
        self.reads = Rate(*READS_FROM_AN_ADDRESS)
        self.writes = Rate(*WRITES_FROM_AN_ADDRESS)
        self.wrong_keys = Rate(*WRONG_KEYS_FROM_AN_ADDRESS)
        self.signed_in: set[int] = set()

    def __call__(self, request: HttpRequest) -> HttpResponseBase:
        path = request.path_info
        if stated_length(request) > MAX_REQUEST:
            return refuse(request, 413, "too_large", TOO_LARGE)
        if path.startswith(UNCOUNTED):
            return self.get_response(request)
        if request.META.get(ARRIVED, inf) < Outage.last_unreachable:
            # It has queued behind one that found out. Were each to find out in turn, the last would wait long.
            return refuse(request, 503, AWAY, ADVICE[AWAY], Outage.wait)
        if not self.throttle:
            return self.get_response(request)
        bearer = request.META.get("HTTP_AUTHORIZATION")
        if bearer and path.startswith("/api/") and not path.startswith(TAKE_NO_TOKEN):
            return self._with_secret(request, bearer.rstrip()[-40:], 401)
        if path.startswith(SECRET_IN_THE_PATH):
            return self._with_secret(request, path.split("/", 3)[2][-40:], 404)
        return self._without_secret(request)

    def _with_secret(self, request: HttpRequest, secret: str, wrong: int) -> HttpResponseBase:
        """The secret is tried before the address is judged, so that a good key works whatever its neighbours do."""
        if wait := self.holders.wait(secret):
            return _too_many(request, self.holders, wait)
        response = self.get_response(request)
        if response.status_code == wrong and (wait := self.wrong_keys.wait(_address(request))):
            return _too_many(request, self.wrong_keys, wait)
        return response

    def _without_secret(self, request: HttpRequest) -> HttpResponseBase:
        """A cookie counts on its own only once it has been seen to sign someone in."""
        cookie = request.META.get("HTTP_COOKIE") and request.COOKIES.get(settings.SESSION_COOKIE_NAME)
        if cookie and hash(cookie) in self.signed_in:
            rate, source = self.holders, cookie
        else:
            rate, source = self.reads if request.method in READS else self.writes, _address(request)
        if wait := rate.wait(source):
            return _too_many(request, rate, wait)
        response = self.get_response(request)
        session = getattr(request, "session", None)
        if rate is not self.holders and session is not None and session.accessed and SESSION_KEY in session:
            if len(self.signed_in) >= MOST_SOURCES:
                self.signed_in = set()
            self.signed_in.add(hash(session.session_key))
        return response


def _address(request: HttpRequest) -> str:
    return network_of(request.META.get("REMOTE_ADDR", ""))


def stated_length(request: HttpRequest) -> int:
    try:
        return int(request.META.get("CONTENT_LENGTH") or 0)
    except ValueError:
        return 0


def _too_many(request: HttpRequest, rate: Rate, wait: int) -> HttpResponse:
    return refuse(request, 429, "throttled", TOO_MANY, wait, rate=rate.per_second)


def refuse(
    request: HttpRequest, status: int, code: str, message: str, wait: int = 0, **values: int
) -> HttpResponse:
    """This runs ahead of the middleware that chooses a language, and asks nothing of the database."""
    headers = {"Cache-Control": "no-store"} | ({"Retry-After": str(wait)} if wait else {})
    with translation.override(translation.get_language_from_request(request)):
        if request.path_info.startswith("/api/"):
            return _as_json(status, code, gettext(message) % values, headers)
        use_language(request)
        again = request.method == "GET" and bool(wait)
        context = {
            "heading": gettext("That could not be done"),
            "advice": gettext(message) % values,
            "again": again,
        }
        headers |= {"Content-Security-Policy": POLICY, "Referrer-Policy": "strict-origin"}
        if again:
            # A projector has nobody to press the button.
            headers["Refresh"] = "10"
        return HttpResponse(render_to_string("error.html", context), status=status, headers=headers)


def _as_json(status: int, code: str, detail: str, headers: dict[str, str]) -> HttpResponse:
    kind = "server_error" if status >= 500 else "client_error"
    errors = [{"code": code, "detail": detail, "attr": None}]
    return JsonResponse({"type": kind, "errors": errors}, status=status, headers=headers)


def overloaded(request: HttpRequest) -> HttpResponse:
    """With no template: refusing must cost far less than answering, or the queue never clears."""
    headers = {"Retry-After": "2", "Cache-Control": "no-store", **ON_READS}
    if "HTTP_X_LIVE" in request.META or request.path_info.startswith("/api/"):
        return _as_json(503, "overloaded", BUSY, headers)
    return HttpResponse(BUSY_PAGE, status=503, headers=headers)


def _unavailable(request: HttpRequest, error: BaseException | None) -> HttpResponse | None:
    if not (outage := outage_behind(error)):
        return None
    return refuse(request, outage.status, outage.code, ADVICE[outage.code], outage.wait)


def server_error(request: HttpRequest) -> HttpResponse:
    """Django calls this for whatever a view or any middleware raises, while it is handling the error."""
    return _unavailable(request, sys.exception()) or defaults.server_error(request)


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    """Django takes a session that cannot be saved for one that was ended."""
    return _unavailable(request, exception) or defaults.bad_request(request, exception)
