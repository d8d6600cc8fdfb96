"""Opening a viewing link. The key moves to a cookie, so that it is on no screen and in no later address."""

from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.utils.translation import gettext
from django.views.decorators.cache import never_cache

from avinas_club.pages.addresses import club_url, way_back
from avinas_club.pages.club_pages import error_page
from avinas_club.pages.language import A_YEAR
from games.callers import ANYONE, viewing_cookie, with_viewing_key
from players.models import Club


@never_cache
def open_link(request: HttpRequest, key: str, page: str = "") -> HttpResponse:
    if not (scope := with_viewing_key(ANYONE, key).scope):
        advice = gettext("It may have been revoked. Ask the organiser for a new one.")
        return error_page(request, gettext("This link does not work"), advice)
    club = Club.objects.get(pk=scope.club_id)
    _, mark, query = request.get_full_path().partition("?")
    response = HttpResponseRedirect(way_back(request, "next") or club_url(club, "club") + page + mark + query)
    response.set_cookie(
        viewing_cookie(club.slug), key, A_YEAR, secure=request.is_secure(), httponly=True, samesite="Lax"
    )
    return response
