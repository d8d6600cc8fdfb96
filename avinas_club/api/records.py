"""Exporting a club, and merging, erasing and exporting one person."""

from typing import Any
from uuid import UUID

from django.http import FileResponse
from django.urls import path
from drf_spectacular.types import OpenApiTypes
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from avinas_club.api.base.documents import serializer_of
from avinas_club.api.base.schema import documented
from avinas_club.api.base.views import ApiView
from avinas_club.api.players import PLAYER_IDS, Player
from common.fields import Choice, Id, Several, StrictSerializer
from games.access import find, find_club
from players import models
from players.abilities import Ability
from records.exports import club_download, own_data_download
from records.people.erasing import MentionDocument, erase_player
from records.people.merging import Merge, merge_players, plan_merge


class ExportQuery(StrictSerializer):
    compressed = Choice(["true", "false"], required=False, help_text="With gzip. An import takes either.")


class MergeInto(StrictSerializer):
    into = Id(help_text="The record that stays.")


class MergePreview(serializers.Serializer[Any]):
    player = Player()
    into = Player()
    matches = serializers.IntegerField()
    pairs = serializers.SerializerMethodField()
    entries = serializers.IntegerField()
    shared_rounds = serializers.SerializerMethodField(
        help_text="In which both sat, so they may be two people."
    )

    def get_pairs(self, merge: Merge) -> int:
        return len(merge.pairs)

    def get_shared_rounds(self, merge: Merge) -> list[str]:
        return [str(round.id) for round in merge.shared_rounds]


class Erasing(StrictSerializer):
    mentions = Several(
        child=Id(), max_length=10_000, required=False, help_text="Those that do name the person."
    )


class ErasedPlayer(Player):
    mentions = serializer_of(MentionDocument)(
        many=True, help_text="Texts that may name the person, and were left as they are."
    )


class ExportView(ApiView):
    @documented(
        "export_club",
        OpenApiTypes.OBJECT,
        query=ExportQuery,
        more={(200, "application/gzip"): OpenApiTypes.BINARY},
    )
    def get(self, request: Request, club: str) -> FileResponse:
        """One versioned file without accounts, tokens or keys. An empty club's `imports/` accepts it."""
        return club_download(
            find_club(self.caller, club, Ability.ORGANISE),
            compressed=self.query(ExportQuery).get("compressed") == "true",
        )


class PersonView(ApiView):
    def record(self, id: UUID) -> models.Player:
        """As named, merged or not, so that a repeated merge can be told from a wrong one."""
        return find(self.caller, models.Player.objects.select_related("club"), id, Ability.ORGANISE)


class MergeView(PersonView):
    @documented("preview_merge", MergePreview, query=MergeInto)
    def get(self, request: Request, id: UUID) -> Response:
        """What would move."""
        player, into = self.record(id), self.query(MergeInto)["into"]
        return self.reply(MergePreview, plan_merge(player.merged_into or player, into))

    @documented("merge_player", Player, body=MergeInto, example={"into": PLAYER_IDS[0]})
    def post(self, request: Request, id: UUID) -> Response:
        """Moves the player's matches, pairs and entries. The old ids still resolve."""
        return self.reply(Player, merge_players(self.caller, self.record(id), self.body(MergeInto)["into"]))


class EraseView(PersonView):
    @documented("erase_player", ErasedPlayer, body=Erasing, example={"mentions": []})
    def post(self, request: Request, id: UUID) -> Response:
        """The name goes for good, from every text that surely names the person. The results stay."""
        player, mentions = erase_player(self.caller, self.record(id), **self.body(Erasing))
        return Response({**Player(player).data, "mentions": mentions})


class OwnDataView(PersonView):
    @documented("export_player", OpenApiTypes.OBJECT)
    def get(self, request: Request, id: UUID) -> FileResponse:
        """All that the club keeps about this person."""
        player = self.record(id)
        return own_data_download(player.merged_into or player)


urlpatterns = [
    path("clubs/<slug:club>/export/", ExportView.as_view(), name="api-export"),
    path("players/<uuid:id>/merge/", MergeView.as_view(), name="api-merge"),
    path("players/<uuid:id>/erase/", EraseView.as_view(), name="api-erase"),
    path("players/<uuid:id>/export/", OwnDataView.as_view(), name="api-own-data"),
]
