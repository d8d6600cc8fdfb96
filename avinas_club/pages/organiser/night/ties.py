"""A tie of two teams: its captains' links, and awarding it when the boards are level."""

from typing import cast
from uuid import UUID

from django.http import HttpResponse
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext
from django.views.decorators.cache import never_cache

from avinas_club.pages.addresses import Address, go_back
from avinas_club.pages.club_pages import ClubRequest, club_page
from avinas_club.pages.forms import out_of_date, pressed
from avinas_club.pages.organiser.night.competitions import show_event
from leagues import captains
from leagues.models import TeamTie
from leagues.operations.teams import award_tie, replace_tie_keys
from leagues.queries.teams import state_of
from players.abilities import Ability
from scoring.seats import SIDES, Side


def _side(request: ClubRequest) -> Side:
    if request.POST.get("side") not in SIDES:
        raise out_of_date()
    return cast(Side, request.POST["side"])


def _award(request: ClubRequest, tie: TeamTie) -> str:
    award_tie(request.caller, tie, _side(request) if "side" in request.POST else None)
    return gettext("Saved.")


def _replace(request: ClubRequest, tie: TeamTie) -> str:
    replace_tie_keys(request.caller, tie, _side(request))
    return gettext("The scoring link was replaced.")


@never_cache
@club_page(Ability.ORGANISE)
def tie_page(request: ClubRequest, id: UUID) -> HttpResponse:
    tie = get_object_or_404(
        TeamTie.objects.select_related("round__event", "a", "b"), pk=id, round__event__club=request.club
    )
    if pressed(request, {"award": _award, "replace": _replace}, tie):
        return go_back(request)
    state, event = state_of(tie), tie.round.event
    sides = [(side, getattr(tie, side), Address.of(request, captains.path_of(tie, side))) for side in SIDES]
    level = state.decided and len(set(state.wins)) == 1
    return show_event(
        request, event, "organiser/night/tie.html", tie=tie, state=state, sides=sides, level=level
    )
