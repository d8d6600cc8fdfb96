"""A Swiss draw, stored and answered through the API, against a stock DRF create in the same run.

python -m benchmarks.draws [--rounds N]
"""

import argparse
import gc
import random
import statistics
import time
from typing import NamedTuple
from uuid import uuid4

from benchmarks.harness import cpu_of, installation, stock_create_cpu
from tests.services import Postgres

MOST_CREATES = 14
MOST_SECONDS = 3
EVENTS_OF_100 = 5


class Cost(NamedTuple):
    cpu: float
    database_cpu: float
    seconds: float
    stock_cpu: float


def draw_an_event(postgres: Postgres, pairs: int, rounds: int, groups: int | None = None) -> list[Cost]:
    """The cost of each round's draw. Results in between are by chance, and are not timed."""
    from django.test import Client

    from benchmarks.clubs import club_of
    from games.callers import system
    from games.operations.endings import set_result
    from leagues.operations.entrants import set_attendance
    from leagues.operations.events import add_event
    from players.models import Role
    from players.operations.tokens import issue_club_token
    from scoring.paper import PaperResult

    caller, chance = system("benchmark"), random.Random(pairs)
    club, made = club_of(f"club-{uuid4().hex}", pairs, 0)
    event = add_event(caller, club, "Open", "round_robin" if groups else "swiss", groups=groups)[0]
    set_attendance(caller, event, [pair.id for pair in made])
    client = Client(headers={"Authorization": f"Bearer {issue_club_token(club, Role.ORGANISER)[1]}"})
    costs = []
    for number in range(1, rounds + 1):
        stock = stock_create_cpu(50)
        gc.collect()  # The garbage of the untimed requests is not the draw's.
        database, cpu, clock = cpu_of(postgres), time.process_time(), time.perf_counter()
        response = client.post(f"/api/v1/events/{event.id}/rounds/", {"number": number}, "application/json")
        cpu, clock = time.process_time() - cpu, time.perf_counter() - clock
        costs.append(Cost(cpu, cpu_of(postgres) - database, clock, stock))
        if response.status_code != 201 or len(response.json()["matches"]) != pairs // 2:
            raise RuntimeError(f"Round {number} was not drawn: {response.content[:300]!r}")
        for match in response.json()["matches"] if number < rounds else ():
            set_result(caller, match["id"], PaperResult.from_dict({"winner": chance.choice("ab")}))
    return costs


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=9)
    rounds = parser.parse_args().rounds
    with installation() as (_, postgres):
        draw_an_event(postgres, 8, 2)  # Warms up imports and caches.
        events = [draw_an_event(postgres, 100, rounds) for _ in range(EVENTS_OF_100)]
        by_size = {100: [cost for costs in events for cost in costs]}
        by_size |= {pairs: draw_an_event(postgres, pairs, rounds) for pairs in (256, 500)}
        in_groups = draw_an_event(postgres, 256, min(rounds, 7), groups=32)
    print(f"Swiss draws of rounds 1 to {rounds}: median (and worst)")
    print(f"{'Pairs':>5}  {'× stock create':>16}  {'CPU, ms':>14}  {'PostgreSQL, ms':>14}  {'Waited, s':>14}")
    for pairs, costs in by_size.items():
        columns = [
            (16, 1, [cost.cpu / cost.stock_cpu for cost in costs]),
            (14, 0, [1000 * cost.cpu for cost in costs]),
            (14, 0, [1000 * cost.database_cpu for cost in costs]),
            (14, 2, [cost.seconds for cost in costs]),
        ]
        cells = (f"{statistics.median(v):.{d}f} ({max(v):.{d}f})".rjust(width) for width, d, v in columns)
        print(f"{pairs:>5}  {'  '.join(cells)}")
    swiss, grouped = (
        statistics.median(c.cpu / c.stock_cpu for c in costs) for costs in (by_size[256], in_groups)
    )
    verdict = "met" if grouped <= swiss else "MISSED"
    print(f"256 pairs in 32 groups: {grouped / swiss:.2f}× a Swiss round of as many: {verdict}")
    ratio = statistics.median(cost.cpu / cost.stock_cpu for cost in by_size[100])
    seconds = max(cost.seconds for cost in by_size[500])
    medians = sorted(statistics.median(cost.cpu / cost.stock_cpu for cost in costs) for costs in events)
    print(f"The {EVENTS_OF_100} events of 100 pairs had medians from {medians[0]:.1f}× to {medians[-1]:.1f}×")
    print(f"100 pairs within {MOST_CREATES}× a stock create: {'met' if ratio <= MOST_CREATES else 'MISSED'}")
    print(f"500 pairs within {MOST_SECONDS} s: {'met' if seconds <= MOST_SECONDS else 'MISSED'}")


if __name__ == "__main__":
    main()
