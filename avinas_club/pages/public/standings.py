"""The standings of a club and of a season."""

from uuid import UUID

from django.http import HttpResponse

from avinas_club.pages.club_pages import ClubRequest, club_page
from avinas_club.pages.live import Context, live_page
from avinas_club.pages.params import paged
from avinas_club.pages.public.ranking import Ranking, asked_by
from avinas_club.pages.public.scopes import kind_of, scope_named
from leagues.queries.events import adjustments_of, events_of, seasons_of
from leagues.queries.standings import Scope
from players.changes import last_change

PAGE_SIZE = 100


def standings_context(request: ClubRequest, scope: Scope) -> Context:
    """For `public/parts/standings.html`."""
    ranking = Ranking(request.club, scope, asked_by(request, scope))
    page = paged(request, ranking.results, PAGE_SIZE)
    # A reason is the organiser's note, so it stays inside the club.
    with_reasons = request.inside and ranking.kind != "club"
    return {
        "ranking": ranking,
        "page": page,
        "rows": ranking.rows((page.number - 1) * PAGE_SIZE, PAGE_SIZE),
        "adjustments": adjustments_of(request.club, **{kind_of(scope): scope.id}) if with_reasons else (),
    }


@club_page()
def standings(request: ClubRequest, season: UUID | None = None) -> HttpResponse:
    club = request.club

    def context() -> Context:
        scope = scope_named(club, season)
        return {
            **standings_context(request, scope),
            "season": scope if season else None,
            "seasons": list(seasons_of(club)),
            "events": events_of(club).filter(season=season) if season else (),
        }

    return live_page(request, "public/standings.html", last_change(club.id, minor=False), context)
