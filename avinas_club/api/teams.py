"""Teams."""

from uuid import UUID

from django.urls import path
from rest_framework.request import Request
from rest_framework.response import Response

from avinas_club.api.base.schema import Ids, StoredSerializer, documented
from avinas_club.api.base.views import ApiView
from avinas_club.api.players import PLAYER_IDS, Player
from common.fields import Id, Several, StrictSerializer, Text
from games.access import find, find_club
from leagues import models
from leagues.operations.event_settings import MAX_PLACE
from leagues.operations.teams import MAX_MEMBERS, add_team, change_team, remove_team
from leagues.queries.teams import teams_of, with_members
from players.abilities import Ability


class TeamChanges(StrictSerializer):
    name = Text(required=False)
    pairs = Several(
        child=Id(), min_length=1, max_length=MAX_MEMBERS, required=False, help_text="In board order."
    )
    reserves = Several(child=Id(), max_length=MAX_MEMBERS, required=False, help_text="Players.")
    venue = Text(MAX_PLACE, required=False, allow_blank=True)


class NewTeam(TeamChanges):
    id = Id(required=False)
    name = Text()
    pairs = Several(child=Id(), min_length=1, max_length=MAX_MEMBERS, help_text="In board order.")


class Team(StoredSerializer):
    pairs = Ids(read_only=True)
    reserves = Ids(read_only=True)
    players = Player(many=True, help_text="Those of its pairs, then its reserves.")

    class Meta:
        model = models.Team
        fields = ["id", "name", "venue", "pairs", "reserves", "players"]


class TeamsView(ApiView):
    @documented("list_teams", Team, paged=True)
    def get(self, request: Request, club: str) -> Response:
        return self.page(teams_of(find_club(self.caller, club)), Team)

    @documented(
        "add_team", Team, body=NewTeam, example={"name": "Smalininkai", "pairs": PLAYER_IDS}, creates=True
    )
    def post(self, request: Request, club: str) -> Response:
        found = find_club(self.caller, club, Ability.ORGANISE)
        team, created = add_team(self.caller, found, **self.body(NewTeam))
        return self.reply(Team, team, created)


class TeamView(ApiView):
    def find(self, id: UUID, ability: Ability = Ability.ORGANISE) -> models.Team:
        return find(self.caller, with_members(models.Team.objects.select_related("club")), id, ability)

    @documented("get_team", Team)
    def get(self, request: Request, id: UUID) -> Response:
        return self.reply(Team, self.find(id, Ability.READ))

    @documented("change_team", Team, body=TeamChanges, example={"venue": "The old school"})
    def patch(self, request: Request, id: UUID) -> Response:
        """Ties already drawn keep their players."""
        return self.reply(Team, change_team(self.caller, self.find(id), **self.body(TeamChanges)))

    @documented("remove_team", None)
    def delete(self, request: Request, id: UUID) -> Response:
        """409 `in_use` once it has been entered."""
        remove_team(self.caller, self.find(id))
        return Response(status=204)


urlpatterns = [
    path("clubs/<slug:club>/teams/", TeamsView.as_view(), name="api-teams"),
    path("teams/<uuid:id>/", TeamView.as_view(), name="api-team"),
]
