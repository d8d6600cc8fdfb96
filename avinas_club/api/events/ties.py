"""Ties between teams, and their captains."""

from typing import Annotated, Any, NotRequired, TypedDict
from uuid import UUID

from django.http import HttpRequest
from django.urls import path
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from avinas_club.api.base.schema import documented
from avinas_club.api.base.views import ApiView
from avinas_club.api.players import PLAYER_IDS
from avinas_club.api.teams import Team
from common.addresses import public_url
from common.documents import Document
from common.fields import Choice, Id, Several, StrictSerializer
from games.access import require
from games.callers import Caller
from games.documents.sheets import Counts, SideText
from leagues import captains
from leagues.models import TeamTie
from leagues.operations.event_settings import MAX_BOARDS
from leagues.operations.teams import award_tie, name_players, replace_tie_keys
from leagues.queries.teams import state_of
from players.abilities import Ability
from scoring.seats import SIDES


class Lineup(StrictSerializer):
    side = Choice(SIDES)
    boards = Several(
        child=Several(child=Id(), min_length=1, max_length=2),
        max_length=MAX_BOARDS,
        help_text="The players at each.",
    )


class TieChanges(StrictSerializer):
    awarded = Choice(SIDES, allow_null=True, help_text="The side that wins while the boards are level.")


class KeyToReplace(StrictSerializer):
    side = Choice(SIDES, required=False, help_text="Else both.")


class TextBySide(TypedDict):
    a: str
    b: str


class Tie(TypedDict):
    id: UUID
    teams: Annotated[Document, TextBySide, "Their ids. Side a is at home."]
    matches: Annotated[list[UUID], "In board order."]
    boards: Annotated[Counts, "Won so far, with those for which the other side had no pair."]
    decided: bool
    winner: SideText | None
    keys: NotRequired[Annotated[Document, TextBySide, "The captains'. For organisers only."]]
    urls: NotRequired[Annotated[Document, TextBySide]]


class TieSquads(serializers.Serializer[Any]):
    a = Team()
    b = Team()


class TieWithTeams(Tie):
    squads: Annotated[Document, TieSquads, "Whom each captain may name."]


def shown_tie(request: HttpRequest, caller: Caller, tie: TeamTie) -> Tie:
    state = state_of(tie)
    shown: Tie = {
        "id": tie.id,
        "teams": dict(zip(SIDES, state.keys, strict=True)),
        "matches": [fixture.id for fixture in state.fixtures],
        "boards": dict(zip(SIDES, state.wins, strict=True)),
        "decided": state.decided,
        "winner": state.winning_side,
    }
    if caller.may(Ability.ORGANISE, tie.club):
        shown["keys"] = {side: captains.key_of(tie, side) for side in SIDES}
        shown["urls"] = {side: public_url(request, captains.path_of(tie, side)) for side in SIDES}
    return shown


class TieBase(ApiView):
    def find(self, id: UUID, ability: Ability | None) -> TeamTie:
        tie = self.stored(TeamTie.objects.select_related("round__event__club"), id)
        if ability and not (ability == Ability.READ and captains.side_of(self.caller, tie)):
            require(self.caller, tie.club, ability)
        return tie

    def afresh(self, id: UUID, ability: Ability | None = None) -> Response:
        tie = self.find(id, ability)
        shown: TieWithTeams = {**shown_tie(self.request, self.caller, tie), "squads": TieSquads(tie).data}
        return Response(shown)


class TieView(TieBase):
    @documented("get_tie", TieWithTeams)
    def get(self, request: Request, id: UUID) -> Response:
        return self.afresh(id, Ability.READ)

    @documented("award_tie", TieWithTeams, body=TieChanges, example={"awarded": "a"})
    def patch(self, request: Request, id: UUID) -> Response:
        award_tie(self.caller, self.find(id, Ability.ORGANISE), self.body(TieChanges)["awarded"])
        return self.afresh(id)


class LineupView(TieBase):
    @documented("name_players", TieWithTeams, body=Lineup, example={"side": "a", "boards": [PLAYER_IDS]})
    def put(self, request: Request, id: UUID) -> Response:
        """A captain names their own side, from the team's players and reserves."""
        tie = self.find(id, None)
        captains.require_captain(self.caller, tie, captains.own_side(self.caller) or "a")
        name_players(self.caller, tie, **self.body(Lineup))
        return self.afresh(id)


class TieKeyView(TieBase):
    @documented("rotate_tie_keys", TieWithTeams, body=KeyToReplace, example={"side": "a"})
    def post(self, request: Request, id: UUID) -> Response:
        """The old keys are dead at once."""
        replace_tie_keys(self.caller, self.find(id, Ability.ORGANISE), **self.body(KeyToReplace))
        return self.afresh(id)


urlpatterns = [
    path("ties/<uuid:id>/", TieView.as_view(), name="api-tie"),
    path("ties/<uuid:id>/lineup/", LineupView.as_view(), name="api-lineup"),
    path("ties/<uuid:id>/rotate-key/", TieKeyView.as_view(), name="api-tie-key"),
]
