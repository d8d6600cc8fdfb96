"""The packed parts of published ratings, which the web process reads without numpy.

Whole numbers, so that the last bit of a float never makes `avinas verify` differ between machines.
A release that changes this layout raises FORMAT: until it has republished, readers find nothing.
"""

from base64 import b64decode
from collections.abc import Iterator, Mapping, Sequence
from datetime import date
from struct import Struct
from typing import Any, NamedTuple

from leagues.ratings.scale import CLUB_MEAN, win_chance

FORMAT = 1
MILLIONTHS = 1_000_000
COVARIANCE = Struct("<i")
# The day's ordinal; then in tenths of a point above the club's mean: before, after, low and high.
NIGHT = Struct("<i4h")
MODEL_TABLE = f"model.{FORMAT}"


def belief_table(player: str) -> str:
    return f"belief.{FORMAT}:{player}"


def history_table(player: str) -> str:
    """Holds the player's nights, and those of the pairs in which this player's id is the lower."""
    return f"history.{FORMAT}:{player}"


class Night(NamedTuple):
    day: date
    before: float
    rating: float
    low: float
    high: float


def unpack_nights(packed: str) -> Iterator[Night]:
    for day, *tenths in NIGHT.iter_unpack(b64decode(packed)):
        yield Night(date.fromordinal(day), *((10 * CLUB_MEAN + value) / 10 for value in tenths))


def forecast(
    a: Sequence[str], b: Sequence[str], model: Mapping[str, Any], beliefs: Mapping[str, Mapping[str, Any]]
) -> float:
    """The chance that side a wins. A player who is not in `beliefs` is a newcomer."""
    weights = {player: sign / len(side) for side, sign in ((a, 1), (b, -1)) for player in side}
    alone = (len(a) == 1) - (len(b) == 1)
    lead, variance = alone * model["lone_mean"], alone**2 * model["lone_variance"]
    variance += (
        sum(weight**2 for id, weight in weights.items() if id not in beliefs) * model["prior_variance"]
    )
    known = [(weight, beliefs[id]) for id, weight in weights.items() if id in beliefs]
    for weight, belief in known:
        lead += weight * belief["mean"]
        variance += 2 * weight * alone * belief["with_lone"]
        # A player's row stops at the diagonal.
        row = b64decode(belief["covariances"])
        for their_weight, theirs in known:
            if theirs["index"] <= belief["index"]:
                (covariance,) = COVARIANCE.unpack_from(row, COVARIANCE.size * theirs["index"])
                variance += (1 if theirs is belief else 2) * weight * their_weight * covariance
    return win_chance(lead / MILLIONTHS, max(variance, 0) / MILLIONTHS)
