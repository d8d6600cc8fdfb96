"""The page for the hall's big screen. Without an event in its address it follows tonight's."""

from uuid import UUID

from avinas_club.pages.addresses import club_url
from avinas_club.pages.club_pages import ClubRequest, find_event
from avinas_club.pages.lines import IN_ORDER_DRAWN, lines_of
from avinas_club.pages.live import Context, live_club_page
from avinas_club.pages.params import whole
from avinas_club.pages.public.ranking import Ranking, asked_by
from avinas_club.pages.public.rounds import ShownRound, drawn_bracket
from avinas_club.pages.public.scopes import tonights_event
from avinas_club.pages.rounds import Section, rounds_and_current
from games.models import Status
from leagues.formats.base import progress_of
from leagues.queries.events import current_season

SLIDES = ("seating", "tables", "standings")
SECONDS = 12
# An all-time table can have thousands of rows, and the hall would never see the top again.
ROWS_OUTSIDE_EVENTS = 40


@live_club_page("public/projector.html")
def projector(request: ClubRequest, event: UUID | None = None) -> Context:
    club = request.club
    found = find_event(request, event) if event else tonights_event(club)
    scope = found or current_season(club) or club
    ranking = Ranking(club, scope, asked_by(request, scope), None if found else ROWS_OUTSIDE_EVENTS + 1)
    round = rounds_and_current(found)[1] if found else None
    shown = ShownRound(progress_of(found), round) if found and round else None
    bracket = drawn_bracket(shown.progress) if shown else None
    if found:
        sections = shown.sections if shown else []
    else:
        lines = lines_of(
            club.matches.in_play()
            .filter(changed_at__gte=club.hours_of(club.tonight)[0])
            .order_by(*IN_ORDER_DRAWN)
        )
        sections = [Section("", None, lines)] if lines else []
    wanted = set(request.GET.get("show", "").split(",")) & set(SLIDES) or set(SLIDES)
    to_begin = shown and any(line.match.status == Status.SCHEDULED for line in shown.lines)
    return {
        "back": club_url(club, "event", event) if event else club_url(club, "club"),
        "shown": shown,
        "ranking": ranking,
        "places": shown.places if shown and "seating" in wanted and (to_begin or len(wanted) == 1) else (),
        "grouped": bool(found and found.groups),
        "sections": sections if "tables" in wanted else (),
        "rows": ranking.rows(0, None if found else ROWS_OUTSIDE_EVENTS) if "standings" in wanted else (),
        "champion": bracket and bracket["champion"],
        "seconds": whole(request, "seconds", 3, 600) or SECONDS,
    }
