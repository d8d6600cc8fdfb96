"""What is believed of everyone's skill, as one Gaussian, and how a night of play changes it."""

from math import log1p
from typing import Protocol

import numpy as np
from scipy.linalg.blas import dgemm
from scipy.linalg.lapack import dgesv, dgetrs
from scipy.special import expit, log_expit

from leagues.ratings.results import Floats, Ints, Trials

LONE_WIDTH = 0.5
DRIFT_IN_WIDTHS = 1 / 3  # a year
DAYS_A_YEAR = 365.25
# Two entries follow the players'. Carrying the sum of the skills gives "above the club's mean" a variance.
LONE, TOTAL = -2, -1
SEAT_WEIGHTS = np.array([0.5, 0.5, -0.5, -0.5])

SMALL_NIGHT = 64
NEWTON_TOLERANCE = 1e-4  # in log-odds; the error left after such a step is about its square
MAX_NEWTON_STEPS = 100


class Lineups:
    """For each match, the entries of the belief and the weights that add up to side a's lead in skill."""

    def __init__(self, entries: Ints, weights: Floats) -> None:
        self.entries, self.weights = entries, weights

    @classmethod
    def of(cls, seats: Ints) -> "Lineups":
        alone = (seats[:, 0] == seats[:, 1]).astype(np.float64) - (seats[:, 2] == seats[:, 3])
        entries = np.column_stack([seats, np.full(len(seats), LONE)])
        return cls(entries, np.column_stack([np.tile(SEAT_WEIGHTS, (len(seats), 1)), alone]))

    def part(self, rows: slice) -> "Lineups":
        return Lineups(self.entries[rows], self.weights[rows])

    def leads(self, values: Floats) -> Floats:
        """The weighted sums of `values`, which has a number or a row for each entry."""
        sums: Floats = np.einsum("ms,ms...->m...", self.weights, values[self.entries])
        return sums


class Unknowns(Protocol):
    """The few quantities that a night's likelihood depends on."""

    def pick(self, values: Floats) -> Floats:
        """From the entries of the belief to the unknowns."""

    def leads(self, unknowns: Floats) -> Floats:
        """From the unknowns to each match's lead."""

    def gradient(self, by_match: Floats) -> Floats: ...

    def curvature(self, by_match: Floats, matrix: Floats) -> Floats:
        """The likelihood's negated Hessian, times `matrix`."""


class ByMatch:
    """One unknown for each match: the smaller system on an ordinary night."""

    def __init__(self, lineups: Lineups) -> None:
        self.lineups = lineups

    def pick(self, values: Floats) -> Floats:
        return self.lineups.leads(values)

    def leads(self, unknowns: Floats) -> Floats:
        return unknowns

    def gradient(self, by_match: Floats) -> Floats:
        return by_match

    def curvature(self, by_match: Floats, matrix: Floats) -> Floats:
        return by_match[:, None] * matrix


class ByPlayer:
    """One unknown for each player, as when years of results are imported under one date."""

    def __init__(self, lineups: Lineups) -> None:
        self.present, entries = np.unique(lineups.entries, return_inverse=True)
        self.lineups = Lineups(entries.reshape(lineups.entries.shape), lineups.weights)

    def pick(self, values: Floats) -> Floats:
        return values[self.present]

    def leads(self, unknowns: Floats) -> Floats:
        return self.lineups.leads(unknowns)

    def gradient(self, by_match: Floats) -> Floats:
        shares = self.lineups.weights * by_match[:, None]
        return np.asarray(np.bincount(self.lineups.entries.ravel(), shares.ravel()), dtype=np.float64)

    def curvature(self, by_match: Floats, matrix: Floats) -> Floats:
        entries, weights, size = self.lineups.entries, self.lineups.weights, len(self.present)
        cells = entries[:, :, None] * size + entries[:, None, :]
        shares = weights[:, :, None] * weights[:, None, :] * by_match[:, None, None]
        hessian = np.bincount(cells.ravel(), shares.ravel(), size * size).reshape(size, size)
        return np.asarray(hessian @ matrix, dtype=np.float64)


class Belief:
    """Players count from their first night: until then they have no variance and are not in the mean."""

    def __init__(self, players: int, width: float) -> None:
        self.width = width
        self.mean = np.zeros(players + 2)
        self.covariance = np.zeros((players + 2, players + 2))
        self.covariance[LONE, LONE] = LONE_WIDTH**2
        self.joined = np.zeros(players)
        self.members = 0

    def begin_night(self, days_passed: int, seats: Ints) -> None:
        """Lets the members' skills drift, and admits the newcomers."""
        before = self.joined.copy()
        self.joined[seats] = 1
        self.members = int(self.joined.sum())
        drift = DRIFT_IN_WIDTHS**2 * days_passed / DAYS_A_YEAR
        added = self.width**2 * (self.joined - before * (1 - drift))
        np.einsum("ii->i", self.covariance)[:LONE] += added
        self.covariance[TOTAL, :LONE] += added
        self.covariance[:LONE, TOTAL] += added
        self.covariance[TOTAL, TOTAL] += added.sum()

    def above_mean(self, first: Ints, second: Ints) -> Floats:
        """How far each pair stands above the club's mean. A player is a pair of the same index twice."""
        above: Floats = (self.mean[first] + self.mean[second]) / 2 - self.mean[TOTAL] / self.members
        return above

    def variance(self, first: Ints, second: Ints) -> Floats:
        """The variance of `above_mean`."""
        covariance, with_total = self.covariance, self.covariance[TOTAL] / self.members
        own = covariance[first, first] + covariance[second, second] + 2 * covariance[first, second]
        variance: Floats = own / 4 - with_total[first] - with_total[second] + with_total[TOTAL] / self.members
        return variance

    def learn(self, lineups: Lineups, trials: Trials) -> float:
        """Moves to the night's joint maximum. Returns the log of its marginal likelihood (Laplace's)."""
        matches = len(lineups.entries)
        few_matches = matches <= SMALL_NIGHT or matches <= len(np.unique(lineups.entries))
        unknowns: Unknowns = ByMatch(lineups) if few_matches else ByPlayer(lineups)
        with_all = unknowns.pick(self.covariance)
        prior = unknowns.pick(with_all.T)
        identity = np.eye(len(prior))
        played = trials.wins + trials.losses
        information = played * trials.slope**2

        # The maximum is sought as mean + prior @ pull: the prior may be singular, and has no inverse.
        pull = np.zeros(len(prior))
        log_odds = trials.slope * lineups.leads(self.mean)
        for _ in range(MAX_NEWTON_STEPS):
            chance = expit(log_odds)
            bend = information * chance * (1 - chance)
            gradient = unknowns.gradient(trials.slope * (trials.wins - played * chance)) - pull
            factors, pivots, step, _ = dgesv(identity + unknowns.curvature(bend, prior), gradient)
            change = trials.slope * unknowns.leads(prior @ step)
            longest = float(np.abs(change).max())
            # A full step can overshoot after an upset. This fraction of it always gains on a logistic loss.
            fraction = log1p(longest) / longest if longest > 1 else 1.0
            pull += fraction * step
            log_odds += fraction * change
            if longest < NEWTON_TOLERANCE:
                break

        self.mean += pull @ with_all
        gain = dgetrs(factors, pivots, unknowns.curvature(bend, identity))[0] @ with_all
        # In place: in a large club a second matrix of this size would be most of the memory.
        self.covariance = dgemm(
            -1.0, with_all.T, gain.T, beta=1.0, c=self.covariance.T, trans_b=True, overwrite_c=True
        ).T
        fit = trials.wins @ log_expit(log_odds) + trials.losses @ log_expit(-log_odds)
        return float(fit - (pull @ prior @ pull + np.log(np.abs(factors.diagonal())).sum()) / 2)
