"""The standings of a club, a season or an event, and how any published table is served."""

from functools import lru_cache
from typing import Any
from uuid import UUID

from django.http import HttpRequest, HttpResponse, QueryDict
from django.urls import path
from django.utils.translation import gettext
from rest_framework.request import Request

from avinas_club.api.base.formats import OrSpreadsheet, spreadsheet_format
from avinas_club.api.base.schema import documented
from avinas_club.api.base.views import PolledView, SeasonId, conditional, etag, query_in, with_current_season
from common.fields import AN_ID, Choice, Id, QueryWhole, StrictSerializer, Text
from common.refusals import Invalid
from games.access import club_named, require_following
from games.callers import Caller
from leagues.queries.published import Freshness, Published, read_by_slug, read_published
from leagues.standings.table import StandingsRow
from leagues.topics import STANDINGS
from records.exports import table_download


class TableQuery(StrictSerializer):
    by = Choice(["pairs", "players"], default="pairs")
    limit = QueryWhole(1, 1_000_000, required=False, help_text="Only the top of the table.")


def published_answer(
    request: HttpRequest, table: Published, name: str, limit: int | None = None
) -> HttpResponse:
    return conditional(request, etag(table.tag, name, limit or "all"), lambda: table.as_json(limit))


class StandingsQuery(TableQuery):
    by = Choice(["pairs", "players", "teams"], default="pairs")
    group = Text(2, required=False, help_text="One group of an event.")
    season = SeasonId(required=False)
    event = Id(required=False, help_text="Not together with `season`.")

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if "season" in attrs and "event" in attrs:
            raise Invalid("invalid", gettext("Give “season” or “event”, not both."), "event")
        return attrs


class Standings(Freshness):
    results: list[StandingsRow]


@lru_cache(maxsize=256)
def _asked_for(query_string: str) -> dict[str, Any] | None:
    given = QueryDict(query_string)
    return (
        None
        if "format" in given or given.get("season") == SeasonId.CURRENT
        else query_in(given, StandingsQuery)
    )


class StandingsView(PolledView):
    content_negotiation_class = OrSpreadsheet

    @staticmethod
    def answer_ahead(request: HttpRequest, caller: Caller, club: str) -> HttpResponse | None:
        query = _asked_for(request.META.get("QUERY_STRING", ""))
        found = query and read_by_slug(
            club, STANDINGS, query["by"], query.get("event") or query.get("season")
        )
        if not (query and found):
            return None
        require_following(caller, found[0], query.get("event"))
        return published_answer(
            request, found[1].of_group(query.get("group")), query["by"], query.get("limit")
        )

    @documented("get_standings", Standings, query=StandingsQuery, tagged=True, spreadsheet=True)
    def get(self, request: Request, club: str) -> HttpResponse:
        """All-time, unless a season or an event is named."""
        found = club_named(self.caller, club)
        event = request.query_params.get("event", "")
        require_following(self.caller, found, UUID(event) if AN_ID.fullmatch(event) else None)
        query = with_current_season(self.query(StandingsQuery), found)
        scope = "event" if "event" in query else "season"
        table = read_published(found.id, STANDINGS, query["by"], query.get(scope))
        if table is None:
            raise Invalid("does_not_exist", gettext("This club has no such season or event."), scope)
        table = table.of_group(query.get("group"))
        if file_format := spreadsheet_format(request):
            return table_download(found, STANDINGS, query["by"], file_format, table, query.get("limit"))
        return published_answer(request, table, query["by"], query.get("limit"))


urlpatterns = [path("clubs/<slug:club>/standings/", StandingsView.as_view(), name="api-standings")]
