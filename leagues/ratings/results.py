"""A club's results as arrays, in an order that does not depend on the order of entry."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]

# What a hand is taken to be worth until the club has played enough matches to say.
START_SCALE = 4.0
START_EDGE = 0.4
START_MATCHES = 10
START_HANDS = 200
# However oddly a club's matches end, a hand never tells more than a whole match.
LEAST_SCALE = 1.0


class Result(NamedTuple):
    """One rated match. A lone player fills both seats of the side; `lead` is 1 if a won, -1 if b, else 0."""

    day: int
    a1: str
    a2: str
    b1: str
    b2: str
    lead: int
    hands_a: int = 0
    hands_b: int = 0
    declared_a: int = 0
    declared_b: int = 0
    declarers_won: int = 0


class Trials(NamedTuple):
    """Each match as weighted wins and losses of side a, with log-odds of `slope` times its lead in skill."""

    wins: Floats
    losses: Floats
    slope: Floats

    def part(self, rows: slice) -> "Trials":
        return Trials(self.wins[rows], self.losses[rows], self.slope[rows])


@dataclass(frozen=True)
class Results:
    """A row for each match, by day. `seats` holds indexes into `players`: a1, a2, b1, b2."""

    players: list[str]
    days: Ints
    seats: Ints
    leads: Ints
    hands: Ints
    declared: Ints
    declarers_won: Ints

    @classmethod
    def of(cls, results: Iterable[Result]) -> "Results":
        rows = sorted(results)
        players = sorted({player for row in rows for player in row[1:5]})
        index = {player: number for number, player in enumerate(players)}
        table = np.fromiter(
            (
                (day, index[a1], index[a2], index[b1], index[b2], *counts)
                for day, a1, a2, b1, b2, *counts in rows
            ),
            dtype=np.dtype((np.int64, len(Result._fields))),
            count=len(rows),
        ).astype(np.int64, copy=False)
        return cls(
            players, table[:, 0], table[:, 1:5], table[:, 5], table[:, 6:8], table[:, 8:10], table[:, 10]
        )

    def __len__(self) -> int:
        return len(self.days)

    def only(self, kept: NDArray[np.bool_]) -> "Results":
        present, seats = np.unique(self.seats[kept], return_inverse=True)
        players = [self.players[number] for number in present]
        counts = (column[kept] for column in (self.leads, self.hands, self.declared, self.declarers_won))
        return Results(players, self.days[kept], seats.reshape(-1, 4), *counts)

    @cached_property
    def nights(self) -> list[slice]:
        """The rows of each day of play."""
        starts = np.unique(self.days, return_index=True)[1].tolist()
        return [slice(*ends) for ends in zip(starts, [*starts[1:], len(self)], strict=False)]

    def _so_far(self, counts: Floats | Ints | NDArray[np.bool_], start: float) -> Floats:
        """Running totals to the end of each match's day, so that no later night rewrites an earlier one."""
        end_of_day = np.searchsorted(self.days, self.days, side="right") - 1
        return np.cumsum(counts, dtype=np.float64)[end_of_day] + start

    @cached_property
    def _declarers_edge(self) -> Floats:
        """By how much of a hand the club's declarers come out ahead: 0.4 if they win 70%."""
        declared = self.declared.sum(axis=1)
        return self._so_far(2 * self.declarers_won - declared, START_HANDS * START_EDGE) / self._so_far(
            declared, START_HANDS
        )

    @cached_property
    def earned_leads(self) -> Floats:
        """Side a's lead in hands, less what the deal gave it: declarers hold the cards, and mostly win."""
        played = self.hands.sum(axis=1)
        dealt = self._declarers_edge * (self.declared[:, 0] - self.declared[:, 1])
        earned: Floats = np.clip(self.hands[:, 0] - self.hands[:, 1] - dealt, -played, played)
        return earned

    @cached_property
    def trials(self) -> Trials:
        """Hands where a match has them, else its result. The worth of a hand is learnt from the club."""
        played, earned = self.hands.sum(axis=1), self.earned_leads
        has_hands = played > 0
        by_chance = played - self._declarers_edge**2 * self.declared.sum(axis=1)
        squares = np.maximum(self._so_far(earned**2, START_HANDS), self._so_far(by_chance, START_HANDS))
        dispersion = squares / self._so_far(played, START_HANDS)
        decided = self._so_far(has_hands & (self.leads != 0), START_MATCHES)
        winners_lead = self._so_far(earned * self.leads, START_MATCHES * START_SCALE) / decided
        return Trials(
            wins=np.where(has_hands, (played + earned) / dispersion, 1 + self.leads) / 2,
            losses=np.where(has_hands, (played - earned) / dispersion, 1 - self.leads) / 2,
            slope=np.where(has_hands, 1 / np.maximum(LEAST_SCALE, winners_lead / dispersion), 1.0),
        )
