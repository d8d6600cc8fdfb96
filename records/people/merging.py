"""Making one record of two that stand for the same person."""

from typing import Any, NamedTuple
from uuid import UUID

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils.translation import gettext

from common.refusals import Conflict, Invalid
from games.models import Match
from games.queries import sat_by
from leagues.models import Entrant
from leagues.queries.progress import Progress
from players.changes import SYSTEM, Subject, Type, record
from players.models import Club, Pair, Player
from players.operations.clubs import hold_names
from players.queries import players_named
from records.references import of_player, references_to


class Merge(NamedTuple):
    """What would move. `pairs` gives each pair of `player` the pair of `into` that it joins, if any."""

    player: Player
    into: Player
    matches: int
    pairs: dict[Pair, Pair | None]
    entries: int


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
    if (together := theirs.get(player.id)) and _is_used(together):
        raise Conflict(
            "sat_together", gettext("These two are entered as a pair, so they cannot be one person.")
        )
    entries = Entrant.objects.filter(of_player(player))
    _require_one_place(entries, into, pairs)
    return Merge(player, into, matches.count(), pairs, entries.count())


def _require_one_place(entries: QuerySet[Entrant], into: Player, pairs: dict[Pair, Pair | None]) -> None:
    """In two different pairs of one event, the player could be drawn against themselves."""
    theirs = Entrant.objects.filter(of_player(into), active=True, pair__isnull=False)
    for entry in entries.filter(active=True, event__in=theirs.values("event")).select_related(
        "event", "pair"
    ):
        same = pairs.get(entry.pair) if entry.pair else None
        if theirs.filter(event=entry.event).exclude(pair=same).exists() and not Progress(entry.event).over:
            message = gettext(
                "These two play in different pairs in “%(event)s”. Withdraw one pair, or end the event."
            )
            raise Conflict("entered_twice", message % {"event": entry.event.name})


@transaction.atomic
def merge_players(player: Player, into_id: UUID) -> Player:
    """Returns the record that stays. Asking again changes nothing."""
    club = player.club
    hold_names(club)
    player = club.players.get(pk=player.pk)
    if player.merged_into:
        into = players_named(club, {"into": into_id})["into"]
        return into if into == player.merged_into else merge_players(player.merged_into, into_id)
    _lock(club.events.filter(pk__in=Entrant.objects.filter(of_player(player)).values("event")))
    _lock(club.matches.filter(sat_by(player.id)))
    _lock(club.players.filter(pk__in=(player.id, into_id)))
    merge = plan_merge(player, into_id)
    into = merge.into
    for pair, joins in merge.pairs.items():
        _merge_pair(club, pair, joins, player, into)
    _repoint(club, player, into)
    club.players.filter(pk=player.pk).update(merged_into=into)
    if into.guest and not player.guest:
        into.guest = False
        into.save(update_fields=["guest"])
    record(SYSTEM, Type.RECORDS_CHANGED, Subject(club.id))
    return into


def _lock(rows: QuerySet[Any]) -> None:
    list(rows.select_for_update(no_key=True).order_by("id").values_list("id"))


def _pairs_of(player: Player) -> QuerySet[Pair]:
    pairs = player.club.pairs.filter(Q(first=player) | Q(second=player), merged_into=None)
    return pairs.select_related("first", "second").order_by("created_at", "id")


def _partner(pair: Pair, player: Player) -> UUID:
    return pair.second_id if pair.first_id == player.id else pair.first_id


def _is_used(pair: Pair) -> bool:
    uses = ((model, field) for model, field in references_to(Pair) if model is not Pair)
    return any(model._default_manager.filter(**{field: pair}).exists() for model, field in uses)


def _merge_pair(club: Club, pair: Pair, joins: Pair | None, player: Player, into: Player) -> None:
    partner = _partner(pair, player)
    if partner == into.id:
        pair.delete()
    elif joins:
        _repoint(club, pair, joins)
        club.pairs.filter(pk=pair.pk).update(merged_into=joins)
        club.pairs.filter(pk=joins.pk, name="").update(name=pair.name)
    else:
        first, second = sorted((partner, into.id))
        club.pairs.filter(pk=pair.pk).update(first=first, second=second)


def _repoint(club: Club, old: Player | Pair, new: Player | Pair) -> None:
    """History is left as it was written: the old id still leads to the record that stays."""
    _join_entries(old, new)
    for model, field in references_to(type(old)):
        if field not in ("first", "second"):
            # An import's hidden matches are not the club's yet; it will notice, and begin again.
            own = {"club": club} if model is Match else {}
            model._default_manager.filter(**{field: old}, **own).update(**{field: new})


def _join_entries(old: Player | Pair, new: Player | Pair) -> None:
    """Where both were entered in one event, one entry stays, with the byes of both."""
    kind = "pair" if isinstance(old, Pair) else "player"
    staying = {entry.event_id: entry for entry in Entrant.objects.filter(**{kind: new})}
    for entry in Entrant.objects.filter(**{kind: old}, event__in=staying):
        stays = staying[entry.event_id]
        stays.active, stays.seed = stays.active or entry.active, stays.seed or entry.seed
        entry.byes.update(entrant=stays)
        entry.delete()
        stays.save(update_fields=["active", "seed"])
