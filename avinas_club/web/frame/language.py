"""A page's language: the visitor's choice, else Lithuanian if the browser asks for it, else the club's."""

from django.conf import settings
from django.http import HttpRequest
from django.http.response import HttpResponseBase
from django.utils import translation

COOKIE = "language"
A_YEAR = 365 * 24 * 60 * 60


def _offered(code: str | None) -> str | None:
    return code if code in dict(settings.LANGUAGES) else None


def use_language(request: HttpRequest, club_language: str = "en") -> None:
    """A club's pages call this with its language, before they render."""
    chosen = _offered(request.GET.get("lang")) or _offered(request.COOKIES.get(COOKIE))
    # Many phones are in English only because they were sold so; that is no choice.
    of_browser = translation.get_language_from_request(request)
    language = chosen or (club_language if of_browser == "en" else of_browser)
    translation.activate(language)
    request.LANGUAGE_CODE = language


def remember_choice(request: HttpRequest, response: HttpResponseBase) -> None:
    if chosen := _offered(request.GET.get("lang")):
        response.set_cookie(COOKIE, chosen, max_age=A_YEAR, samesite="Lax", secure=request.is_secure())
