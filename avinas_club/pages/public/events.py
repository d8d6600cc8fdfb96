"""A club's events, and each event's rounds, bracket and standings."""

from uuid import UUID

from avinas_club.pages.club_pages import ClubRequest, find_event
from avinas_club.pages.live import Context, live_club_page
from avinas_club.pages.params import paged, whole
from avinas_club.pages.public.endings import Ending
from avinas_club.pages.public.rounds import ShownRound, drawn_bracket
from avinas_club.pages.public.scopes import tonights_event
from avinas_club.pages.public.sign_ups import Notice
from avinas_club.pages.public.standings import standings_context
from avinas_club.pages.public.teams import cross_tables
from avinas_club.pages.rounds import rounds_and_current
from leagues.formats.base import progress_of
from leagues.queries.events import events_of

PAGE_SIZE = 48


@live_club_page("public/events.html")
def event_list(request: ClubRequest) -> Context:
    club = request.club
    page = paged(request, events_of(club), PAGE_SIZE)
    return {"page": page, "current": tonights_event(club), "today": club.tonight}


@live_club_page("public/event.html")
def event_page(request: ClubRequest, event: UUID) -> Context:
    found = find_event(request, event)
    rounds, current = rounds_and_current(found)
    asked = whole(request, "round", 1, len(rounds))
    round = rounds[asked - 1] if asked and rounds else current
    progress = progress_of(found)
    return {
        **standings_context(request, found),
        "event": found,
        "over": progress.over,
        "notice": Notice(found),
        "ending": Ending(progress) if progress.over and rounds else None,
        "cross_tables": cross_tables(found),
        "rounds": rounds,
        "shown": round and ShownRound(progress, round),
        "bracket": drawn_bracket(progress),
    }
