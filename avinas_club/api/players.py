"""Players and pairs."""

from uuid import UUID

from django.urls import path
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from avinas_club.api.base.paging import PageQuery
from avinas_club.api.base.schema import Ids, StoredSerializer, documented
from avinas_club.api.base.views import ApiView
from common.fields import Flag, Id, Several, StrictSerializer, Text
from games.access import find, find_club, require_open
from players import models
from players.abilities import Ability
from players.lookalikes import named_like
from players.operations.people import (
    add_pair,
    add_player,
    change_player,
    remove_pair,
    remove_player,
    rename_pair,
)
from players.queries import find_pair, find_player, pairs_of, roster

PLAYER_IDS = ["0b9c1f0e-6c1d-4a59-9d57-6e2d0f6b7a01", "5f3e8a52-2b74-4c0a-8f11-9a4c7d1e3b02"]


class PlayerQuery(PageQuery):
    search = Text(required=False, allow_blank=True, help_text="Ignores case and accents.")
    like = Text(
        required=False, help_text="Only those whose name may be this one, spelt otherwise or with a slip."
    )


class PlayerChanges(StrictSerializer):
    name = Text(required=False)
    guest = Flag(required=False)


class NewPlayer(PlayerChanges):
    id = Id(required=False)
    name = Text()


class Player(StoredSerializer):
    class Meta:
        model = models.Player
        fields = ["id", "name", "guest", "erased"]
        notes = {"guest": "Added at a table, or for one night."}


class PairChanges(StrictSerializer):
    name = Text(required=False, allow_blank=True)


class NewPair(PairChanges):
    id = Id(required=False)
    players = Several(child=Id(), min_length=2, max_length=2)


class Pair(StoredSerializer):
    players = Ids(read_only=True)
    names = serializers.SerializerMethodField()

    class Meta:
        model = models.Pair
        fields = ["id", "name", "label"]
        notes = {
            "name": "Empty unless the pair was given one.",
            "label": "Its name, or else its players' names.",
        }

    def get_names(self, pair: models.Pair) -> list[str]:
        return [player.name for player in pair.players]


class PlayersView(ApiView):
    @documented("list_players", Player, query=PlayerQuery, paged=True)
    def get(self, request: Request, club: str) -> Response:
        """In the alphabet of the club's language."""
        found = find_club(self.caller, club, Ability.LOOK_UP)
        asked = self.query(PlayerQuery)
        players = roster(found, asked.get("search", ""))
        if "like" in asked:
            players = players.filter(
                pk__in=named_like(asked["like"], dict(players.values_list("id", "name")))
            )
        return self.page(players, Player)

    @documented("add_player", Player, body=NewPlayer, example={"name": "Ona"}, creates=True)
    def post(self, request: Request, club: str) -> Response:
        """Two players may share a name. Whoever a table adds is a guest."""
        found = find_club(self.caller, club, Ability.HOST)
        values = self.body(NewPlayer)
        if self.caller.table:
            # A retry writes nothing, so a closed table still hears that its guest was added.
            if "id" not in values or not found.players.filter(pk=values["id"]).exists():
                require_open(self.caller.table)
            values["guest"] = True
        player, created = add_player(self.caller, found, **values)
        return self.reply(Player, player, created)


class PlayerView(ApiView):
    @documented("get_player", Player)
    def get(self, request: Request, id: UUID) -> Response:
        return self.reply(Player, self.permitted(find_player(id), Ability.LOOK_UP))

    @documented("change_player", Player, body=PlayerChanges, example={"name": "Ona"})
    def patch(self, request: Request, id: UUID) -> Response:
        player = self.permitted(find_player(id), Ability.ORGANISE)
        return self.reply(Player, change_player(self.caller, player, **self.body(PlayerChanges)))

    @documented("remove_player", None)
    def delete(self, request: Request, id: UUID) -> Response:
        """Only one to whom nothing refers; else 409 `in_use`."""
        remove_player(self.caller, find(self.caller, models.Player.objects.all(), id, Ability.ORGANISE))
        return Response(status=204)


class PairsView(ApiView):
    @documented("list_pairs", Pair, paged=True)
    def get(self, request: Request, club: str) -> Response:
        return self.page(pairs_of(find_club(self.caller, club, Ability.LOOK_UP)), Pair)

    @documented("add_pair", Pair, body=NewPair, example={"players": PLAYER_IDS}, creates=True)
    def post(self, request: Request, club: str) -> Response:
        """One pair per two players, in either order: asking again is 200."""
        found = find_club(self.caller, club, Ability.KEEP_BOOKS)
        pair, created = add_pair(self.caller, found, **self.body(NewPair))
        return self.reply(Pair, pair, created)


class PairView(ApiView):
    @documented("get_pair", Pair)
    def get(self, request: Request, id: UUID) -> Response:
        return self.reply(Pair, self.permitted(find_pair(id), Ability.LOOK_UP))

    @documented("change_pair", Pair, body=PairChanges, example={"name": "Špicas"})
    def patch(self, request: Request, id: UUID) -> Response:
        pair = self.permitted(find_pair(id), Ability.ORGANISE)
        return self.reply(Pair, rename_pair(self.caller, pair, self.body(PairChanges).get("name", pair.name)))

    @documented("remove_pair", None)
    def delete(self, request: Request, id: UUID) -> Response:
        """Only one to which nothing refers; else 409 `in_use`."""
        remove_pair(self.caller, find(self.caller, models.Pair.objects.all(), id, Ability.ORGANISE))
        return Response(status=204)


urlpatterns = [
    path("clubs/<slug:club>/players/", PlayersView.as_view(), name="api-players"),
    path("players/<uuid:id>/", PlayerView.as_view(), name="api-player"),
    path("clubs/<slug:club>/pairs/", PairsView.as_view(), name="api-pairs"),
    path("pairs/<uuid:id>/", PairView.as_view(), name="api-pair"),
]
