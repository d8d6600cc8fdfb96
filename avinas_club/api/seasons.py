"""Seasons, and adjustments to the points of a season or an event."""

from typing import Any
from uuid import UUID

from django.urls import path
from django.utils.translation import gettext
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from avinas_club.api.base.paging import PageQuery
from avinas_club.api.base.schema import StoredSerializer, documented
from avinas_club.api.base.views import ApiView, SeasonId
from avinas_club.api.competitions import Closing, Competition, CompetitionSettings, CompetitionView, Copying
from avinas_club.api.players import PLAYER_IDS
from common.fields import Day, Id, StrictSerializer, Text, Whole
from common.refusals import Invalid
from games import models as games
from games.access import find_club
from leagues import models
from leagues.operations.adjustments import MAX_ADJUSTMENT, MAX_REASON, adjust, remove_adjustment
from leagues.operations.competitions import MAX_ROUNDS
from leagues.operations.entrants import MAX_ENTRANTS
from leagues.operations.seasons import add_season, change_season, remove_season
from leagues.queries.events import adjustments_of, seasons_of
from players.abilities import Ability

SEASON_ID = "7d2f4c1a-90b3-4e6f-a1c8-3b5d7e9f0a03"
SEASON = {"name": "Winter", "starts_on": "2026-10-01", "ends_on": "2027-03-31", "points": {"win": 3}}
ADJUSTMENT = {"season": SEASON_ID, "player": PLAYER_IDS[0], "points": -1, "reason": "Came an hour late"}


class SeasonSettings(CompetitionSettings):
    ends_on = Day(required=False)
    best_nights = Whole(
        1, MAX_ROUNDS, required=False, allow_null=True, help_text="Only so many nights count."
    )


class SeasonChanges(SeasonSettings, Closing):
    pass


class NewSeason(SeasonSettings, Copying):
    """It needs a `name` unless it is a copy."""

    promote = Whole(
        0,
        MAX_ENTRANTS,
        required=False,
        help_text="Make the divisions of `copy_of` again, with so many going up and down.",
    )
    starts_on = Day()
    ends_on = Day()


class Season(Competition):
    class Meta:
        model = games.Season
        fields = [*Competition.Meta.fields, "ends_on", "best_nights"]


class AdjustmentQuery(PageQuery):
    season = SeasonId(required=False, help_text="Its own, and those of its events.")
    event = Id(required=False)


class NewAdjustment(StrictSerializer):
    """In a season or an event, for a pair or a player."""

    id = Id(required=False)
    season = Id(required=False)
    event = Id(required=False)
    pair = Id(required=False)
    player = Id(required=False)
    points = Whole(-MAX_ADJUSTMENT, MAX_ADJUSTMENT)
    reason = Text(MAX_REASON)


class Adjustment(StoredSerializer):
    reason = serializers.CharField(required=False, help_text="Not shown outside the club.")
    actor = serializers.CharField(required=False, help_text="Not shown outside the club.")

    class Meta:
        model = models.Adjustment
        fields = ["id", "season", "event", "pair", "player", "name", "points", "created_at"]


class SeasonsView(CompetitionView):
    @documented("list_seasons", Season, paged=True)
    def get(self, request: Request, club: str) -> Response:
        """The latest first."""
        return self.page(seasons_of(find_club(self.caller, club)), Season)

    @documented("add_season", Season, body=NewSeason, example=SEASON, creates=True)
    def post(self, request: Request, club: str) -> Response:
        found = find_club(self.caller, club, Ability.ORGANISE)
        given = self.body(NewSeason)
        season, created = add_season(self.caller, found, given.pop("name", None), **given)
        return self.reply(Season, season, created)


class SeasonView(CompetitionView):
    @documented("get_season", Season)
    def get(self, request: Request, id: UUID) -> Response:
        return self.reply(Season, self.season(id))

    @documented("change_season", Season, body=SeasonChanges, example={"closed": True})
    def patch(self, request: Request, id: UUID) -> Response:
        """It cannot be closed while a match is in play or awaits confirmation: 409 `matches_open`."""
        season = change_season(self.caller, self.season(id, Ability.ORGANISE), **self.body(SeasonChanges))
        return self.reply(Season, season)

    @documented("remove_season", None)
    def delete(self, request: Request, id: UUID) -> Response:
        """Only one without matches or events."""
        remove_season(self.caller, self.season(id, Ability.ORGANISE))
        return Response(status=204)


class AdjustmentsView(ApiView):
    @documented("list_adjustments", Adjustment, query=AdjustmentQuery, paged=True)
    def get(self, request: Request, club: str) -> Response:
        found = find_club(self.caller, club)
        query = self.filters(AdjustmentQuery, found)
        hidden = () if self.caller.may(Ability.READ_BOOKS, found) else ("reason", "actor")

        def show(rows: list[models.Adjustment]) -> list[dict[str, Any]]:
            shown = Adjustment(rows, many=True).data
            return [{name: value for name, value in row.items() if name not in hidden} for row in shown]

        return self.page(adjustments_of(found, query.get("season"), query.get("event")), show)

    @documented("add_adjustment", Adjustment, body=NewAdjustment, example=ADJUSTMENT, creates=True)
    def post(self, request: Request, club: str) -> Response:
        """An event's adjustment counts in its season too, and a pair's for both its players."""
        found, values = find_club(self.caller, club, Ability.ORGANISE), self.body(NewAdjustment)
        if ("season" in values) == ("event" in values):
            raise Invalid("invalid", gettext("Name either a season or an event."), "season")
        kind = "season" if "season" in values else "event"
        competition = getattr(found, f"{kind}s").filter(pk=values.pop(kind)).first()
        if competition is None:
            raise Invalid("does_not_exist", gettext("This club has no such season or event."), kind)
        adjustment, created = adjust(self.caller, competition, **values)
        return self.reply(Adjustment, adjustment, created)


class AdjustmentView(ApiView):
    @documented("remove_adjustment", None)
    def delete(self, request: Request, id: UUID) -> Response:
        remove_adjustment(self.caller, self.stored(models.Adjustment.objects.all(), id))
        return Response(status=204)


urlpatterns = [
    path("clubs/<slug:club>/seasons/", SeasonsView.as_view(), name="api-seasons"),
    path("seasons/<uuid:id>/", SeasonView.as_view(), name="api-season"),
    path("clubs/<slug:club>/adjustments/", AdjustmentsView.as_view(), name="api-adjustments"),
    path("adjustments/<uuid:id>/", AdjustmentView.as_view(), name="api-adjustment"),
]
