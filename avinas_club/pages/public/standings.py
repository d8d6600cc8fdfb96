"""The standings of a club and of a season."""

from uuid import UUID

from avinas_club.pages.club_pages import ClubRequest
from avinas_club.pages.live import Context, live_club_page
from avinas_club.pages.params import paged, searched
from avinas_club.pages.public.race import race_of
from avinas_club.pages.public.ranking import PAGE_SIZE, Ranking, asked_by, positions_of
from avinas_club.pages.public.scopes import scope_named
from leagues.queries.events import adjustments_of, current_season, events_of, seasons_of
from leagues.queries.standings import Scope


def current_ranking(request: ClubRequest, top: int) -> Ranking:
    """The current season's, once it has a row, and else the all-time one."""
    club, season = request.club, current_season(request.club)
    if season and (ranking := Ranking(club, season, asked_by(request, season), top)).published.rows:
        return ranking
    return Ranking(club, club, asked_by(request, club), top)


def standings_context(request: ClubRequest, scope: Scope) -> Context:
    """For `public/parts/standings.html`."""
    ranking = Ranking(request.club, scope, asked_by(request, scope))
    search = searched(request)
    page = paged(request, positions_of(request.club, ranking.published, search), PAGE_SIZE)
    # A reason is the organiser's note, so it stays inside the club.
    with_reasons = request.inside and ranking.kind != "club"
    return {
        "ranking": ranking,
        "page": page,
        "rows": ranking.rows_at(list(page)),
        "search": search,
        "adjustments": adjustments_of(request.club, **{ranking.kind: scope.id}) if with_reasons else (),
    }


@live_club_page("public/standings.html", minor=False)
def standings(request: ClubRequest, season: UUID | None = None, current: bool = False) -> Context:
    club = request.club
    scope = current_ranking(request, 1).scope if current else scope_named(request, season)
    shown = standings_context(request, scope)
    return {
        **shown,
        "season": None if scope == club else scope,
        "seasons": list(seasons_of(club)),
        "race": race_of(shown["ranking"]),
        "events": () if scope == club else events_of(club).filter(season=scope.id),
    }
