"""What every page of a club shares: who is asking, the club's language and clock, and refusals."""

from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar
from uuid import UUID

from django.contrib import messages
from django.contrib.auth.views import redirect_to_login
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseRedirect
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404, render
from django.utils import timezone
from django.utils.translation import gettext

from avinas_club.pages.addresses import way_back
from avinas_club.pages.language import use_language
from common.refusals import Refusal, Throttled
from games.access import find_club
from games.callers import ANYONE, Caller, user_caller, viewing_cookie, with_viewing_key
from games.models import Event
from players.abilities import Ability
from players.models import Club, Pair, Player, User


class ClubRequest(HttpRequest):
    """`inside` is for members of any role; `may_score` and `may_organise` are for templates."""

    caller: Caller
    club: Club
    inside: bool
    may_score: bool
    may_organise: bool


class UserRequest(HttpRequest):
    """Behind `login_required`."""

    user: User


View = Callable[..., HttpResponseBase]
OfClub = TypeVar("OfClub", Player, Pair)


def caller_of(request: HttpRequest) -> Caller:
    return user_caller(request.user) if isinstance(request.user, User) else ANYONE


def club_page(ability: Ability = Ability.READ) -> Callable[[View], View]:
    """For a view under `c/<slug:club>/`. By default, anyone may look once the club is public."""

    def decorate(view: View) -> View:
        @wraps(view)
        def page(request: ClubRequest, club: str, **arguments: Any) -> HttpResponseBase:
            try:
                request.caller = caller = with_viewing_key(
                    caller_of(request), request.COOKIES.get(viewing_cookie(club))
                )
                request.club = found = find_club(caller, club, ability)
                request.inside, request.may_score, request.may_organise = (
                    caller.may(each, found)
                    for each in (Ability.READ_BOOKS, Ability.KEEP_BOOKS, Ability.ORGANISE)
                )
                use_language(request, found.language)
                with timezone.override(found.zone):
                    return view(request, **arguments)
            except Refusal as refusal:
                return refused(request, refusal)

        return page

    return decorate


def refused(request: HttpRequest, refusal: Refusal) -> HttpResponseBase:
    """A refused button returns to its page with the reason."""
    if refusal.status == 401:
        return redirect_to_login(request.get_full_path())
    if refusal.status == 404:
        raise Http404
    if refusal.status != 403 and (back := way_back(request)):
        messages.error(request, refusal.detail)
        return HttpResponseRedirect(back)
    return with_status(error_page(request, gettext("That could not be done"), refusal.detail), refusal)


def error_page(request: HttpRequest, heading: str, advice: str, status: int = 404) -> HttpResponse:
    return render(request, "error.html", {"heading": heading, "advice": advice}, status=status)


def with_status(response: HttpResponse, refusal: Refusal) -> HttpResponse:
    # A page is not asking for a bearer token, which is what 401 would mean.
    response.status_code = 400 if refusal.status == 401 else refusal.status
    if isinstance(refusal, Throttled):
        response["Retry-After"] = refusal.wait
    return response


def own(request: ClubRequest, found: OfClub | None) -> OfClub:
    if found is None or found.club_id != request.club.id:
        raise Http404
    return found


def find_event(request: ClubRequest, id: UUID) -> Event:
    return get_object_or_404(request.club.events.select_related("season"), pk=id)
