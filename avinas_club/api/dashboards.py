"""For screens and for players: a club at a glance, where a player is due, and the calendar."""

import json
from datetime import datetime
from typing import Annotated, Any, TypedDict
from uuid import UUID

from django.db.models import F
from django.http import HttpResponse
from django.urls import path
from django.utils.translation import gettext
from drf_spectacular.types import OpenApiTypes
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from avinas_club.api.base.bodies import to_json
from avinas_club.api.base.formats import AlwaysJSON
from avinas_club.api.base.schema import documented
from avinas_club.api.base.views import ApiView, conditional, etag
from avinas_club.api.events.events import Event
from avinas_club.api.ratings import Ratings
from avinas_club.api.seasons import Season
from avinas_club.api.standings import Standings
from common.documents import Document, Timestamp, timestamp
from common.fields import Choice, Id, QueryWhole, StrictSerializer, Text
from common.refusals import Invalid
from games.access import existing, find_club, require
from games.callers import viewing_caller
from games.documents.matches import MatchRow, match_rows
from games.models.matches import Matches
from games.queries import sat_by
from leagues.calendars import calendar_of
from leagues.queries import dashboard
from leagues.queries.events import current_season
from leagues.queries.ratings import read_ratings
from leagues.queries.statistics import PairMember
from players.abilities import Ability
from players.changes import last_change
from players.models import Club
from players.queries import find_pair, find_player

NAMED = ("table", "event", "season")


class DashboardQuery(StrictSerializer):
    by = Choice(
        ["pairs", "players"], required=False, help_text="Else standings of pairs, ratings of players."
    )
    limit = QueryWhole(1, 500, default=10, help_text="For every list but `events` and `playing`.")


class PairNames(TypedDict):
    a: str | None
    b: str | None


class NamedMatch(MatchRow):
    pair_names: PairNames
    table_name: str | None
    event_name: str | None
    season_name: str | None


class NamedEvent(Event):
    season_name = serializers.CharField(source="season.name", allow_null=True, read_only=True)

    class Meta(Event.Meta):
        fields = [*Event.Meta.fields, "season_name"]


SeasonDocument = Annotated[Document, Season]
EventDocument = Annotated[Document, NamedEvent]


class Dashboard(TypedDict):
    season: Annotated[SeasonDocument | None, "The current one."]
    events: Annotated[list[EventDocument], "All of tonight's."]
    playing: list[NamedMatch]
    fixtures: Annotated[list[NamedMatch], "The soonest first."]
    results: Annotated[list[NamedMatch], "The latest first."]
    standings: Annotated[Standings, "The season's, or all-time if there is none."]
    ratings: Ratings
    cat: Annotated[list[PairMember], "The players who hold it."]
    last_change: Annotated[int, "Follow the changes `after` this."]


class DashboardView(ApiView):
    @documented("get_dashboard", Dashboard, query=DashboardQuery, tagged=True)
    def get(self, request: Request, club: str) -> HttpResponse:
        """All that a club's screen shows, in one answer."""
        found, query = find_club(self.caller, club), self.query(DashboardQuery)
        # Read first, so that a client that follows from it may hear of a change twice, but misses none.
        last, by, limit = last_change(found.id), query.get("by"), query["limit"]
        tag = etag(last, found.version, found.tonight, self.caller.abilities(found).value, by, limit)
        return conditional(request, tag, lambda: to_json(self.shown(found, by, limit, last)))

    def shown(self, club: Club, by: str | None, limit: int, last: int) -> Dashboard:
        season, inside = current_season(club), self.caller.may(Ability.READ_STAKES, club)
        standings = dashboard.standings(club, by or "pairs", season.id if season else None)
        return {
            "season": self.show(Season, season) if season else None,
            "events": self.show(NamedEvent, dashboard.tonights_events(club), many=True),
            "playing": _named(dashboard.playing(club), None, inside),
            "fixtures": _named(dashboard.fixtures(club), limit, inside),
            "results": _named(dashboard.results(club), limit, inside),
            "standings": json.loads(standings.as_json(limit)),
            "ratings": json.loads(read_ratings(club, by or "players").as_json(limit)),
            "cat": [{"id": row["id"], "name": row["name"]} for row in dashboard.cat_holders(club)[:limit]],
            "last_change": last,
        }


def _named(matches: Matches, limit: int | None, inside: bool) -> list[NamedMatch]:
    matches = matches.annotate(**{f"{name}_name": F(f"{name}__name") for name in NAMED})
    pairs = (f"pair_{side}__{member}" for side in "ab" for member in ("first", "second"))
    found = list(matches.select_related("round").prefetch_related(*pairs)[:limit])
    return [
        {
            **row,
            "table_name": vars(match)["table_name"],
            "event_name": vars(match)["event_name"],
            "season_name": vars(match)["season_name"],
            "pair_names": {
                "a": match.pair_a.label if match.pair_a else None,
                "b": match.pair_b.label if match.pair_b else None,
            },
        }
        for match, row in zip(found, match_rows(found, inside=inside), strict=True)
    ]


class DueNext(TypedDict):
    match: UUID | None
    table: Annotated[str | None, "Its name."]
    starts_at: Annotated[Timestamp | None, "Null unless a time was set."]
    bye: Annotated[bool, "They sit the next round out, and so have no `match`."]


class DueNextView(ApiView):
    @documented("get_player_next", DueNext)
    def get(self, request: Request, id: UUID) -> Response:
        """The match that they are playing, or else their next. A key may ask about the players of its matches."""
        player, scope = existing(self.caller, find_player(id)), self.caller.scope
        if not (scope and scope.lately().filter(sat_by(player.id)).exists()):
            require(self.caller, player.club)
        match, bye = dashboard.due_next(player)
        match = None if bye else match
        start = bye.starts_at if bye else match and dashboard.time_set(match)
        due: DueNext = {
            "match": match.id if match else None,
            "table": match.table.name if match and match.table and not match.away else None,
            "starts_at": timestamp(start) if isinstance(start, datetime) else None,
            "bye": bool(bye),
        }
        return Response(due)


class CalendarQuery(StrictSerializer):
    player = Id(required=False)
    pair = Id(required=False)
    team = Id(required=False)
    key = Text(200, required=False, help_text="A viewing link's, since a calendar cannot send a header.")

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if len(named := [name for name in attrs if name != "key"]) > 1:
            raise Invalid("invalid", gettext("Give one of “player”, “pair” and “team”."), named[1])
        return attrs


class CalendarView(ApiView):
    # Calendars ask for all sorts of types.
    content_negotiation_class = AlwaysJSON

    @documented("get_calendar", None, query=CalendarQuery, more={(200, "text/calendar"): OpenApiTypes.STR})
    def get(self, request: Request, club: str) -> HttpResponse:
        """Events and fixtures, from 60 days ago on. A fixture that is moved keeps its `UID`."""
        key = request.query_params.get("key")
        found = find_club(viewing_caller(key) if key else self.caller, club)
        query = self.filters(CalendarQuery, found)
        who = (
            ("player" in query and find_player(query["player"]))
            or ("pair" in query and find_pair(query["pair"]))
            or (found.teams.get(pk=query["team"]) if "team" in query else None)
        )
        headers = {
            "Content-Disposition": f'inline; filename="{found.slug}.ics"',
            "Cache-Control": "private, no-cache",
        }
        return HttpResponse(calendar_of(found, who), "text/calendar; charset=utf-8", headers=headers)


urlpatterns = [
    path("clubs/<slug:club>/dashboard/", DashboardView.as_view(), name="api-dashboard"),
    path("clubs/<slug:club>/calendar.ics", CalendarView.as_view(), name="api-calendar"),
    path("players/<uuid:id>/next/", DueNextView.as_view(), name="api-due-next"),
]
