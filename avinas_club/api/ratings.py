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
from avinas_club.api.base.schema import DocumentSerializer, Ids, documented
from avinas_club.api.base.views import ApiView
from avinas_club.api.standings import PublishedTable, TableQuery, published_answer
from common.fields import Choice, Id, StrictSerializer, Text
from games.access import find_club
from leagues.queries.ratings import forecast, pair_statistics, player_statistics, read_ratings
from leagues.statistics.records import KINDS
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


class RatingRow(DocumentSerializer):
    id = serializers.UUIDField()
    name = serializers.CharField()
    rating = serializers.FloatField(help_text="1500 is the club's mean.")
    low = serializers.FloatField(help_text="With `high`, a 90% interval.")
    high = serializers.FloatField()
    matches = serializers.IntegerField()
    provisional = serializers.BooleanField(help_text="The results have said little so far.")
    always_with = serializers.UUIDField(
        required=False, allow_null=True, help_text="Of a player: the partner they cannot be told apart from."
    )
    players = Ids(required=False, help_text="Of a pair.")


class Ratings(PublishedTable):
    results = RatingRow(many=True)


class Forecast(PublishedTable):
    a = serializers.FloatField(help_text="The chance that side a wins.")
    b = serializers.FloatField()


class RecordHolder(DocumentSerializer):
    type = serializers.CharField(help_text="`player`, `pair` or `match`.")
    id = serializers.UUIDField(allow_null=True)
    name = serializers.CharField(allow_blank=True)
    date = serializers.DateField(allow_null=True)


class ClubRecord(DocumentSerializer):
    kind = serializers.CharField(help_text=", ".join(f"`{kind}`" for kind in KINDS))
    value = serializers.FloatField()
    shared_by = serializers.IntegerField()
    holders = RecordHolder(many=True, help_text="The first five.")


class ClubRecords(PublishedTable):
    results = ClubRecord(many=True)


class MatchCounts(DocumentSerializer):
    played = serializers.IntegerField()
    won = serializers.IntegerField()
    drawn = serializers.IntegerField()
    lost = serializers.IntegerField()


class CareerTotals(MatchCounts):
    winning_run = serializers.IntegerField()
    longest_winning_run = serializers.IntegerField()
    cats_given = serializers.IntegerField()
    cats_taken = serializers.IntegerField()
    declared = serializers.IntegerField(help_text="By a player: only hands entered with that seat, or alone.")
    declared_won = serializers.IntegerField()
    side_declared = serializers.IntegerField(help_text="By either partner.")
    side_declared_won = serializers.IntegerField()
    defended = serializers.IntegerField()
    defended_won = serializers.IntegerField()
    knocks_made = serializers.IntegerField(help_text="By either partner.")
    knocks_lost = serializers.IntegerField()
    rams_given = serializers.IntegerField(help_text="Left standing on beaten opponents.")
    rams_taken = serializers.IntegerField(help_text="Left standing at the end of lost matches.")
    rams_written_for = serializers.IntegerField(help_text="Won in hands, before striking out.")
    rams_written_against = serializers.IntegerField()


class RatedNight(MatchCounts):
    date = serializers.DateField()
    before = serializers.FloatField()
    rating = serializers.FloatField()
    change = serializers.FloatField()
    low = serializers.FloatField()
    high = serializers.FloatField()


class Meetings(MatchCounts):
    id = serializers.UUIDField(allow_null=True, help_text="Among partners, null is playing alone.")
    name = serializers.CharField(allow_null=True)


class Partnership(Meetings):
    pair = serializers.UUIDField(allow_null=True)


class InStandings(MatchCounts):
    forfeits = serializers.IntegerField(help_text="Counted here, and not in `totals`.")
    with_stand_ins = serializers.IntegerField(help_text="Of a pair: counted here, and not in `totals`.")
    for_other_pairs = serializers.IntegerField(help_text="Of a pair: counted in `totals`, and not here.")


class Statistics(PublishedTable):
    id = serializers.UUIDField()
    name = serializers.CharField()
    rating = RatingRow(allow_null=True)
    rated_on = serializers.DateField(allow_null=True, help_text="The club's last night of play.")
    totals = CareerTotals()
    in_standings = InStandings(help_text="As the all-time standings count.")
    nights = RatedNight(many=True, help_text="The earliest first.")
    opponents = Meetings(many=True)


class PlayerStatistics(Statistics):
    partners = Partnership(many=True)


class PairMember(DocumentSerializer):
    id = serializers.UUIDField()
    name = serializers.CharField()


class PairStatistics(Statistics):
    players = PairMember(many=True)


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
