"""How true the chances are, and how quick: `python -m benchmarks.chances`."""

import argparse
from collections.abc import Iterator
from dataclasses import replace
from itertools import accumulate
from random import Random
from statistics import fmean
from time import process_time

from leagues.chances import USUAL, Chances, Frequencies, chances_for
from scoring.hands import Hand
from scoring.rules import HouseRules
from scoring.seats import FOUR_PLAYERS, BySide, Seating
from scoring.sheet import score

EVERY = 8
WRONG = {
    "half as many sevens hands": replace(USUAL, sevens=USUAL.sevens / 2),
    "sevens in five hands of six": replace(USUAL, sevens=5 / 6),
    "four times the knocks": replace(USUAL, knocks=(0.56, 0.40, 0.04)),
    "declarers win nine in ten": replace(USUAL, sevens_won=0.9, auction_won=0.9),
}
TABLES = {
    "usual rules": (FOUR_PLAYERS, HouseRules()),
    "with the dummy": (Seating(1, 2), HouseRules()),
    "to 6, a false bid loses": (FOUR_PLAYERS, HouseRules(6, false_bid="match")),
    "16 hands": (FOUR_PLAYERS, HouseRules(hand_limit=16)),
}

# What was forecast for side a, and what it got.
Forecast = tuple[float, float]


def forecasts(
    seating: Seating, rules: HouseRules, truth: Frequencies, matches: int, random: Random
) -> Iterator[Forecast]:
    """Matches are played out through `scoring`, and forecast on the way."""
    chances = chances_for(seating, rules)
    kinds, shares = zip(*truth.hands(), strict=True)
    weights = list(accumulate(shares))
    for _ in range(matches):
        hands: list[Hand] = []
        while not (sheet := score(hands, seating, rules=rules)).outcome:
            hands += random.choices(kinds, cum_weights=weights, k=40)
        got = {"a": 1.0, "b": 0.0, None: 0.5}[sheet.outcome.winner]
        # The same share of every match's hands: so many from each would give the short ones too much weight.
        for played in range(random.randrange(EVERY), sum(line.counted for line in sheet.lines), EVERY):
            then = score(hands[:played], seating, rules=rules)
            yield chances.of_a(then.marks, then.rams, played), got


def tenths(made: Iterator[Forecast]) -> list[tuple[float, float, int]]:
    """For forecasts from 0 to 0.1 and so on: their mean, how often they came true, and how many there were."""
    found: list[list[Forecast]] = [[] for _ in range(10)]
    for forecast in made:
        found[min(9, int(10 * forecast[0]))].append(forecast)
    return [
        (fmean(said for said, _ in each), fmean(got for _, got in each), len(each)) for each in found if each
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--matches", type=int, default=20_000)
    matches = parser.parse_args().matches
    print("The worst tenth's miss (target 0.03); making the table; a look-up (target 1 ms)")
    for name, (seating, rules) in TABLES.items():
        started = process_time()
        chances, made = Chances(seating, rules), process_time()
        for rams in range(200):
            chances.of_a(BySide(1, 2), BySide(rams, 0), 3)
        each = (process_time() - made) / 200
        miss = _miss(seating, rules, USUAL, matches)
        print(f"{name:<28} {miss:.3f} {1000 * (made - started):6.0f} ms {1000 * each:6.3f} ms")
    for name, truth in WRONG.items():
        print(f"{name:<28} {_miss(FOUR_PLAYERS, HouseRules(), truth, matches):.3f}")


def _miss(seating: Seating, rules: HouseRules, truth: Frequencies, matches: int) -> float:
    return max(
        abs(said - got) for said, got, _ in tenths(forecasts(seating, rules, truth, matches, Random(1)))
    )


if __name__ == "__main__":
    main()
