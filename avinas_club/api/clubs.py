"""A club and its settings."""

from typing import Any

from django.urls import path
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from avinas_club.api.base.schema import StoredSerializer, documented
from avinas_club.api.base.views import ApiView
from avinas_club.api.sheets import HouseRules
from common.fields import Choice, Flag, StrictSerializer, Text
from games.access import find_club
from games.documents.matches import shown_rules
from players import models
from players.abilities import Ability
from players.names import ALPHABETS
from players.operations.clubs import change_club
from scoring import rules


class ClubChanges(StrictSerializer):
    name = Text(required=False)
    public = Flag(required=False)
    time_zone = Text(required=False)
    language = Choice(ALPHABETS, required=False)
    rules = HouseRules(required=False, help_text="Those not named stay as they are.")
    require_confirmation = Flag(required=False)


class Club(StoredSerializer):
    language = serializers.CharField()
    rules = HouseRules(help_text="Stakes are not shown outside the club.")

    class Meta:
        model = models.Club
        fields = ["slug", "name", "public", "time_zone", "require_confirmation"]


class ClubView(ApiView):
    @documented("get_club", Club)
    def get(self, request: Request, club: str) -> Response:
        return Response(self._shown(find_club(self.caller, club, Ability.LOOK_UP)))

    @documented(
        "change_club", Club, body=ClubChanges, example={"public": True, "rules": {"stake_fixed": "1.00"}}
    )
    def patch(self, request: Request, club: str) -> Response:
        found = find_club(self.caller, club, Ability.ORGANISE)
        return Response(self._shown(change_club(self.caller, found, **self.body(ClubChanges))))

    def _shown(self, club: models.Club) -> dict[str, Any]:
        every_rule = rules.HouseRules.from_dict(club.rules).as_dict()
        inside = self.caller.may(Ability.READ_STAKES, club)
        return {**Club(club).data, "rules": shown_rules(every_rule, inside=inside)}


urlpatterns = [path("clubs/<slug:club>/", ClubView.as_view(), name="api-club")]
