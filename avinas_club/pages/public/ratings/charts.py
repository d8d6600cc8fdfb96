"""Where things go in the charts, in percentages, so that a chart stretches and its words do not.

Places are strings, since a template would write a Lithuanian decimal comma into a float.
"""

from collections.abc import Mapping, Sequence
from datetime import date
from math import ceil, floor
from typing import Any, NamedTuple

from leagues.ratings.scale import CLUB_MEAN

STEPS = (25, 50, 100, 200, 500, 1000)
MARGIN = 5
MOST_POINTS = 300
Row = Mapping[str, Any]


class Axis(NamedTuple):
    """Holds the club's mean and every interval, and has a tick at the mean."""

    low: int
    high: int
    step: int

    @classmethod
    def over(cls, rows: Sequence[Row], most_steps: int = 5) -> "Axis":
        low = floor(min([CLUB_MEAN, *(row["low"] for row in rows)])) - MARGIN
        high = ceil(max([CLUB_MEAN, *(row["high"] for row in rows)])) + MARGIN
        return cls(low, high, next((step for step in STEPS if (high - low) / step <= most_steps), STEPS[-1]))

    def share(self, rating: float) -> float:
        return 100 * (rating - self.low) / (self.high - self.low)

    def across(self, rating: float) -> str:
        return f"{self.share(rating):.1f}"

    def down(self, rating: float) -> str:
        return f"{100 - self.share(rating):.1f}"

    @property
    def ticks(self) -> list[dict[str, Any]]:
        return [
            {"rating": tick, "x": self.across(tick), "y": self.down(tick), "is_mean": tick == CLUB_MEAN}
            for tick in range(self.low + (CLUB_MEAN - self.low) % self.step, self.high + 1, self.step)
        ]


def bar(row: Row, axis: Axis) -> dict[str, str]:
    width = axis.share(row["high"]) - axis.share(row["low"])
    return {"x": axis.across(row["low"]), "width": f"{width:.1f}", "middle": axis.across(row["rating"])}


def over_time(points: Sequence[Row]) -> dict[str, Any]:
    """`points` have `date`, `rating`, `low` and `high`, the earliest first. A single one spans the chart."""
    days = [date.fromisoformat(point["date"]) for point in points]
    axis, span = Axis.over(points, most_steps=6), (days[-1] - days[0]).days
    if span:
        kept = sorted({floor(n * (len(points) - 1) / (MOST_POINTS - 1)) for n in range(MOST_POINTS)})
        placed = [(f"{100 * (days[n] - days[0]).days / span:.2f}", points[n]) for n in kept]
    else:
        placed = [("0", points[-1]), ("100", points[-1])]

    def path(field: str) -> list[str]:
        return [f"{x},{axis.down(point[field])}" for x, point in placed]

    return {
        "ticks": axis.ticks,
        "line": " ".join(path("rating")),
        "band": " ".join([*path("high"), *reversed(path("low"))]),
        "last_y": axis.down(points[-1]["rating"]),
        "first_day": days[0],
        "last_day": days[-1],
        "first": points[0],
        "last": points[-1],
    }
