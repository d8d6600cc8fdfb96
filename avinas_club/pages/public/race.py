"""The race for a season: the leaders' places night by night, in percentages of a chart."""

from datetime import date
from typing import Any

from avinas_club.pages.public.ranking import Ranking
from leagues.queries.dashboard import standings

RUNNERS = 6
# A line that was lower than this runs along the bottom.
LOWEST = 12


def race_of(ranking: Ranking) -> dict[str, Any] | None:
    if ranking.kind != "season":
        return None
    nights = standings(ranking.club, f"race-{ranking.by}", ranking.scope.id).results
    if len(nights) < 2:
        return None
    runners = [
        {**row, "places": [night["ranks"].get(row["id"]) for night in nights]}
        for row in ranking.rows(0, RUNNERS)
    ]
    worst = max(place or 0 for runner in runners for place in (2, *runner["places"]))
    lowest = min(worst, LOWEST)

    def down(place: int) -> str:
        return f"{100 * (min(place, lowest) - 1) / (lowest - 1):.1f}"

    for runner in runners:
        runner["points_at"] = [
            (f"{100 * night / (len(nights) - 1):.1f}", down(place))
            for night, place in enumerate(runner["places"])
            if place
        ]
    return {
        "runners": runners,
        "ticks": [(f"{n}+" if n == lowest < worst else n, down(n)) for n in range(1, lowest + 1)],
        "first_day": date.fromisoformat(nights[0]["date"]),
        "last_day": date.fromisoformat(nights[-1]["date"]),
    }
