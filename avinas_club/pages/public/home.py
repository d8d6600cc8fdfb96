"""A club's first page: tonight, the race for the season, the cat, and what was and will be played."""

from avinas_club.pages.club_pages import ClubRequest
from avinas_club.pages.lines import lines_of
from avinas_club.pages.live import Context, live_club_page
from avinas_club.pages.public.highlights import ROWS, highlights_of
from avinas_club.pages.public.race import RUNNERS, race_of
from avinas_club.pages.public.sign_ups import notices_of
from avinas_club.pages.public.standings import current_ranking
from leagues.queries import dashboard

CAT_HOLDERS = 12
MATCHES = 6


@live_club_page("public/home.html")
def home(request: ClubRequest) -> Context:
    club, ranking = request.club, current_ranking(request, ROWS)
    holders, events = dashboard.cat_holders(club), list(dashboard.tonights_events(club))
    return {
        "events": events,
        "one_event": len(events) == 1,
        "notices": notices_of(club),
        "ranking": ranking,
        "rows": ranking.rows(0, RUNNERS),
        "race": race_of(ranking),
        "highlights": highlights_of(ranking),
        "holders": holders[:CAT_HOLDERS],
        "more_holders": len(holders[CAT_HOLDERS:]),
        "playing": lines_of(dashboard.playing(club)),
        "fixtures": lines_of(dashboard.fixtures(club)[:MATCHES]),
        "results": lines_of(dashboard.results(club)[:MATCHES]),
    }
