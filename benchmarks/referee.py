"""Hands refereed a second on one core: `python -m benchmarks.referee`."""

import argparse
import json
from random import Random
from statistics import median
from time import process_time

from scoring.cards import Deal, Record, play_hand, referee
from scoring.rules import HouseRules
from scoring.seats import Seating

TARGET = 5000
TABLES = {"four": Seating(2, 2), "su Joneliu": Seating(1, 2), "two": Seating(1, 1)}


def full_records(count: int, seating: Seating, rules: HouseRules) -> list[str]:
    """Different hands as JSON, each played to the last card: the most work that a record can be."""
    random = Random(1)
    records: list[str] = []
    while len(records) < count:
        game = play_hand(Deal.shuffled(random, seating, random.choice(seating.seats), rules), random)
        if len(game.plays) == rules.pack:
            records.append(json.dumps(Record.of(game).as_dict()))
    return records


def hands_a_second(records: list[str]) -> float:
    started = process_time()
    for text in records:
        referee(Record.from_dict(json.loads(text))).hand()
    return len(records) / (process_time() - started)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--hands", type=int, default=1000, help="different hands for each table and pack")
    parser.add_argument("--runs", type=int, default=5)
    options = parser.parse_args()
    print(f"Hands refereed a CPU second, from JSON to result: median (range) of {options.runs} runs")
    for name, seating in TABLES.items():
        for pack in (32, 36):
            records = full_records(options.hands, seating, HouseRules(pack=pack))
            rates = [hands_a_second(records) for _ in range(options.runs)]
            print(
                f"{name:<10} {pack} cards {median(rates):>7,.0f} ({min(rates):,.0f} to {max(rates):,.0f})"
                f"  {median(rates) / TARGET:.1f}× the target of {TARGET:,}"
            )


if __name__ == "__main__":
    main()
