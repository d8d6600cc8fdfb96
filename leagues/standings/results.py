"""The facts that a table is computed from. Ids are strings."""

from collections.abc import Hashable
from datetime import date
from typing import Literal, NamedTuple

By = Literal["pairs", "players", "teams"]


class MatchResult(NamedTuple):
    """A finished match. `a` and `b` are the players who sat; the pairs are those credited."""

    day: date
    night: Hashable  # What "best N nights" groups by. None means the day.
    a: tuple[str, ...]
    b: tuple[str, ...]
    pair_a: str | None
    pair_b: str | None
    winner: Literal["a", "b"] | None
    reason: str
    rams_a: int = 0
    rams_b: int = 0
    marks_a: int = 0
    marks_b: int = 0
    # Those who have another seat or a bye in the round, and earn nothing here.
    unscored: tuple[str, ...] = ()


class ByeResult(NamedTuple):
    """A round sat out by a pair, or by one player of a mixer."""

    day: date
    night: Hashable
    players: tuple[str, ...]
    pair: str | None = None
    team: str | None = None
    earns: bool = True


class TieResult(NamedTuple):
    """A decided tie of two teams. The `pair_a` and `pair_b` of its finished `boards` are the teams."""

    day: date
    night: Hashable
    teams: tuple[str, str]
    boards_won: tuple[int, int]
    winner: str | None
    forfeited: bool
    boards: list[MatchResult]


class PointsAdjustment(NamedTuple):
    """Points added or taken away. A pair's adjustment is its players' too."""

    points: int
    players: tuple[str, ...]
    pair: str | None = None
    day: date = date.min
