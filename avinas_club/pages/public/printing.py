"""What goes on paper: a round's seating, its sheets, final tables, the bracket, the protocol and diplomas."""

from typing import Any
from uuid import UUID

from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils import timezone
from django.views.decorators.cache import never_cache

from avinas_club.pages.addresses import Address, club_url
from avinas_club.pages.club_pages import ClubRequest, club_page, find_event
from avinas_club.pages.forms import show
from avinas_club.pages.lines import Line, lines_of
from avinas_club.pages.live import Context, live_page
from avinas_club.pages.params import whole
from avinas_club.pages.public.endings import Ending
from avinas_club.pages.public.ranking import Ranking, asked_by
from avinas_club.pages.public.rounds import ShownRound, bracket_sheets, drawn_bracket
from avinas_club.pages.public.scopes import scope_named
from avinas_club.pages.sheet.words import seat_name
from games.keys import path_of
from games.models import Event, Season, Status
from leagues.formats.base import progress_of
from players.changes import last_change
from scoring.rules import HouseRules

PRIZE_PLACES = 3
# The most names for which a protocol's page has room in one column, and in two.
PROTOCOL_ROOM = (20, 64)
MOST_ROWS = 300


def _round(request: ClubRequest, event: UUID, number: int) -> ShownRound:
    found = find_event(request, event)
    return ShownRound(progress_of(found), get_object_or_404(found.rounds, number=number))


@club_page()
def seating(request: ClubRequest, event: UUID, number: int) -> HttpResponse:
    return render(request, "public/print/seating.html", {"shown": _round(request, event, number)})


@never_cache
@club_page()
def round_sheets(request: ClubRequest, event: UUID, number: int) -> HttpResponse:
    shown = _round(request, event, number)
    sheets = [_sheet(request, line) for line in shown.lines if line.match.status != Status.VOID]
    return _sheets(request, sheets, club_url(request.club, "event", event, round=number))


@never_cache
@club_page()
def match_sheet(request: ClubRequest, id: UUID) -> HttpResponse:
    if not (lines := lines_of(request.club.matches.filter(pk=id))):
        raise Http404
    return _sheets(request, [_sheet(request, lines[0])], club_url(request.club, "match", id))


@club_page()
def blank_sheets(request: ClubRequest) -> HttpResponse:
    blank = _ruled(HouseRules.from_dict(request.club.rules)) | {"sides": [None, None]}
    return _sheets(request, [blank, blank], club_url(request.club, "club"))


def _sheets(request: ClubRequest, sheets: list[dict[str, Any]], back: str) -> HttpResponse:
    return show(request, "public/print/sheets.html", sheets=sheets, back=back)


def _ruled(rules: HouseRules) -> dict[str, Any]:
    return {
        "target": rules.target_marks,
        "boxes": range(1, rules.target_marks + 1),
        "limit": rules.hand_limit,
    }


def _sheet(request: ClubRequest, line: Line) -> dict[str, Any]:
    match = line.match
    names = {side: [name for _id, name in each.seats] for side, each in zip("ab", line.sides, strict=True)}
    sheet = _ruled(match.house_rules) | {"line": line, "sides": line.sides}
    sheet["dealer"] = seat_name({"names": names}, match.dealer)
    # The code holds the match's key, which only an organiser may hand out.
    if request.may_organise and match.undecided:
        address = Address.of(request, path_of(match))
        sheet["code"] = None if address.local else address.qr
    return sheet


@club_page()
def final_table(request: ClubRequest, season: UUID | None = None, event: UUID | None = None) -> HttpResponse:
    # The page carries the time of printing.
    stamp = last_change(request.club.id), timezone.now().replace(second=0, microsecond=0)
    return live_page(request, "public/print/table.html", stamp, lambda: _table(request, season, event))


def _table(request: ClubRequest, season: UUID | None, event: UUID | None) -> Context:
    scope = scope_named(request, season, event)
    ranking = Ranking(request.club, scope, asked_by(request, scope))
    over = progress_of(scope).over if isinstance(scope, Event) else isinstance(scope, Season) and scope.closed
    return {
        "ranking": ranking,
        "rows": ranking.rows(0, MOST_ROWS),
        "final": over and not ranking.awaiting and not ranking.published.stale,
        "now": timezone.now(),
    }


@club_page()
def bracket(request: ClubRequest, event: UUID) -> HttpResponse:
    found = find_event(request, event)
    drawn = drawn_bracket(progress_of(found))
    sheets = bracket_sheets(drawn) if drawn else []
    return show(request, "public/print/bracket.html", event=found, sheets=sheets)


@club_page()
def protocol(request: ClubRequest, event: UUID) -> HttpResponse:
    found = find_event(request, event)
    ending = Ending(progress_of(found))
    columns = 1 + sum(len(ending.places) > most for most in PROTOCOL_ROOM)
    return show(request, "public/print/protocol.html", event=found, ending=ending, columns=columns)


@club_page()
def diplomas(request: ClubRequest, event: UUID) -> HttpResponse:
    found = find_event(request, event)
    ending = Ending(progress_of(found))
    last = whole(request, "places", 1, max(PRIZE_PLACES, len(ending.places))) or PRIZE_PLACES
    places = [place for place in ending.places if place.number <= last] if ending.final else []
    return show(request, "public/print/diplomas.html", event=found, ending=ending, places=places)
