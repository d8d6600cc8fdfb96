"""From skills, which are log-odds, to what people are shown."""

from math import pi, sqrt, tanh
from typing import NamedTuple

CLUB_MEAN = 1500
POINTS_PER_SKILL = 173.7
DEVIATIONS_IN_INTERVAL = 1.645  # 90%


class Rating(NamedTuple):
    rating: float
    low: float
    high: float


def shown(above_mean: float, variance: float) -> Rating:
    rating = CLUB_MEAN + POINTS_PER_SKILL * above_mean
    reach = POINTS_PER_SKILL * DEVIATIONS_IN_INTERVAL * sqrt(max(variance, 0.0))
    return Rating(round(rating, 1), round(rating - reach, 1), round(rating + reach, 1))


def win_chance(lead: float, variance: float) -> float:
    """The chance of a side whose lead in skill has this mean and variance: doubt pulls it towards evens."""
    log_odds = lead / sqrt(1 + pi * variance / 8)
    return (1 + tanh(log_odds / 2)) / 2
