"""Seating players, and the pairs that follow from it."""

from collections.abc import Container, Mapping, Sequence
from uuid import UUID

from django.utils.translation import gettext

from common.refusals import Invalid
from games.models import Match
from players.changes import Author
from players.models import Club
from players.operations.people import add_player, pair_of
from players.queries import players_named
from scoring.seats import SIDES, Seating, Side, side_of

Sides = Mapping[Side, Sequence[UUID]]


def add_guests(author: Author, club: Club, sides: Sides, guests: Mapping[UUID, str]) -> None:
    """Makes those who have a seat, and whom the club does not have yet."""
    for id in [*sides["a"], *sides["b"]]:
        if id in guests and not club.players.filter(pk=id).exists():
            add_player(author, club, guests[id], guest=True, id=id)


def checked_sides(club: Club, sides: Sides) -> dict[Side, list[UUID]]:
    for side in SIDES:
        if len(sides[side]) not in (1, 2):
            raise Invalid("invalid", gettext("A side has one or two players."), f"sides.{side}")
    places = {f"sides.{side}.{index}": id for side in SIDES for index, id in enumerate(sides[side])}
    found = players_named(club, places)
    return {side: [found[f"sides.{side}.{n}"].id for n in range(len(sides[side]))] for side in SIDES}


def seat(match: Match, sides: Sides) -> None:
    a, b = sides["a"], sides["b"]
    match.a1_id, match.a2_id = a[0], a[1] if len(a) > 1 else None
    match.b1_id, match.b2_id = b[0], b[1] if len(b) > 1 else None


def credit_pairs(match: Match) -> None:
    """Credits the pairs of those who sit, making them as needed."""
    drawn = match.event_id is not None
    pairs = {
        side: pair_of(match.club, *ids, drawn=drawn).id for side, ids in match.sides.items() if len(ids) == 2
    }
    match.pair_a_id, match.pair_b_id = pairs.get("a"), pairs.get("b")


def stand_ins_at(match: Match) -> set[UUID]:
    return {player for seat, player in match.seats.items() if seat in match.stand_ins}


def mark_stand_ins(match: Match, players: Container[UUID]) -> None:
    match.stand_ins = " ".join(seat for seat, player in match.seats.items() if player in players)


def reseat(match: Match, sides: Sides) -> None:
    """Where pairs were drawn, they keep their points through a substitution and follow their players."""
    old, as_drawn, event = match.sides, set(match.seats.values()) - stand_ins_at(match), match.event
    if event and event.boards and _shared(old, sides["b"], sides["a"]):
        raise Invalid("invalid", gettext("Each team keeps its side: the home team is side a."), "sides")
    seat(match, sides)
    if event:
        mark_stand_ins(match, set(match.seats.values()) - as_drawn)
    if not (event and event.of_pairs):
        credit_pairs(match)
    elif _shared(old, sides["b"], sides["a"]) > _shared(old, sides["a"], sides["b"]):
        match.pair_a_id, match.pair_b_id = match.pair_b_id, match.pair_a_id


def seats_moved(old: Sides, new: Sides) -> dict[str, str]:
    """Where each seat's player now sits, and each side's if they are still together.

    A newcomer stands for whoever left. `static/js/table/seats.js` does the same.
    """
    was, now = _sitting(old), _sitting(new)
    moved = {seat: to for seat in was for to in now if was[seat] == now[to]}
    free = [to for to in now if to not in moved.values()]
    moved |= {seat: seat for seat in free if seat in was and seat not in moved}
    left, free = [seat for seat in was if seat not in moved], [to for to in free if to not in moved.values()]
    moved |= zip(left, free, strict=False)
    for side in SIDES:
        if len(sides := {to[0] for seat, to in moved.items() if seat[0] == side}) == 1:
            moved[side] = sides.pop()
    return moved


def _sitting(sides: Sides) -> dict[str, UUID | None]:
    """None is the dummy."""
    seats = Seating(len(sides["a"]), len(sides["b"])).seats
    return {seat: [*sides[side_of(seat)], None][int(seat[1]) - 1] for seat in seats}


def _shared(old: Sides, a: Sequence[UUID], b: Sequence[UUID]) -> int:
    return len(set(old["a"]) & set(a)) + len(set(old["b"]) & set(b))
