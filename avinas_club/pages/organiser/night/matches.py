"""One match in the organiser's hands, and every match that is in play or waits for them."""

from collections.abc import Callable
from typing import Any
from uuid import UUID

from django.http import HttpResponse
from django.utils.translation import gettext, gettext_lazy

from avinas_club.pages.club_pages import ClubRequest, club_page
from avinas_club.pages.live import live_page
from avinas_club.pages.organiser.night.board import cards_of, watched
from avinas_club.pages.organiser.night.choices import player_choices
from avinas_club.pages.organiser.night.history import history_of
from avinas_club.pages.organiser.night.match_forms import DetailsForm, RulingForm, SubstituteForm
from avinas_club.pages.organiser.night.paper_forms import ResultForm
from avinas_club.pages.organiser.night.submitting import (
    go_back,
    one_of,
    out_of_date,
    pressed,
    saved,
    sent,
    sent_id,
    show,
    way_back,
)
from avinas_club.pages.parts import Address
from common.refusals import Conflict
from games.keys import path_of
from games.models import Match, Status
from games.models.matches import NEWEST_FIRST
from games.operations.confirmation import confirm
from games.operations.endings import end_match, remove_ruling, resume_match, rule, set_result
from games.operations.matches import mend_match, replace_match_key
from players.models import Role
from scoring.seats import Side

MOST_WATCHED = 100
LATEST = 6
Button = Callable[[ClubRequest, Match], str]


def _confirm(request: ClubRequest, match: Match) -> str:
    winners: dict[str | None, Side | None] = {"a": "a", "b": "b", "": None}
    if (seen := request.POST.get("winner")) not in winners:
        raise out_of_date()
    confirm(request.caller, match.id, None, winners[seen])
    return gettext("The result was confirmed.")


def _end(request: ClubRequest, match: Match) -> str:
    try:
        end_match(request.caller, match.id, sent_id(request, "after") if request.POST.get("after") else None)
    except Conflict as conflict:
        if conflict.code == "hand_conflict":
            conflict.detail = gettext(
                "Another hand has just been entered. Look at the score, then end the match."
            )
        raise
    return gettext("The match was ended as it stood.")


def _button(message: Any, operation: Callable[..., object], *arguments: Any, **changes: Any) -> Button:
    def press(request: ClubRequest, match: Match) -> str:
        operation(request.caller, match.id, *arguments, **changes)
        return str(message)

    return press


BUTTONS: dict[str, Button] = {
    "confirm": _confirm,
    "end": _end,
    "time": _button(gettext_lazy("Time was called."), rule, "time"),
    "resume": _button(gettext_lazy("Play was resumed."), resume_match),
    "remove_ruling": _button(gettext_lazy("The ruling was taken back."), remove_ruling),
    "remove_result": _button(gettext_lazy("The paper sheet was taken away."), set_result, None),
    "lock": _button(gettext_lazy("The match was locked."), mend_match, locked=True),
    "unlock": _button(gettext_lazy("The match was unlocked."), mend_match, locked=False),
    "replace_key": _button(gettext_lazy("The scoring link was replaced."), replace_match_key),
}


@club_page(Role.SCORER)
def match_page(request: ClubRequest, id: UUID) -> HttpResponse:
    match = one_of(watched(request.club.matches.all()), pk=id)
    if pressed(request, BUTTONS, match):
        return go_back(request)
    (card,) = cards_of([match])
    players = player_choices(request.club, keep=[*match.sides["a"], *match.sides["b"]])
    forms = {
        "ruling_form": RulingForm(request, card),
        "result_form": ResultForm(request, match, card.sheet, sent(request, "result")),
        "substitute_form": SubstituteForm(request, card, players),
        "details_form": DetailsForm(request, card, players),
    }
    if saved(request, *forms.values()):
        return go_back(request)
    context = {
        "card": card,
        "match": match,
        "back": way_back(request),
        "link": request.may_organise and Address.of(request, path_of(match)),
        "history": history_of(match),
    }
    return show(request, "organiser/night/match.html", context | forms)


@club_page(Role.SCORER)
def open_matches(request: ClubRequest) -> HttpResponse:
    matches = watched(request.club.matches.order_by(*NEWEST_FIRST))
    waiting = matches.filter(status__in=(Status.UNCONFIRMED, Status.DISPUTED))
    playing = matches.filter(status=Status.PLAYING)
    decided = matches.filter(status__in=(Status.FINISHED, Status.VOID))
    groups = {
        "waiting": cards_of(waiting[:MOST_WATCHED]),
        "playing": cards_of(playing[:MOST_WATCHED]),
        "decided": cards_of(decided[:LATEST]),
    }
    stamp = [card.stamp for cards in groups.values() for card in cards]
    return live_page(request, "organiser/night/open_matches.html", stamp, lambda: groups)
