"""The page that a night is run from: every table of a round, and what to do next."""

from collections import Counter
from typing import Any
from uuid import UUID

from django.http import HttpResponse
from django.shortcuts import redirect

from avinas_club.pages.addresses import club_url, go_back
from avinas_club.pages.club_pages import ClubRequest, club_page, find_event
from avinas_club.pages.forms import pressed
from avinas_club.pages.lines import BY_TABLE, Line
from avinas_club.pages.live import live_page
from avinas_club.pages.organiser.night.attendance import headcount
from avinas_club.pages.organiser.night.board import stamp_of, watched
from avinas_club.pages.organiser.night.buttons import BUTTONS
from avinas_club.pages.organiser.night.competitions import is_closed
from avinas_club.pages.organiser.night.conflicts import conflicts_in, level_at_cut
from avinas_club.pages.pair_titles import title_of
from avinas_club.pages.rounds import round_name, rounds_and_current, sections_of
from games.models import Round, Status
from games.models.matches import SETTLED
from leagues.formats.base import Format, progress_of
from players.abilities import Ability


@club_page(Ability.KEEP_BOOKS)
def night(request: ClubRequest, id: UUID) -> HttpResponse:
    event = find_event(request, id)
    if pressed(request, BUTTONS, event):
        if request.POST["action"] == "draw" and event.traits.draws_ahead:
            return redirect(club_url(request.club, "manage-event", id, round=event.rounds.count()))
        return go_back(request)
    progress = progress_of(event)
    rounds, round = rounds_and_current(event)
    round = next((each for each in rounds if str(each.number) == request.GET.get("round")), round)
    state, lines = _event_state(progress), []
    if round:
        shown = event.matches.filter(round=round) | event.matches.under_way()
        lines = watched(shown.order_by("round__number", *BY_TABLE))
    own = [line for line in lines if line.match.round == round]
    sections = sections_of(progress, own)
    context = {
        "event": event,
        "rounds": rounds,
        "round": round,
        "lines": own,
        "sections": sections,
        "elsewhere": [line for line in lines if line.match.round != round],
    }
    state |= _round_state(progress, round, own) if round else {}
    clocks = [(each.id, each.starts_at, each.ends_at, each.seconds_left) for each in rounds]
    titles = [(section.title, section.tie and section.tie.winner) for section in sections]
    stamp = (
        event.name,
        event.format,
        event.round_minutes,
        clocks,
        titles,
        state,
        [stamp_of(line) for line in lines],
    )
    return live_page(request, "organiser/night/night.html", stamp, lambda: context | state)


def _event_state(progress: Format) -> dict[str, Any]:
    obstacle, finished = progress.obstacle(), progress.finished
    winners = (
        [title_of(entrant) for place, entrant in progress.named_placings() if place == 1] if finished else []
    )
    return {
        "closed": is_closed(progress.event),
        "finished": finished,
        "winners": winners,
        "obstacle": obstacle and {"code": obstacle.code, "detail": obstacle.detail},
        "level": [title_of(progress.entrants[key]) for key in level_at_cut(progress)]
        if obstacle and obstacle.code == "tie_at_cut"
        else [],
        "conflicts": conflicts_in(progress),
        "next_round": progress.next_round,
        "next_name": round_name(progress, progress.next_round) if progress.next_bracket else "",
        "by_hand": progress.by_hand,
        "may_date": progress.draws_ahead and not progress.next_bracket,
        "here": len(progress.active),
        "headcount": headcount(progress.event, len(progress.active)),
    }


def _round_state(progress: Format, round: Round, lines: list[Line]) -> dict[str, Any]:
    matches, club = [line.match for line in lines], progress.event.club
    undecided = [match for match in matches if match.undecided and not match.locked]
    is_last = round.number == progress.rounds_drawn
    untouched = all(
        m.status in (Status.SCHEDULED, Status.VOID) and not (m.hands_played or m.result) for m in matches
    )
    places, entrants = progress.places_in(round.number), progress.entrants
    unplayed = Counter(
        key for f in progress.fixtures if f.status == Status.SCHEDULED for key in progress.keys_in(f)
    )
    # In a knockout those without a place are out, not waiting.
    may_wait = is_last and not (progress.over or progress.in_bracket(round) or progress.next_bracket)
    tonight = [match for match in undecided if club.evening_of(match.played_at) == club.tonight]
    tableless = sum(match.awaits_table for match in tonight)
    return {
        "round_name": round_name(progress, round.number),
        "in_bracket": progress.in_bracket(round),
        "done": sum(match.status in SETTLED for match in matches),
        "playing": bool(undecided),
        "open_later": any(fixture.round > round.number for fixture in progress.open_matches),
        "may_call_time": any(not match.time_called for match in undecided),
        "time_called": any(match.time_called for match in undecided),
        "all_locked": bool(matches) and all(match.locked for match in matches),
        "may_take_back": is_last and untouched,
        "tableless": tableless,
        "tables_closed": bool(tonight)
        and club.tables.filter(open=False).exists()
        and (bool(tableless) or club.tables.filter(open=False, matches__in=tonight).exists()),
        "tied": [fixture.id for fixture in progress.open_matches if fixture.status == Status.FINISHED],
        "byes": [title_of(entrants[key]) for key, fixtures in places.items() if not fixtures],
        "arrived": [title_of(entrants[key]) for key in progress.active if may_wait and key not in places],
        "gone": [
            (entrants[key].id, title_of(entrants[key]), count)
            for key, count in unplayed.items()
            if not entrants[key].active
        ],
    }
