"""Plans for a tournament."""

from django.urls import path
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from avinas_club.api.base.schema import DocumentSerializer, documented
from avinas_club.api.base.views import ApiView
from common.fields import QueryWhole, StrictSerializer
from games.access import find_club
from leagues.operations.entrants import MAX_ENTRANTS
from leagues.plans import MOST_HOURS, USUAL_MINUTES, own_pace, plans_for
from players.abilities import Ability


class PlanQuery(StrictSerializer):
    pairs = QueryWhole(2, MAX_ENTRANTS)
    tables = QueryWhole(1, MAX_ENTRANTS)
    minutes = QueryWhole(1, MOST_HOURS * 60)


class Plan(DocumentSerializer):
    event = serializers.DictField(help_text="Settings to make the event with.")
    rounds = serializers.IntegerField()
    minutes = serializers.IntegerField()
    least_matches = serializers.IntegerField(help_text="How many every pair gets.")


class Plans(DocumentSerializer):
    results = Plan(many=True)
    own_times = serializers.BooleanField(help_text="Whether the lengths come from this club's matches.")


class PlansView(ApiView):
    @documented("list_plans", Plans, query=PlanQuery)
    def get(self, request: Request, club: str) -> Response:
        """Up to three that fit."""
        pace = own_pace(find_club(self.caller, club, Ability.ORGANISE))
        plans = plans_for(**self.query(PlanQuery), pace=pace or USUAL_MINUTES)
        return self.reply(Plans, {"results": plans, "own_times": bool(pace)})


urlpatterns = [path("clubs/<slug:club>/plans/", PlansView.as_view(), name="api-plans")]
