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
START_DISPERSION = 1.1
START_SCALE = 2.0
START_MATCHES = 10
START_HANDS_A_MATCH = 20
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

    @classmethod
    def of(cls, results: Iterable[Result]) -> "Results":
        rows = sorted(results)
        players = sorted({player for row in rows for player in row[1:5]})
        index = {player: number for number, player in enumerate(players)}
        table = np.fromiter(
            (
                (day, index[a1], index[a2], index[b1], index[b2], lead, hands_a, hands_b)
                for day, a1, a2, b1, b2, lead, hands_a, hands_b in rows
            ),
            dtype=np.dtype((np.int64, 8)),
            count=len(rows),
        )
        return cls(players, table[:, 0], table[:, 1:5], table[:, 5], table[:, 6:])

    def __len__(self) -> int:
        return len(self.days)

    def only(self, kept: NDArray[np.bool_]) -> "Results":
        present, seats = np.unique(self.seats[kept], return_inverse=True)
        players = [self.players[number] for number in present]
        return Results(players, self.days[kept], seats.reshape(-1, 4), self.leads[kept], self.hands[kept])

    @cached_property
    def nights(self) -> list[slice]:
        """The rows of each day of play."""
        starts = np.unique(self.days, return_index=True)[1].tolist()
        return [slice(*ends) for ends in zip(starts, [*starts[1:], len(self)], strict=False)]

    @cached_property
    def trials(self) -> Trials:
        """Hands where a match has them, else its result.

        The worth of a hand is learnt from the matches up to the end of the same day, so that a later
        night never rewrites an earlier one.
        """
        won, lost = self.hands.T
        has_hands = won + lost > 0
        decided = has_hands & (self.leads != 0)
        end_of_day = np.searchsorted(self.days, self.days, side="right") - 1

        def so_far(counts: Ints | NDArray[np.bool_], start: float) -> Floats:
            return np.cumsum(counts, dtype=np.float64)[end_of_day] + start

        start_hands = START_MATCHES * START_HANDS_A_MATCH
        squares = so_far((won - lost) ** 2, start_hands * START_DISPERSION)
        dispersion = np.maximum(1, squares / so_far(won + lost, start_hands))
        winners_leads = so_far((won - lost) * self.leads, START_MATCHES * START_SCALE * START_DISPERSION)
        scale = np.maximum(LEAST_SCALE, winners_leads / so_far(decided, START_MATCHES) / dispersion)
        return Trials(
            wins=np.where(has_hands, won / dispersion, (1 + self.leads) / 2),
            losses=np.where(has_hands, lost / dispersion, (1 - self.leads) / 2),
            slope=np.where(has_hands, 1 / scale, 1.0),
        )
