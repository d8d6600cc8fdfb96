"""Are the ratings any good? Compares the model with tuned rivals, and exits 1 if a target is missed."""

import argparse
import csv
import sys
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from datetime import date
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
from openskill.models import PlackettLuce, ThurstoneMostellerFull
from scipy.stats import spearmanr
from threadpoolctl import threadpool_limits

from benchmarks.ratings import raters
from benchmarks.ratings.clubs import Club, simulate, tilt_per_skill
from benchmarks.ratings.raters import Walk
from leagues.ratings.model import USUAL_WIDTH, rate
from leagues.ratings.results import Floats, Result, Results
from leagues.ratings.scale import DEVIATIONS_IN_INTERVAL

TUNING_SHARE = 0.3
LEAST_GAIN = 1e-5  # a search stops at less than this
Settings = tuple[float, ...]
Target = tuple[str, bool]


class Rival(NamedTuple):
    """Each setting is searched from `start`, up and down by its factor in `steps`."""

    name: str
    walk: Callable[..., Walk]
    start: Settings
    steps: Settings


def _openskill(kind: type, results: Results, beta: float, tau: float) -> Walk:
    return raters.openskill(results, kind, beta, tau)


def result_rivals(k: float, beta: float) -> list[Rival]:
    """The starting points only shorten the search."""
    return [
        Rival("Elo (K)", raters.elo, (k,), (2**0.25,)),
        *(
            Rival(
                f"openskill {kind.__name__} (beta, tau)", partial(_openskill, kind), (beta, 0.04), (2**0.5, 2)
            )
            for kind in (PlackettLuce, ThurstoneMostellerFull)
        ),
    ]


HAND_RIVALS = [
    Rival("Elo fed the hands (K, scale)", raters.elo, (4.0, 4.0), (2**0.25, 2**0.25)),
    Rival("Elo fed the earned hands (K, scale)", raters.elo_fed_earned_hands, (4.0, 4.0), (2**0.25, 2**0.25)),
]


def tune(rival: Rival, loss: Callable[[Settings], float]) -> Settings:
    def settings(place: tuple[int, ...]) -> Settings:
        return tuple(s * step**n for s, step, n in zip(rival.start, rival.steps, place, strict=True))

    best, improved = (0,) * len(rival.start), True
    while improved:
        improved = False
        for axis in range(len(best)):
            for step in (1, -1):
                while True:
                    place = (*best[:axis], best[axis] + step, *best[axis + 1 :])
                    if loss(settings(place)) > loss(settings(best)) - LEAST_GAIN:
                        break
                    best, improved = place, True
    return settings(best)


def log_loss(results: Results, walk: Walk, *, tuning: bool = False) -> float:
    chances = np.where(results.leads > 0, walk.chances, 1 - walk.chances).clip(1e-12)
    split = int(len(results) * TUNING_SHARE)
    return float(-np.log(chances[:split] if tuning else chances[split:]).mean())


def row(*cells: object) -> None:
    print("|", " | ".join(f"{c:.4f}" if isinstance(c, float) else str(c) for c in cells), "|", flush=True)


def _named(settings: Settings) -> str:
    return ", ".join(f"{value:.3g}" for value in settings)


def _error(values: Floats) -> str:
    return f"{values.mean():.4f} ± {values.std(ddof=1) / len(values) ** 0.5:.4f}"


def forecasts(clubs: Sequence[Club]) -> Iterator[Target]:
    """Rivals get the settings that prove best on the scored matches themselves, which flatters them."""
    logs = [Results.of(club.results) for club in clubs]
    truths = [[club.skills[player] for player in log.players] for club, log in zip(clubs, logs, strict=True)]

    def scores(walker: Callable[[Results], Walk]) -> Floats:
        """Each club's log-loss, then each club's rank correlation."""
        walks = [walker(log) for log in logs]
        losses = [log_loss(log, walk) for log, walk in zip(logs, walks, strict=True)]
        ranks = [spearmanr(truth, walk.ratings).statistic for truth, walk in zip(truths, walks, strict=True)]
        return np.array([losses, ranks])

    def best_of(rival: Rival) -> tuple[Settings, Floats, Floats]:
        tried: dict[Settings, Floats] = {}

        def loss(settings: Settings) -> float:
            if settings not in tried:
                tried[settings] = scores(lambda log: rival.walk(log, *settings))
            return float(tried[settings][0].mean())

        best = tune(rival, loss)
        return best, tried[best][0], max((found[1] for found in tried.values()), key=np.mean)

    row("Simulated clubs", "Settings", "Log-loss", "The model's gain", "Rank correlation", "The model's gain")
    our_losses, our_ranks = scores(raters.model)
    row("This model", "", our_losses.mean(), "", our_ranks.mean(), "")
    known = []
    for club, log in zip(clubs, logs, strict=True):
        chances = [chance for _, chance in sorted(zip(club.results, club.chances, strict=True))]
        known.append(log_loss(log, Walk(np.array(chances), np.empty(0))))
    row("True skills known", "", np.mean(known), "", 1, "")
    losses, ranks = scores(lambda log: raters.elo(log, 32))
    row("Elo (K)", 32, losses.mean(), _error(losses - our_losses), ranks.mean(), _error(our_ranks - ranks))
    for rival in [*result_rivals(k=4.0, beta=8.0), *HAND_RIVALS]:
        best, losses, ranks = best_of(rival)
        loss_gain, rank_gain = losses - our_losses, our_ranks - ranks
        row(rival.name, _named(best), losses.mean(), _error(loss_gain), ranks.mean(), _error(rank_gain))
        if rival not in HAND_RIVALS:
            yield f"log-loss 0.002 below {rival.name}", bool(loss_gain.mean() >= 0.002)
            yield f"rank correlation 0.10 above {rival.name}", bool(rank_gain.mean() >= 0.10)


def coverage(name: str, clubs: Sequence[Club]) -> float:
    """The share of players whose last interval holds their true distance from the club's mean."""
    players, pairs, moved = [], [], 0
    for club in clubs:
        ratings = rate(Results.of(club.results))
        skills = np.array([club.skills[player] for player in ratings.players])
        truth = (skills[ratings.first] + skills[ratings.second]) / 2 - skills.mean()
        held = np.abs(truth - ratings.above_mean) <= DEVIATIONS_IN_INTERVAL * np.sqrt(ratings.variance)
        players.append(held[ratings.first == ratings.second].mean())
        pairs.append(held[ratings.first != ratings.second].mean())
        moved += ratings.belief.width != USUAL_WIDTH
    row(name, f"{np.mean(players):.1%}", f"{np.mean(pairs):.1%}", f"{moved} of {len(clubs)}")
    return float(np.mean(players))


def simulated(seeds: range) -> Iterator[Target]:
    tilt = tilt_per_skill()
    clubs = [simulate(seed, tilt) for seed in seeds]
    hands = np.mean([result.hands_a + result.hands_b for club in clubs for result in club.results])
    print(
        f"{len(seeds)} clubs; {hands:.1f} scored hands a match; a hand is tilted by {tilt:.3f} of the lead\n"
    )
    row("90% intervals that hold the truth", "Players", "Pairs", "Clubs whose width moved")
    yield "intervals cover 87–93%", 0.87 <= coverage("Simulated clubs", clubs) <= 0.93
    on_paper = [replace(club, results=[Result(*result[:6]) for result in club.results]) for club in clubs]
    coverage("The same, known by their results only", on_paper)
    equal = [simulate(seed, tilt, spread=0) for seed in seeds]
    yield "among equals at most one interval in ten misses", coverage("Clubs of equals", equal) >= 0.9
    print()
    yield from forecasts(clubs)


def read_results(path: Path) -> Results:
    with path.open(newline="", encoding="utf-8") as file:
        return Results.of(
            Result(
                date.fromisoformat(line["date"]).toordinal(),
                *(line["a1"], line["a2"], line["b1"], line["b2"]),
                lead=1 if line["winner"] == "a" else -1,
            )
            for line in csv.DictReader(file)
        )


def real(path: Path) -> Iterator[Target]:
    results = read_results(path)
    print()
    row(path.name, "Tuned on the first 30%", "Log-loss", "Tuned on the scored part", "Log-loss")
    ours = log_loss(results, raters.model(results))
    row("This model", f"chose the width {rate(results).belief.width:.2f}", ours, "", "")

    def compare(rival: Rival) -> Target:
        walk = cache(lambda settings: rival.walk(results, *settings))
        fair = tune(rival, lambda settings: log_loss(results, walk(settings), tuning=True))
        best = tune(rival, lambda settings: log_loss(results, walk(settings)))
        theirs = log_loss(results, walk(fair))
        row(rival.name, _named(fair), theirs, _named(best), log_loss(results, walk(best)))
        return f"{path.name}: no worse than {rival.name}", ours <= theirs

    yield from map(compare, result_rivals(k=32.0, beta=1.0))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=30, help="simulated clubs: 2 or more, or 0 for none")
    parser.add_argument("--data", type=Path, help="a folder of CSV files: date, a1, a2, b1, b2, winner")
    parser.add_argument("--first-seed", type=int, default=1)
    options = parser.parse_args()
    files = sorted(options.data.glob("*.csv")) if options.data else []
    if options.data and not files:
        parser.error(f"there is no CSV file in {options.data}")
    with threadpool_limits(1, "blas"):
        seeds = range(options.first_seed, options.first_seed + options.seeds)
        targets = list(simulated(seeds)) if seeds else []
        targets += [target for path in files for target in real(path)]
    print("" if files else "\nReal results were not compared: name their folder with --data.\n")
    for name, met in targets:
        print("met:   " if met else "MISSED:", name)
    return 0 if all(met for _, met in targets) else 1


if __name__ == "__main__":
    sys.exit(main())
