"""Changing a draw by hand."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple
from uuid import UUID

from django.db.models import Q
from django.utils.translation import gettext

from common.refusals import Conflict, Invalid
from games.callers import Caller
from games.history import who_sits
from games.models import Match, Round, Status
from games.operations.changing import HeldMatch
from games.operations.seats import Sides, credit_pairs, mark_stand_ins, seat, stand_ins_at
from leagues.draws.knockout import Lines
from leagues.formats.base import Format, progress_of
from leagues.models import Bye, Entrant
from leagues.operations.brackets import refill
from leagues.operations.holding import holding_round
from leagues.queries.events import entrants_of
from players.changes import Type, record
from players.operations.people import forget_unused_draws
from scoring.seats import SIDES, Side


class Seated(NamedTuple):
    match: Match
    side: Side
    players: list[UUID]


def swap_entrants(caller: Caller, round: Round, entrants: Sequence[UUID]) -> None:
    """Two entrants change places, named by their own ids or their pairs' or players'.

    A place is a seat in a match that has not begun, or a bye. One of the two may be a late arrival with no
    place: the other then leaves the round.
    """
    with holding_round(caller, round) as round:
        event = round.event
        named = Q(pk__in=entrants) | Q(pair__in=entrants) | Q(player__in=entrants) | Q(team__in=entrants)
        both = list(entrants_of(event).filter(named))
        if len(both) != 2 or len(entrants) != 2:
            raise Invalid("invalid", gettext("Choose two different entrants of this event."), "entrants")
        progress = progress_of(event)
        bracket = progress.bracket if progress.in_bracket(round) else None
        if both[0].group != both[1].group and not bracket:
            raise Invalid("invalid", gettext("They are in different groups."), "entrants")
        if bracket and bracket.has_third_place(round.number):
            raise Invalid("invalid", gettext("The semi-finals decide who plays the final."), "entrants")
        if event.boards:
            _swap_teams(caller, progress, round, both[0].key, both[1].key)
            return
        matches = list(round.matches.filter(replayed=False).order_by("slot").select_related("club").held())
        places = [_seat_of(each, matches) or round.byes.filter(entrant=each).first() for each in both]
        if not (all(places) if bracket else any(places)):
            raise Invalid("invalid", gettext("They have no place in this round."), "entrants")

        seats = [place for place in places if isinstance(place, Seated)]
        held = {place.match: _unbegun(caller, place.match) for place in seats}
        before = {match: who_sits(match) for match in held}
        sides = {match: match.sides for match in held}
        for place, newcomer, vacated in zip(places, both[::-1], places[::-1], strict=True):
            if isinstance(place, Bye):
                earlier = newcomer.byes.exclude(round=round).count()
                Bye.objects.filter(pk=place.pk).update(
                    entrant=newcomer, scored=bool(bracket) or progress.bye_is_scored(earlier)
                )
            elif place:
                # A pair moves with any substitute that it has.
                players = vacated.players if isinstance(vacated, Seated) else newcomer.player_ids
                side, old = sides[place.match][place.side], place.match.sides[place.side]
                start = old.index(place.players[0])
                side[start : start + len(place.players)] = players
                setattr(place.match, f"pair_{place.side}_id", newcomer.pair_id)
        now, then = [match.sides for match in matches], [sides.get(match, match.sides) for match in matches]
        if _doubles(then) > _doubles(now) or any(_doubles([each]) for each in sides.values()):
            raise Conflict("player_twice", gettext("A player can take only one place."), "entrants")
        stand_ins = {player for match in held for player in stand_ins_at(match)}
        for match, change in held.items():
            seat(match, sides[match])
            mark_stand_ins(match, stand_ins)
            if not event.of_pairs:
                credit_pairs(match)
            if match.dealer not in match.seating.seats:
                match.dealer = "a1"
            change.correct("mended", before[match], who_sits(match))
        forget_unused_draws(event.club)
        record(caller, Type.ROUND_CHANGED, round.subject)


def _swap_teams(caller: Caller, progress: Format, round: Round, one: str, other: str) -> None:
    places: dict[int, Lines] = {
        rest.slot: (rest.key, None) for rest in progress.rests if rest.round == round.number
    }
    places |= {
        place: progress.tie_at(number, place).keys
        for number, place in progress.tied
        if number == round.number
    }
    theirs = {place: lines for place, lines in places.items() if one in lines or other in lines}
    seated = {key for lines in theirs.values() for key in lines}
    if not (seated >= {one, other} if progress.in_bracket(round) else seated):
        raise Invalid("invalid", gettext("They have no place in this round."), "entrants")
    for match in round.matches.filter(tie__in=theirs, replayed=False).held():
        _unbegun(caller, match)
    swapped: dict[str | None, str] = {one: other, other: one}
    for place, (a, b) in theirs.items():
        refill(caller, progress, round, place, (swapped.get(a, a), swapped.get(b, b)))


def _seat_of(entrant: Entrant, matches: Sequence[Match]) -> Seated | None:
    for match in matches:
        for side in SIDES:
            if entrant.player_id in match.sides[side]:
                return Seated(match, side, entrant.player_ids)
            if entrant.pair_id and entrant.pair_id == getattr(match, f"pair_{side}_id"):
                return Seated(match, side, match.sides[side])
    return None


def _unbegun(caller: Caller, match: Match) -> HeldMatch:
    held = HeldMatch(caller, match)
    held.require_unlocked()
    if match.status != Status.SCHEDULED:
        raise Conflict("match_begun", gettext("One of their matches has begun, so they cannot be swapped."))
    return held


def _doubles(seated: Iterable[Sides]) -> int:
    """How many seats are taken by a player who has another."""
    players = [player for sides in seated for side in sides.values() for player in side]
    return len(players) - len(set(players))
