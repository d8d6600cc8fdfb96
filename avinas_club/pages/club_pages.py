"""What every page of a club shares: who is asking, the club's language and clock, and refusals."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib import messages
from django.contrib.auth.views import redirect_to_login
from django.forms import BaseForm
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseRedirect
from django.http.response import HttpResponseBase
from django.shortcuts import render
from django.utils import timezone
from django.utils.http import url_has_allowed_host_and_scheme
from django.utils.translation import gettext

from avinas_club.pages.language import use_language
from common.refusals import Refusal, Throttled
from games.access import find_club
from games.callers import ANYONE, Caller, user_caller
from players.abilities import Ability
from players.models import Club, Role, User


class ClubRequest(HttpRequest):
    """`inside` is for members of any role; `may_score` and `may_organise` are for templates."""

    caller: Caller
    club: Club
    inside: bool
    may_score: bool
    may_organise: bool


NEEDED = {
    None: Ability.READ,
    Role.VIEWER: Ability.READ_BOOKS,
    Role.SCORER: Ability.KEEP_BOOKS,
    Role.ORGANISER: Ability.ORGANISE,
}
View = Callable[..., HttpResponseBase]


def caller_of(request: HttpRequest) -> Caller:
    return user_caller(request.user) if isinstance(request.user, User) else ANYONE


def club_page(role: Role | None = None) -> Callable[[View], View]:
    """For a view under `c/<slug:club>/`. With no role, anyone may look once the club is public."""

    def decorate(view: View) -> View:
        @wraps(view)
        def page(request: ClubRequest, club: str, **arguments: Any) -> HttpResponseBase:
            try:
                request.caller = caller = caller_of(request)
                request.club = found = find_club(caller, club, NEEDED[role])
                request.inside, request.may_score, request.may_organise = (
                    caller.may(NEEDED[least], found) for least in Role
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
    back = request.POST.get("back", "")
    if refusal.status != 403 and url_has_allowed_host_and_scheme(back, None):
        messages.error(request, refusal.detail)
        return HttpResponseRedirect(back)
    context = {"heading": gettext("That could not be done"), "advice": refusal.detail}
    return with_status(render(request, "error.html", context), refusal)


def with_status(response: HttpResponse, refusal: Refusal) -> HttpResponse:
    # A page is not asking for a bearer token, which is what 401 would mean.
    response.status_code = 400 if refusal.status == 401 else refusal.status
    if isinstance(refusal, Throttled):
        response["Retry-After"] = refusal.wait
    return response


def show_on_form(form: BaseForm, refusal: Refusal) -> None:
    """Beside its field where the form has one, so that nothing typed is lost."""
    field = next((part for part in (refusal.attr or "").split(".")[::-1] if part in form.fields), None)
    form.add_error(field, refusal.detail)
