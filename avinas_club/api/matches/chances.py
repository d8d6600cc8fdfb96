"""Who is winning."""

from uuid import UUID

from django.urls import path
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from avinas_club.api.base.schema import DocumentSerializer, documented
from avinas_club.api.base.views import ApiView
from games.access import require
from games.queries import find_match, scored_match
from leagues.queries.chances import moments_of


class Chance(DocumentSerializer):
    hand = serializers.UUIDField(allow_null=True, help_text="Null at the start.")
    a = serializers.FloatField(help_text="Side a's chance of winning. A draw counts as half.")


class Chances(DocumentSerializer):
    results = Chance(many=True)


class ChancesView(ApiView):
    @documented("get_chances", Chances)
    def get(self, request: Request, id: UUID) -> Response:
        """At the start and after each counted hand, if the sides are equally good."""
        require(self.caller, match := find_match(self.caller, id))
        moments = moments_of(scored_match(match))
        return Response({"results": [{"hand": moment.hand, "a": round(moment.a, 6)} for moment in moments]})


urlpatterns = [path("matches/<uuid:id>/chances/", ChancesView.as_view(), name="api-chances")]
