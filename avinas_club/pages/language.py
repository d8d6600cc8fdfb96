"""A page's language: the visitor's choice, else the browser's own if we have it, else the club's."""

from django.conf import settings
from django.http import HttpRequest
from django.http.response import HttpResponseBase
from django.utils import translation

COOKIE = "language"
A_YEAR = 365 * 24 * 60 * 60


def _offered(code: str | None) -> str | None:
    return code if code in dict(settings.LANGUAGES) else None


def use_language(request: HttpRequest, club_language: str | None = None) -> None:
    """A club's pages call this with its language, before they render."""
    chosen = _offered(request.GET.get("lang")) or _offered(request.COOKIES.get(COOKIE))
    # Only its first: nearly every browser lists English somewhere.
    of_browser = _offered(request.headers.get("Accept-Language", "")[:2].lower())
    language = chosen or of_browser or club_language or translation.get_language_from_request(request)
    translation.activate(language)
    request.LANGUAGE_CODE = language


def remember_choice(request: HttpRequest, response: HttpResponseBase) -> None:
    if chosen := _offered(request.GET.get("lang")):
        response.set_cookie(COOKIE, chosen, max_age=A_YEAR, samesite="Lax", secure=request.is_secure())
