"""The model and its rivals, walked forward: every day is forecast from earlier days only."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from leagues.ratings.belief import Belief
from leagues.ratings.model import choose_width, nights, opening
from leagues.ratings.results import Floats, Results
from leagues.ratings.scale import win_chance


class Walk(NamedTuple):
    chances: Floats  # that side a wins, for each match
    ratings: Floats  # of each player, at the end


def _with_width(results: Results, width: float) -> tuple[Walk, Floats]:
    belief = Belief(len(results.players), width)
    chances: list[float] = []
    evidence = [0.0]
    for _, lineups, trials in nights(results, belief):
        variances = lineups.leads(lineups.leads(belief.covariance).T).diagonal()
        chances += map(win_chance, lineups.leads(belief.mean), variances)
        evidence.append(belief.learn(lineups, trials))
    return Walk(np.array(chances), belief.mean[: len(results.players)]), np.cumsum(evidence)


def model(results: Results) -> Walk:
    """What a club would have been told each morning, the choice of the prior's width included."""
    walk = cache(lambda width: _with_width(results, width))
    settled = len(opening(results).nights)

    def after(count: int) -> Walk:
        return walk(choose_width(lambda width: walk(width)[1][min(count, settled)]))[0]

    chances = [after(count).chances[rows] for count, rows in enumerate(results.nights)]
    return Walk(np.concatenate(chances), after(len(results.nights)).ratings)


def elo(results: Results, k: float, hand_scale: float | None = None) -> Walk:
    """A side is the mean of its players. With `hand_scale`, each hand is a game of that much less skill."""
    ratings = [0.0] * len(results.players)
    chances = []

    def expected(seats: list[int], scale: float = 1) -> float:
        a1, a2, b1, b2 = (ratings[seat] for seat in seats)
        return float(1 / (1 + 10 ** ((b1 + b2 - a1 - a2) / 800 / scale)))

    for rows in results.nights:
        tables = results.seats[rows].tolist()
        chances += [expected(seats) for seats in tables]
        for seats, lead, (won, lost) in zip(
            tables, results.leads[rows].tolist(), results.hands[rows].tolist(), strict=True
        ):
            if hand_scale:
                surprise = (won - (won + lost) * expected(seats, hand_scale)) / hand_scale
            else:
                surprise = (1 + lead) / 2 - expected(seats)
            for seat, sign in zip(seats, (1, 1, -1, -1), strict=True):
                ratings[seat] += sign * k * surprise
    return Walk(np.array(chances), np.array(ratings))


def elo_fed_earned_hands(results: Results, k: float, hand_scale: float) -> Walk:
    """Elo given the model's own allowance for who was dealt the declaring hands."""
    played, earned = results.hands.sum(axis=1), results.earned_leads
    return elo(replace(results, hands=np.column_stack([played + earned, played - earned]) / 2), k, hand_scale)


def openskill(results: Results, kind: Callable[..., Any], beta: float, tau: float) -> Walk:
    """`beta` and `tau` are in units of a newcomer's sigma."""
    rater = kind(mu=25.0, sigma=1.0, beta=beta, tau=tau)
    ratings = [rater.rating() for _ in results.players]
    chances = []

    def teams(seats: list[int]) -> list[list[Any]]:
        return [[ratings[seat] for seat in side] for side in (seats[:2], seats[2:])]

    for rows in results.nights:
        tables = results.seats[rows].tolist()
        chances += [rater.predict_win(teams(seats))[0] for seats in tables]
        for seats, lead in zip(tables, results.leads[rows].tolist(), strict=True):
            winners_first = seats if lead > 0 else seats[::-1]
            winners, losers = rater.rate(teams(winners_first))
            for seat, rating in zip(winners_first, [*winners, *losers], strict=True):
                ratings[seat] = rating
    return Walk(np.array(chances), np.array([rating.mu for rating in ratings]))
