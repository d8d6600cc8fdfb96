"""Chances as people are shown them."""

from typing import Any

from avinas_club.pages.lines import Line
from games.models import Status
from games.totals import ScoredMatch
from leagues.queries.chances import chance_now, moments_of, turning_point


def percent(chance: float) -> int:
    """Only a match that is over is certain."""
    return round(100 * chance) if chance in (0, 1) else max(1, min(round(100 * chance), 99))


def chance_bar(line: Line) -> dict[str, Any]:
    if line.match.status != Status.PLAYING or not line.match.hands_played:
        return {}
    a = max(1, min(percent(chance_now(line.match)), 99))
    return {"a": a, "b": 100 - a, "sides": line.sides}


def chance_story(scored: ScoredMatch) -> dict[str, Any] | None:
    moments = moments_of(scored)
    if len(moments) < 2:
        return None
    points = [
        (f"{100 * index / (len(moments) - 1):.2f}", f"{100 - 100 * each.a:.2f}")
        for index, each in enumerate(moments)
    ]
    turn = turning_point(moments)
    at = moments.index(turn) if turn else 0
    return {
        "line": " ".join(map(",".join, points)),
        "turn": turn and {"number": turn.number, "x": points[at][0], "y": points[at][1]},
        "rows": [(each, percent(each.a), 100 - percent(each.a)) for each in moments[1:]],
    }
