"""Limits on the size and rate of requests. A hall shares one address, so whoever can be told apart is."""

from collections.abc import Callable

from django.conf import settings
from django.contrib.auth import SESSION_KEY
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.http.response import HttpResponseBase
from django.template.loader import render_to_string
from django.utils import translation
from django.utils.translation import gettext

from avinas_club.pages.language import use_language
from avinas_club.pages.middleware import POLICY
from avinas_club.server.door import too_large
from avinas_club.server.turns import READS
from common.rates import MOST_SOURCES, Rate, network_of

# Requests a second, and how many may come at once after a pause.
FOR_A_HOLDER = (50, 1000)
READS_FROM_AN_ADDRESS = (400, 4000)
WRITES_FROM_AN_ADDRESS = (20, 600)
WRONG_KEYS_FROM_AN_ADDRESS = (1, 60)

UNCOUNTED = ("/static/", "/healthz", "/readyz")
SECRET_IN_THE_PATH = ("/t/", "/m/", "/link/")
# These never look at a token, so an invented one would go unnoticed there.
TAKE_NO_TOKEN = ("/api/v1/schema/", "/api/v1/docs/")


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
        if too_large(request.META):
            return _refuse_size(request)
        if not self.throttle or path.startswith(UNCOUNTED):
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


def _refuse_size(request: HttpRequest) -> HttpResponse:
    def detail() -> str:
        return gettext("A file may be at most 20 MB, and a JSON body 1 MB.")

    return refuse(request, 413, "too_large", detail)


def _too_many(request: HttpRequest, rate: Rate, wait: int) -> HttpResponse:
    def detail() -> str:
        message = gettext("Too many requests: the limit is %(rate)d a second. Try again in a moment.")
        return message % {"rate": rate.per_second}

    response = refuse(request, 429, "throttled", detail)
    response["Retry-After"] = wait
    return response


def refuse(request: HttpRequest, status: int, code: str, detail: Callable[[], str]) -> HttpResponse:
    """This runs ahead of the middleware that chooses a language, and asks nothing of the database."""
    with translation.override(translation.get_language_from_request(request)):
        if request.path_info.startswith("/api/"):
            errors = [{"code": code, "detail": detail(), "attr": None}]
            kind = "server_error" if status >= 500 else "client_error"
            return JsonResponse({"type": kind, "errors": errors}, status=status)
        use_language(request)
        again = request.method == "GET" and status in (429, 503)
        context = {"heading": gettext("That could not be done"), "advice": detail(), "again": again}
        headers = {"Content-Security-Policy": POLICY, "Referrer-Policy": "strict-origin"}
        if again:
            # A projector has nobody to press the button.
            headers["Refresh"] = "10"
        return HttpResponse(render_to_string("error.html", context), status=status, headers=headers)
