"""Making one record of two that stand for the same person."""

from collections.abc import Iterator
from typing import NamedTuple
from uuid import UUID

from django.db.models import Q, QuerySet
from django.utils.translation import gettext

from common.references import unreferenced
from common.refusals import Conflict, Invalid
from games.models import Round
from games.operations.batches import hold_matches
from games.queries import sat_by
from leagues.formats.base import progress_of
from leagues.models import Entrant, StandIn, TeamMember
from players.changes import Author, Subject, Type, holding_club, record
from players.models import Pair, Player
from players.operations.clubs import hold_names
from players.operations.people import existing_player
from players.queries import players_named
from records.references import merge_records, of_player, strays


class Merge(NamedTuple):
    """What would move. `pairs` gives each pair of `player` the pair of `into` that it joins, if any."""

    player: Player
    into: Player
    matches: int
    pairs: dict[Pair, Pair | None]
    entries: int
    # In which both sat, at different tables: a sign that they are two people.
    shared_rounds: list[Round]


def plan_merge(player: Player, into_id: UUID) -> Merge:
    """Raises the refusal that the merge itself would."""
    club = player.club
    into = players_named(club, {"into": into_id})["into"]
    if into == player:
        raise Invalid("invalid", gettext("Choose another player to merge into."), "into")
    if player.erased or into.erased:
        raise Conflict("erased", gettext("This player has been erased, and stays without a name."))
    matches = club.matches.filter(sat_by(player.id))
    if matches.filter(sat_by(into.id)).exists():
        message = gettext("These two sat in the same match, so they cannot be one person.")
        raise Conflict("sat_together", message)
    theirs = {_partner(pair, into): pair for pair in _pairs_of(into)}
    pairs = {pair: theirs.get(_partner(pair, player)) for pair in _pairs_of(player)}
    together = theirs.get(player.id)
    if together and not unreferenced(club.pairs.filter(pk=together.pk), "merged_into").exists():
        message = gettext("These two are entered as a pair, so they cannot be one person.")
        raise Conflict("sat_together", message)
    entries = Entrant.objects.filter(of_player(Entrant, player))
    _require_one_place(player, into, pairs)
    theirs_too = club.matches.filter(sat_by(into.id), round__in=matches.values("round")).values("round")
    rounds = Round.objects.filter(pk__in=theirs_too).select_related("event").order_by("created_at", "number")
    return Merge(player, into, matches.count(), pairs, entries.count(), list(rounds))


def _require_one_place(player: Player, into: Player, pairs: dict[Pair, Pair | None]) -> None:
    """In two different pairs of one team or one event, the player could be drawn at two tables."""
    if shared := _boards(player).filter(team__in=_boards(into).values("team")).first():
        message = gettext("These two play in different pairs of the team “%(team)s”. Change the team first.")
        raise Conflict("entered_twice", message % {"team": shared.team.name})
    theirs = _in_pairs(into)
    for entry in _in_pairs(player).filter(event__in=theirs.values("event")).select_related("event", "pair"):
        rivals = theirs.filter(event=entry.event)
        if same := entry.pair and pairs.get(entry.pair):
            rivals = rivals.exclude(pair=same)
        if rivals.exists() and not progress_of(entry.event).over:
            message = gettext(
                "These two play in different pairs in “%(event)s”. Withdraw one pair, or end the event."
            )
            raise Conflict("entered_twice", message % {"event": entry.event.name})


def _boards(player: Player) -> QuerySet[TeamMember]:
    return TeamMember.objects.filter(of_player(TeamMember, player), player=None)


def _in_pairs(player: Player) -> QuerySet[Entrant]:
    ways = of_player(Entrant, player) | Q(team__in=_boards(player).values("team"))
    return Entrant.objects.filter(ways, active=True, player=None)


def merge_players(author: Author, player: Player, into_id: UUID) -> Player:
    """Returns the record that stays. Asking again changes nothing."""
    with holding_club(player.club_id) as club:
        player = existing_player(club, player)
        if player.merged_into and players_named(club, {"into": into_id})["into"] == player.merged_into:
            return player.merged_into
        return _merge(author, player.merged_into or player, into_id)


def _merge(author: Author, player: Player, into_id: UUID) -> Player:
    plan = plan_merge(player, into_id)
    club, into = player.club, plan.into
    hold_names(club)
    # Before any other row: scoring holds its match and then writes the whole of it.
    hold_matches(club.matches.filter(sat_by(player.id)))
    merge_records(player, into, club.pairs.all())
    club.players.filter(pk=player.pk).update(merged_into=into)
    chosen = [joins.pk for pair, joins in plan.pairs.items() if joins and not pair.drawn]
    club.pairs.filter(pk__in=chosen).update(drawn=False)
    # Nobody stands in for themselves, or is a reserve of the team that they play for.
    StandIn.objects.filter(leaves=into, enters=into).delete()
    TeamMember.objects.filter(player=into, team__in=_boards(into).values("team")).delete()
    if into.guest and not player.guest:
        into.guest = False
        into.save(update_fields=["guest"])
    record(author, Type.RECORDS_CHANGED, Subject(club.id))
    return into


def _pairs_of(player: Player) -> QuerySet[Pair]:
    pairs = player.club.pairs.filter(Q(first=player) | Q(second=player), merged_into=None)
    return pairs.select_related("first", "second").order_by("created_at", "id")


def _partner(pair: Pair, player: Player) -> UUID:
    return pair.second_id if pair.first_id == player.id else pair.first_id


def verify_merges() -> Iterator[str]:
    for stray in strays(Player.objects.all(), Pair.objects.all()):
        yield f"{stray._meta.model_name} {stray.pk}: it was merged into {stray.merged_into_id}, but is still in use"
