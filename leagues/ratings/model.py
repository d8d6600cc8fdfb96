"""The rating model: a Bayesian Bradley-Terry model of sides, replayed night by night from nothing."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import NDArray
from threadpoolctl import threadpool_limits

from leagues.ratings.belief import Belief, Lineups
from leagues.ratings.results import Floats, Ints, Results, Trials

USUAL_WIDTH = 0.3
WIDTHS = tuple(USUAL_WIDTH * 2 ** (step / 2) for step in range(-3, 9))
CLEAR_CASE = 3.0  # in log marginal likelihood: odds of twenty to one
WIDTH_MATCHES = 4000

MAX_PLAYERS = 4000
SETTLED_MATCHES = 10
SETTLED_VARIANCE = 2 / 3  # of a newcomer's


@dataclass(frozen=True)
class History:
    """A row for each night of each player and pair, ordered by subject and then by day."""

    subjects: Ints
    days: Ints
    before: Floats
    after: Floats
    variance: Floats


@dataclass(frozen=True)
class Ratings:
    """A row for each subject: two partners, `first` < `second`, or a player, whose index is in both."""

    players: list[str]
    first: Ints
    second: Ints
    above_mean: Floats
    variance: Floats
    matches: Ints
    provisional: NDArray[np.bool_]
    history: History
    belief: Belief
    left_out: int


def nights(results: Results, belief: Belief) -> Iterator[tuple[slice, Lineups, Trials]]:
    """Brings `belief` to the start of each night in turn. The caller has it learn that night."""
    lineups = Lineups.of(results.seats)
    passed = np.diff(results.days, prepend=results.days[:1])
    for rows in results.nights:
        belief.begin_night(int(passed[rows.start]), results.seats[rows])
        yield rows, lineups.part(rows), results.trials.part(rows)


def choose_width(evidence: Callable[[float], float]) -> float:
    """The spread of skill in the club: the usual one, unless the results clearly speak for another."""
    evidence = cache(evidence)
    usual = best = WIDTHS.index(USUAL_WIDTH)
    for step in (1, -1):
        while 0 <= best + step < len(WIDTHS) and evidence(WIDTHS[best + step]) > evidence(WIDTHS[best]):
            best += step
    clear = evidence(WIDTHS[best]) - evidence(USUAL_WIDTH) > CLEAR_CASE
    return WIDTHS[best if clear else usual]


def opening(results: Results) -> Results:
    """The whole nights that the width is chosen from. After them it is settled, and costs no more."""
    if len(results) <= WIDTH_MATCHES:
        return results
    return results.only(results.days <= results.days[WIDTH_MATCHES - 1])


def marginal_likelihood(results: Results, width: float) -> float:
    belief = Belief(len(results.players), width)
    return sum(belief.learn(lineups, trials) for _, lineups, trials in nights(results, belief))


def within_limit(results: Results, limit: int) -> Results:
    """Memory grows with the square of the players, so only the matches of the latest to play are kept."""
    if len(results.players) <= limit:
        return results
    last_day = np.zeros(len(results.players), dtype=np.int64)
    np.maximum.at(last_day, results.seats, results.days[:, None])
    latest = np.lexsort((np.bincount(results.seats.ravel()), last_day))[-limit:]
    return results.only(np.asarray(np.isin(results.seats, latest).all(axis=1)))


def rate(all_results: Results, max_players: int = MAX_PLAYERS) -> Ratings:
    results = within_limit(all_results, max_players)
    # The matrices are small and the cores are shared with the web server: more threads only spin.
    with threadpool_limits(1, "blas"):
        first_nights = opening(results)
        width = choose_width(lambda width: marginal_likelihood(first_nights, width))
        belief = Belief(len(results.players), width)
        first, second, matches, history = _replay(results, belief)

    belief.members = members = max(belief.members, 1)
    variance = belief.variance(first, second)
    newcomers = max(width, USUAL_WIDTH) ** 2 * (np.where(first == second, 1, 1 / 2) - 1 / members)
    return Ratings(
        players=results.players,
        first=first,
        second=second,
        above_mean=belief.above_mean(first, second),
        variance=variance,
        matches=matches,
        provisional=(matches < SETTLED_MATCHES) | (variance > SETTLED_VARIANCE * newcomers),
        history=history,
        belief=belief,
        left_out=len(all_results) - len(results),
    )


def _appearances(results: Results) -> tuple[Ints, Ints]:
    """Each player and pair of each match: its code (first × players + second) and its day."""
    first, second = np.sort(results.seats.reshape(-1, 2)).T
    days, size, two = np.repeat(results.days, 2), len(results.players), first != second
    codes = first * size + first, (second * size + second)[two], (first * size + second)[two]
    return np.concatenate(codes), np.concatenate([days, days[two], days[two]])


def _replay(results: Results, belief: Belief) -> tuple[Ints, Ints, Ints, History]:
    codes, days = _appearances(results)
    subject_codes, subjects, matches = np.unique(codes, return_inverse=True, return_counts=True)
    first, second = np.divmod(subject_codes, len(results.players))
    visits = np.unique(days * len(subject_codes) + subjects)
    days, subjects = np.divmod(visits, len(subject_codes))

    before, after, variance = np.empty((3, len(visits)))
    start = 0
    for rows, lineups, trials in nights(results, belief):
        tonight = slice(start, start := int(days.searchsorted(results.days[rows.start], "right")))
        present = first[subjects[tonight]], second[subjects[tonight]]
        before[tonight] = belief.above_mean(*present)
        belief.learn(lineups, trials)
        after[tonight] = belief.above_mean(*present)
        variance[tonight] = belief.variance(*present)

    order = np.argsort(subjects, kind="stable")
    history = History(subjects[order], days[order], before[order], after[order], variance[order])
    return first, second, matches, history
