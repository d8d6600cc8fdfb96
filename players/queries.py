"""Reading players and pairs."""

from collections.abc import Mapping
from uuid import UUID

from django.db.models import Q, QuerySet
from django.utils.translation import gettext

from common.refusals import Invalid
from players.models import Club, Pair, Player
from players.names import joined, search_key, sort_key


def roster(club: Club, search: str = "") -> QuerySet[Player]:
    """In the club's alphabet. Every word of `search` must be in the name, whatever its case and accents."""
    players = club.players.filter(merged_into=None).order_by("sort_key", "id")
    for word in search_key(search).split():
        players = players.filter(search_key__contains=word)
    return players


def pairs_of(club: Club) -> QuerySet[Pair]:
    return club.pairs.filter(merged_into=None).select_related("first", "second").order_by("created_at", "id")


def find_player(id: UUID) -> Player | None:
    """The id of a merged record gives the player that it became."""
    player = Player.objects.select_related("club").filter(pk=id).first()
    return find_player(player.merged_into_id) if player and player.merged_into_id else player


def find_pair(id: UUID) -> Pair | None:
    pair = Pair.objects.select_related("club", "first", "second").filter(pk=id).first()
    return find_pair(pair.merged_into_id) if pair and pair.merged_into_id else pair


def players_named(club: Club, places: Mapping[str, UUID]) -> dict[str, Player]:
    """The different players of this club that a request names, by the field that names each.

    To store them, hold the club: a merge could otherwise finish before the commit.
    """
    known = club.players.in_bulk(places.values())
    found: dict[str, Player] = {}
    for attr, id in places.items():
        player = known.get(id)
        if player and player.merged_into_id:
            player = find_player(player.merged_into_id)
        if player is None:
            raise Invalid("does_not_exist", gettext("This club has no such player."), attr)
        if player in found.values():
            raise Invalid("player_twice", gettext("A player can take only one place."), attr)
        found[attr] = player
    return found


def player_names(club: Club) -> dict[str, str]:
    """Every player's name by id, in the club's alphabet."""
    players = roster(club).order_by("sort_key", "name", "created_at")
    return {str(id): name for id, name in players.values_list("id", "name")}


def pair_names(club: Club, players: Mapping[str, str], *only: Q) -> dict[str, str]:
    """Every pair's label by id, in the club's alphabet. `players` is what `player_names` gave."""
    place = {id: index for index, id in enumerate(players)}
    labels = {}
    for id, name, *members in pairs_of(club).filter(*only).values_list("id", "name", "first_id", "second_id"):
        # A pair newer than the list of players belongs to a later revision.
        if all(str(member) in place for member in members):
            in_order = sorted(map(str, members), key=place.__getitem__)
            labels[str(id)] = name or joined(*(players[member] for member in in_order))
    return dict(sorted(labels.items(), key=lambda item: sort_key(item[1], club.language)))
