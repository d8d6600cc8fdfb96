"""One match in the organiser's hands, and every match that is in play or waits for them."""

from collections.abc import Callable
from typing import Any
from uuid import UUID

from django.http import HttpResponse
from django.utils.translation import gettext, gettext_lazy, ngettext

from avinas_club.pages.addresses import go_back, way_back
from avinas_club.pages.club_pages import ClubRequest, club_page
from avinas_club.pages.forms import out_of_date, pressed, saved, sent_id, show
from avinas_club.pages.live import live_page
from avinas_club.pages.organiser.choices import player_choices
from avinas_club.pages.organiser.night.board import scoring_link, stamp_of, watched
from avinas_club.pages.organiser.night.conflicts import conflicts_in
from avinas_club.pages.organiser.night.history import history_of
from avinas_club.pages.organiser.night.match_forms import DetailsForm, RulingForm, SubstituteForm
from avinas_club.pages.results import ResultForm, require_as_seen
from common.refusals import Conflict, NotFound
from games.models import Match
from games.models.matches import NEWEST_FIRST
from games.operations.confirmation import confirm, confirm_waiting
from games.operations.endings import end_match, remove_ruling, resume_match, rule, set_result
from games.operations.matches import mend_match, replace_match_key
from leagues.formats.base import progress_of
from players.abilities import Ability
from scoring.seats import Side

MOST_WATCHED = 100
LATEST = 6
Button = Callable[[ClubRequest, Match], str]


def _confirm(request: ClubRequest, match: Match) -> str:
    winners: dict[str, Side | None] = {"a": "a", "b": "b", "": None}
    if (seen := request.POST.get("winner", "")) not in winners:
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
        if seen := request.POST.get("seen"):
            require_as_seen(request.caller, match, seen)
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


def _closed(match: Match) -> bool:
    return any(each and each.closed for each in (match.event, match.season))


@club_page(Ability.KEEP_BOOKS)
def match_page(request: ClubRequest, id: UUID) -> HttpResponse:
    if not (found := watched(request.club.matches.filter(pk=id))):
        raise NotFound
    line, match = found[0], found[0].match
    if pressed(request, BUTTONS, match):
        return go_back(request)
    players = player_choices(request.club, keep=[*match.sides["a"], *match.sides["b"]])
    forms = {
        "ruling_form": RulingForm(request, line),
        "result_form": ResultForm(request, line),
        "substitute_form": SubstituteForm(request, line, players),
        "details_form": DetailsForm(request, line, players),
    }
    if saved(*forms.values()):
        return go_back(request)
    progress = progress_of(match.event) if match.event else None
    context = {
        "conflicts": conflicts_in(progress) if progress else (),
        "bracket_went_on": progress
        and progress.in_bracket(progress.rounds_drawn)
        and line.round != progress.rounds_drawn,
        "open": not match.locked or (request.may_organise and match.correctable and not _closed(match)),
        "line": line,
        "match": match,
        "back": way_back(request),
        "link": request.may_organise and scoring_link(match, request),
        "history": history_of(match),
    }
    return show(request, "organiser/night/match.html", **context, **forms)


@club_page(Ability.KEEP_BOOKS)
def open_matches(request: ClubRequest) -> HttpResponse:
    if pressed(request, {"confirm_all": _confirm_all}):
        return go_back(request)
    matches = request.club.matches.order_by(*NEWEST_FIRST)
    groups = {
        "waiting": watched(matches.awaiting()[:MOST_WATCHED]),
        "playing": watched(matches.in_play()[:MOST_WATCHED]),
        "decided": watched(matches.settled()[:LATEST]),
    }
    stamp = [stamp_of(line) for lines in groups.values() for line in lines]
    return live_page(request, "organiser/night/open_matches.html", stamp, lambda: groups)


def _confirm_all(request: ClubRequest) -> str:
    n = confirm_waiting(request.caller, request.club)
    return ngettext("%(n)d result is confirmed.", "%(n)d results are confirmed.", n) % {"n": n}
