"""A club's first page: tonight, the top of the table, the cat, and what was and will be played."""

from django.http import HttpResponse

from avinas_club.pages.club_pages import ClubRequest, club_page
from avinas_club.pages.lines import BY_TABLE, IN_ORDER_DRAWN, lines_of
from avinas_club.pages.live import Context, live_page
from avinas_club.pages.public.ranking import Ranking, asked_by
from avinas_club.pages.public.scopes import tonights_event
from games.models.matches import NEWEST_FIRST
from leagues.queries.events import current_season
from players.changes import last_change

LEADERS = 5
CAT_HOLDERS = 12
MATCHES = 6
IN_PLAY = 24


@club_page()
def home(request: ClubRequest) -> HttpResponse:
    return live_page(request, "public/home.html", last_change(request.club.id), lambda: _context(request))


def _context(request: ClubRequest) -> Context:
    club = request.club
    scope = current_season(club) or club
    ranking = Ranking(club, scope, asked_by(request, scope))
    if scope is not club and not ranking.results:
        ranking = Ranking(club, club, asked_by(request, club))
    holders = [row for row in Ranking(club, club, "players").results if row["holds_cat"]]
    newest, (since, _until) = club.matches.order_by(*NEWEST_FIRST), club.hours_of(club.tonight)
    fixtures = club.matches.scheduled().filter(locked=False, played_at__gte=since)
    playing = club.matches.in_play().filter(changed_at__gte=since)
    return {
        "event": tonights_event(club),
        "ranking": ranking,
        "rows": ranking.rows(0, LEADERS),
        "holders": holders[:CAT_HOLDERS],
        "more_holders": len(holders[CAT_HOLDERS:]),
        "playing": lines_of(playing.order_by(*BY_TABLE)[:IN_PLAY]),
        "fixtures": lines_of(fixtures.order_by(*IN_ORDER_DRAWN)[:MATCHES]),
        "results": lines_of(newest.counted()[:MATCHES]),
    }
