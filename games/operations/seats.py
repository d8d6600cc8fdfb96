"""Seating players, and the pairs that follow from it."""

from collections.abc import Mapping, Sequence
from uuid import UUID

from django.utils.translation import gettext

from common.refusals import Invalid
from games.models import Event, Match
from players.models import Club
from players.operations.people import pair_of
from players.queries import players_named
from scoring.seats import SIDES, Side

Sides = Mapping[Side, Sequence[UUID]]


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
    pairs = {side: pair_of(match.club, *ids).id for side, ids in match.sides.items() if len(ids) == 2}
    match.pair_a_id, match.pair_b_id = pairs.get("a"), pairs.get("b")


def reseat(match: Match, sides: Sides) -> None:
    """Where pairs were drawn, they keep their points through a substitution and follow their players."""
    old = match.sides
    seat(match, sides)
    if match.event is None or match.event.format == Event.Format.MIXER:
        credit_pairs(match)
    elif _shared(old, sides["b"], sides["a"]) > _shared(old, sides["a"], sides["b"]):
        match.pair_a_id, match.pair_b_id = match.pair_b_id, match.pair_a_id


def _shared(old: Sides, a: Sequence[UUID], b: Sequence[UUID]) -> int:
    return len(set(old["a"]) & set(a)) + len(set(old["b"]) & set(b))
