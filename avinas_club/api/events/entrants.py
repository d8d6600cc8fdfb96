"""Who takes part in an event."""

from typing import Any
from uuid import UUID

from django.urls import path
from django.utils.translation import gettext
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from avinas_club.api.base.schema import StoredSerializer, documented
from avinas_club.api.base.views import ApiView
from avinas_club.api.competitions import CompetitionView
from avinas_club.api.players import PLAYER_IDS
from common.fields import Choice, Flag, Id, Several, StrictSerializer, Text, Whole
from common.refusals import Invalid
from games.access import find
from leagues import models
from leagues.operations.entrants import (
    MAX_ENTRANTS,
    change_entrant,
    enter,
    enter_leaders,
    remove_entrant,
    set_attendance,
)
from leagues.operations.leaving import withdraw
from leagues.queries.events import NAMED, entrants_of
from players.abilities import Ability


class Seeding(StrictSerializer):
    seed = Whole(1, MAX_ENTRANTS, required=False, allow_null=True, help_text="Given by hand.")
    group = Text(
        2, required=False, allow_null=True, help_text="Before they are drawn; else the draw gives one."
    )
    decider = Whole(
        0,
        30_000,
        required=False,
        allow_null=True,
        help_text="Of those level across a cut, the lower goes on.",
    )


class NewEntrant(Seeding):
    """A pair, a team, or in a mixer a player."""

    id = Id(required=False)
    pair = Id(required=False)
    player = Id(required=False)
    team = Id(required=False)


class EntrantChanges(Seeding):
    active = Flag(required=False, help_text="False leaves them out of later draws.")


class Attendance(StrictSerializer):
    """One of the two."""

    present = Several(
        child=Id(), max_length=MAX_ENTRANTS, required=False, help_text="Pairs, or in a mixer players."
    )
    leaders = Whole(2, MAX_ENTRANTS, required=False, help_text="So many from the top of the seeding table.")


class Entrant(StoredSerializer):
    group = serializers.SerializerMethodField()

    class Meta:
        model = models.Entrant
        fields = ["id", "event", "pair", "player", "team", "name", "active", "seed", "group", "decider"]

    def get_group(self, entrant: models.Entrant) -> str | None:
        return entrant.group or None


class Entrants(serializers.Serializer[Any]):
    results = Entrant(many=True)
    tied = serializers.ListField(
        child=serializers.UUIDField(), help_text="With `leaders`: all who are level across the cut."
    )


class Leaving(StrictSerializer):
    fixtures = Choice(
        ["forfeit", "void", "keep"], help_text="What becomes of their matches that have not begun."
    )


class EntrantsView(CompetitionView):
    @documented("list_entrants", Entrant, paged=True)
    def get(self, request: Request, id: UUID) -> Response:
        return self.page(entrants_of(self.event(id)), Entrant)

    @documented("add_entrant", Entrant, body=NewEntrant, example={"player": PLAYER_IDS[0]}, creates=True)
    def post(self, request: Request, id: UUID) -> Response:
        """A late arrival is in the next draw. Entering again is 200, and changes nothing."""
        entrant, created = enter(self.caller, self.event(id, Ability.ORGANISE), **self.body(NewEntrant))
        return self.reply(Entrant, entrant, created)


class AttendanceView(CompetitionView):
    @documented("set_attendance", Entrants, body=Attendance, example={"present": PLAYER_IDS})
    def put(self, request: Request, id: UUID) -> Response:
        """Exactly these become the active entrants. Of the others, only those already drawn are kept."""
        event, values = self.event(id, Ability.ORGANISE), self.body(Attendance)
        if len(values) != 1:
            raise Invalid("invalid", gettext("Give either “present” or “leaders”."), "present")
        if "present" in values:
            entrants, tied = set_attendance(self.caller, event, values["present"]), list[models.Entrant]()
        else:
            entrants, tied = enter_leaders(self.caller, event, values["leaders"])
        return self.reply(Entrants, {"results": entrants, "tied": [entrant.key for entrant in tied]})


class EntrantBase(ApiView):
    def find(self, id: UUID, ability: Ability = Ability.READ) -> models.Entrant:
        return find(
            self.caller, models.Entrant.objects.select_related("event__club", "team", *NAMED), id, ability
        )


class LeavingView(EntrantBase):
    @documented("withdraw_entrant", Entrant, body=Leaving, example={"fixtures": "forfeit"})
    def post(self, request: Request, id: UUID) -> Response:
        """Marks them as having left, and deals with their fixtures in the same step."""
        entrant = withdraw(self.caller, self.find(id, Ability.ORGANISE), **self.body(Leaving))
        return self.reply(Entrant, entrant)


class EntrantView(EntrantBase):
    @documented("get_entrant", Entrant)
    def get(self, request: Request, id: UUID) -> Response:
        return self.reply(Entrant, self.find(id))

    @documented("change_entrant", Entrant, body=EntrantChanges, example={"active": False})
    def patch(self, request: Request, id: UUID) -> Response:
        entrant = change_entrant(self.caller, self.find(id, Ability.ORGANISE), **self.body(EntrantChanges))
        return self.reply(Entrant, entrant)

    @documented("remove_entrant", None)
    def delete(self, request: Request, id: UUID) -> Response:
        """Only one who has never been drawn."""
        remove_entrant(self.caller, self.find(id, Ability.ORGANISE))
        return Response(status=204)


urlpatterns = [
    path("events/<uuid:id>/entrants/", EntrantsView.as_view(), name="api-entrants"),
    path("events/<uuid:id>/attendance/", AttendanceView.as_view(), name="api-attendance"),
    path("entrants/<uuid:id>/", EntrantView.as_view(), name="api-entrant"),
    path("entrants/<uuid:id>/withdraw/", LeavingView.as_view(), name="api-leaving"),
]
