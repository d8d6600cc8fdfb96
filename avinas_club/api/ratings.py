"""Ratings, forecasts, statistics and the club's records."""

from typing import Any
from uuid import UUID

from django.http import HttpResponse
from django.urls import path
from django.utils.translation import gettext
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from avinas_club.api.base.formats import OrSpreadsheet, spreadsheet_format
from avinas_club.api.base.schema import documented
from avinas_club.api.base.views import ApiView
from avinas_club.api.standings import TableQuery, published_answer
from common.fields import Choice, Id, StrictSerializer, Text
from games.access import find_club
from leagues.queries.published import Freshness
from leagues.queries.ratings import Forecast, forecast, read_ratings
from leagues.queries.statistics import PairStatistics, PlayerStatistics, pair_statistics, player_statistics
from leagues.ratings.rows import ClubRecord, RatingRow
from players.queries import find_pair, find_player
from records.exports import table_download


class RatingsQuery(TableQuery):
    by = Choice(["pairs", "players"], default="players")


class SideIds(Text):
    def __init__(self) -> None:
        super().__init__(help_text="One player's id, or two with a comma between.")

    def to_internal_value(self, data: Any) -> Any:
        if data.count(",") > 1:
            raise serializers.ValidationError(gettext("A side has one or two players."), "invalid")
        return [Id().to_internal_value(id.strip()) for id in data.split(",")]


class ForecastQuery(StrictSerializer):
    a = SideIds()
    b = SideIds()


class Ratings(Freshness):
    results: list[RatingRow]


class ClubRecords(Freshness):
    results: list[ClubRecord]


class RatingsView(ApiView):
    content_negotiation_class = OrSpreadsheet

    @documented("get_ratings", Ratings, query=RatingsQuery, tagged=True, spreadsheet=True)
    def get(self, request: Request, club: str) -> HttpResponse:
        """Everyone with a rated match, the highest first."""
        found, query = find_club(self.caller, club), self.query(RatingsQuery)
        table = read_ratings(found, query["by"])
        if file_format := spreadsheet_format(request):
            return table_download(found, "ratings", query["by"], file_format, table, query.get("limit"))
        return published_answer(request, table, query["by"], query.get("limit"))


class RecordsView(ApiView):
    @documented("get_records", ClubRecords, tagged=True)
    def get(self, request: Request, club: str) -> HttpResponse:
        """A record that nobody has set is left out."""
        return published_answer(request, read_ratings(find_club(self.caller, club), "records"), "records")


class ForecastView(ApiView):
    @documented("get_forecast", Forecast, query=ForecastQuery)
    def get(self, request: Request, club: str) -> Response:
        """For any sides, whether or not they have played."""
        return Response(forecast(find_club(self.caller, club), **self.query(ForecastQuery)))


class PlayerStatisticsView(ApiView):
    @documented("get_player_statistics", PlayerStatistics)
    def get(self, request: Request, id: UUID) -> Response:
        """Forfeits are not counted. `stale` speaks of the rating and the nights; the counts are current."""
        return Response(player_statistics(self.permitted(find_player(id))))


class PairStatisticsView(ApiView):
    @documented("get_pair_statistics", PairStatistics)
    def get(self, request: Request, id: UUID) -> Response:
        """As for a player, over the matches in which the two sat together."""
        return Response(pair_statistics(self.permitted(find_pair(id))))


urlpatterns = [
    path("clubs/<slug:club>/ratings/", RatingsView.as_view(), name="api-ratings"),
    path("clubs/<slug:club>/records/", RecordsView.as_view(), name="api-records"),
    path("clubs/<slug:club>/forecast/", ForecastView.as_view(), name="api-forecast"),
    path("players/<uuid:id>/statistics/", PlayerStatisticsView.as_view(), name="api-player-statistics"),
    path("pairs/<uuid:id>/statistics/", PairStatisticsView.as_view(), name="api-pair-statistics"),
]
