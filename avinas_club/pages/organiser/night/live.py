"""The page that a night is run from: every table of a round, and what to do next."""

from collections.abc import Callable
from typing import Any
from uuid import UUID

from django.http import HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext, gettext_lazy

from avinas_club.pages.addresses import club_url, go_back
from avinas_club.pages.club_pages import ClubRequest, club_page
from avinas_club.pages.forms import out_of_date, pressed, sent_id
from avinas_club.pages.lines import BY_TABLE, Line
from avinas_club.pages.live import live_page
from avinas_club.pages.organiser.night.attendance import headcount
from avinas_club.pages.organiser.night.board import stamp_of, watched
from avinas_club.pages.organiser.night.competitions import find_event, is_closed
from avinas_club.pages.pair_titles import title_of
from games.models import Event, Round, Status
from leagues.formats.base import Format, progress_of
from leagues.operations.clock import call_time
from leagues.operations.drawing import draw_round
from leagues.operations.rounds import lock_round, take_back
from players.abilities import Ability

Button = Callable[[ClubRequest, Event], str]


def _draw(request: ClubRequest, event: Event) -> str:
    try:
        number = int(request.POST.get("number", ""))
    except ValueError:
        raise out_of_date() from None
    draw_round(request.caller, event, number)
    return gettext("Round %(number)d is drawn.") % {"number": number}


def _on_round(message: Any, operation: Callable[..., None], *arguments: bool) -> Button:
    """The round goes by its id: another may have been drawn under the same number since the page was."""

    def press(request: ClubRequest, event: Event) -> str:
        round = event.rounds.filter(pk=sent_id(request, "round")).first()
        if round is None:
            raise out_of_date()
        operation(request.caller, round, *arguments)
        return str(message)

    return press


BUTTONS: dict[str, Button] = {
    "draw": _draw,
    "take_back": _on_round(gettext_lazy("The draw is taken back."), take_back),
    "time": _on_round(
        gettext_lazy("Time is called. Each table finishes its hand and ends its match."), call_time
    ),
    "play_on": _on_round(gettext_lazy("The call of time is taken back."), call_time, False),
    "lock": _on_round(gettext_lazy("The round is locked."), lock_round),
    "unlock": _on_round(gettext_lazy("The round is unlocked."), lock_round, False),
}


@club_page(Ability.KEEP_BOOKS)
def night(request: ClubRequest, id: UUID) -> HttpResponse:
    event = find_event(request, id)
    if pressed(request, BUTTONS, event):
        if request.POST["action"] == "draw" and event.traits.draws_ahead:
            return redirect(club_url(request.club, "manage-event", id, round=event.rounds.count()))
        return go_back(request)
    progress = progress_of(event)
    rounds = list(event.rounds.order_by("number"))
    obstacle = progress.obstacle()
    state: dict[str, Any] = {
        "closed": is_closed(event),
        "over": progress.over,
        "obstacle": obstacle and {"code": obstacle.code, "detail": obstacle.detail},
        "next_round": progress.next_round,
        "here": len(progress.active),
        "headcount": headcount(event, len(progress.active)),
    }
    round, lines = _round_shown(request, progress, rounds), []
    if round:
        shown = event.matches.filter(round=round) | event.matches.under_way()
        lines = watched(shown.order_by("round__number", *BY_TABLE))
        state |= _round_state(progress, round, [line for line in lines if line.match.round_id == round.id])
    context = {
        "event": event,
        "rounds": rounds,
        "round": round,
        "lines": [line for line in lines if line.match.round == round],
        "elsewhere": [line for line in lines if line.match.round != round],
    }
    dates = [(each.id, each.starts_at) for each in rounds]
    stamp = (event.name, event.format, dates, state, [stamp_of(line) for line in lines])
    return live_page(request, "organiser/night/night.html", stamp, lambda: context | state)


def _round_shown(request: ClubRequest, progress: Format, rounds: list[Round]) -> Round | None:
    """The one asked for, else the first that is still open, else the last."""
    by_number = {str(round.number): round for round in rounds}
    first_open = min((fixture.round for fixture in progress.open_matches), default=len(rounds))
    return by_number.get(request.GET.get("round", "")) or by_number.get(str(first_open))


def _round_state(progress: Format, round: Round, lines: list[Line]) -> dict[str, Any]:
    matches = [line.match for line in lines]
    undecided = [match for match in matches if match.undecided and not match.locked]
    is_last = round.number == progress.rounds_drawn
    untouched = all(
        m.status in (Status.SCHEDULED, Status.VOID) and not (m.hands_played or m.result) for m in matches
    )
    places = places_in(progress, round)
    unplayed = {fixture.id for fixture in progress.fixtures if fixture.status == Status.SCHEDULED}
    name = {key: title_of(entrant) for key, entrant in progress.entrants.items()}
    # In a knockout those without a place are out, not waiting.
    may_wait = is_last and not progress.over and not progress.in_bracket(round)
    return {
        "done": sum(match.status in (Status.FINISHED, Status.VOID) for match in matches),
        "may_call_time": any(not match.time_called for match in undecided),
        "time_called": any(match.time_called for match in undecided),
        "all_locked": bool(matches) and all(match.locked for match in matches),
        "may_take_back": is_last and untouched,
        "tableless": sum(match.table_id is None for match in undecided) if round.starts_at is None else 0,
        "tied": [fixture.id for fixture in progress.open_matches if fixture.status == Status.FINISHED],
        "byes": [name[key] for key, place in places.items() if place is None],
        "arrived": [name[key] for key in progress.active if may_wait and key not in places],
        "gone": [
            name[key] for key, at in places.items() if at in unplayed and not progress.entrants[key].active
        ],
    }


def places_in(progress: Format, round: Round) -> dict[str, UUID | None]:
    """For each entrant who is in the round, their match; None for a bye."""
    return {
        key: fixtures[-1].id if fixtures else None
        for key, fixtures in progress.places_in(round.number).items()
    }
