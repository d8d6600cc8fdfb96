"""How things stand for one player or pair, and “This is me”, by which a phone opens on that."""

from collections.abc import Iterator
from datetime import date, datetime
from typing import Any, NamedTuple
from uuid import UUID

from django.db.models import Q
from django.http import HttpResponse, HttpResponseRedirect
from django.shortcuts import render
from django.views.decorators.http import require_POST

from avinas_club.pages.addresses import club_url
from avinas_club.pages.club_pages import ClubRequest, club_page, own
from avinas_club.pages.language import A_YEAR
from avinas_club.pages.lines import Line, SideLine, lines_of
from avinas_club.pages.live import Context, live_club_page
from avinas_club.pages.params import paged, searched
from avinas_club.pages.public.ranking import Ranking, Row, usual_by
from games.models import Event, Round
from leagues.queries import dashboard
from leagues.queries.events import current_season
from leagues.queries.standings import Scope
from players.models import Club, Pair, Player
from players.queries import find_player, roster

# Pages are the same for every reader, so it is their script that reads this, and fetches the card.
COOKIE = "me"


class Seat(NamedTuple):
    """Where someone is due. `starts` is a moment, or a day if no time was set."""

    line: Line | None
    starts: date | None
    tonight: bool
    bye: Round | None

    @property
    def timed(self) -> bool:
        return isinstance(self.starts, datetime)


def seat_of(who: Player | Pair) -> Seat:
    club, (match, bye) = who.club, dashboard.due_next(who)
    lines = lines_of(club.matches.filter(pk=match.id)) if match else []
    if not (match and lines):
        return Seat(None, None, False, bye)
    starts = dashboard.time_set(match)
    day = club.evening_of(starts) if isinstance(starts, datetime) else starts
    return Seat(lines[0], starts, day <= club.tonight or match.began_at is not None, bye)


def now_of(who: Player | Pair) -> Context:
    """For `public/parts/now.html`."""
    club, seat, ids = who.club, seat_of(who), _ids_of(who)
    entered = dashboard.tonights_events(club).filter(pk__in=dashboard.entries_of(who).values("event"))
    scopes: list[Scope] = [*entered, current_season(club) or club]
    places = [found for scope in scopes for found in _place(club, scope, ids)]
    last = next(iter(lines_of(dashboard.results(club).filter(dashboard.played_by(who))[:1])), None)
    calendar = {"player" if isinstance(who, Player) else "pair": who.id}
    return {
        "ids": " ".join(id for kind in ids.values() for id in kind),
        "seat": seat,
        "coming": _coming(who),
        "places": places or (list(_place(club, club, ids)) if scopes[-1] != club else []),
        "last": last,
        "sides": last and sorted(last.sides, key=lambda side: not _has(side, who)),
        "calendar": club_url(club, "api-calendar", **calendar),
    }


def _has(side: SideLine, who: Player | Pair) -> bool:
    return who.id in (side.pair_id, *dict(side.seats))


def _ids_of(who: Player | Pair) -> dict[str, list[str]]:
    """The rows that are theirs, in each kind of table."""
    alone = isinstance(who, Player)
    pairs = dashboard.pairs_with(who).values_list("id", flat=True) if isinstance(who, Player) else [who.id]
    teams = dashboard.teams_with(who).values_list("id", flat=True)
    return {"players": [str(who.id)] * alone, "pairs": [*map(str, pairs)], "teams": [*map(str, teams)]}


def _place(club: Club, scope: Scope, ids: dict[str, list[str]]) -> Iterator[tuple[Ranking, Row]]:
    """In the table that the page opens on, if they are in it. Of several pairs, the one that has played most."""
    for by in dict.fromkeys((usual_by(scope), "players", "pairs")):
        ranking = Ranking(club, scope, by)
        if ids[by] and (positions := ranking.published.positions(ids[by])):
            yield ranking, max(ranking.rows_at(positions[:20]), key=lambda row: row["played"])
            return


def _coming(who: Player | Pair) -> dict[str, Any] | None:
    """The next date after tonight's matches: a fixture, or an event that is theirs or open to all."""
    club = who.club
    events = dashboard.events_for(who).filter(starts_on__gte=club.tonight, rounds=None, closed=False)
    event: Event | None = events.order_by("starts_on", "start_time").first()
    found: list[dict[str, Any]] = [{"event": event, "day": event.starts_on}] if event else []
    later = (
        dashboard.fixtures(club)
        .filter(dashboard.played_by(who), Q(due_on__gt=club.tonight))
        .select_related("round", "event")
    )
    for line in lines_of(later[:1]):
        starts = dashboard.time_set(line.match)
        timed = isinstance(starts, datetime)
        found.append(
            {"line": line, "day": club.evening_of(line.match.played_at) if timed else starts, "timed": timed}
        )
    return min(found, key=lambda each: each["day"], default=None)


@live_club_page("public/me.html", minor=False)
def card(request: ClubRequest, id: UUID) -> Context:
    player = own(request, find_player(id))
    return {**now_of(player), "player": player}


@club_page()
def player_list(request: ClubRequest) -> HttpResponse:
    search = searched(request)
    page = paged(request, roster(request.club, search).filter(erased=False))
    context = {"page": page, "search": search, "me": request.COOKIES.get(COOKIE)}
    return render(request, "public/players.html", context)


@require_POST
@club_page()
def choose(request: ClubRequest, id: UUID | None = None) -> HttpResponse:
    """A cookie, since Safari clears what a script has stored after a week without a visit."""
    home = club_url(request.club, "club")
    response = HttpResponseRedirect(home)
    if id:
        player = str(own(request, find_player(id)).id)
        response.set_cookie(COOKIE, player, A_YEAR, path=home, secure=request.is_secure(), samesite="Lax")
    else:
        response.delete_cookie(COOKIE, home)
    return response
