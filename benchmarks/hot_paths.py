"""The CPU of the hottest requests, under granian on PostgreSQL, against the yardsticks in the same run."""

import argparse
import random
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from statistics import median
from typing import TYPE_CHECKING
from uuid import uuid4

from benchmarks.harness import Line, Work, cpu_per_request, installation, ratios
from tests.services import Server

if TYPE_CHECKING:
    from players.models import Club, Pair

HAND = {"kind": "sevens", "declarer": "a2", "sevens": 2, "won": True}


def entering(line: Line, club: "Club", pairs: "list[Pair]", number: int, count: int) -> Callable[[], object]:
    """Each call enters hand `number` of another match, as a phone does: with a table's key, `id` and `after`."""
    from benchmarks.clubs import SEVENS_HANDS, match_of, store
    from games.keys import key_of
    from games.operations.tables import add_table
    from players.changes import SYSTEM

    chance, table = random.Random(number), add_table(SYSTEM, club, f"Hand {number}")[0]
    sheets = [chance.choices(SEVENS_HANDS, k=number - 1) for _ in range(count)]
    rows = [(match_of(club, chance.sample(pairs, 2), hands), hands) for hands in sheets]
    for match, _ in rows:
        match.table = table
    last, waiting, bearer = store(rows), [match.id for match, _ in rows], f"Bearer {key_of(table)}"

    def enter() -> None:
        match = waiting.pop()
        body = {**HAND, "id": uuid4(), "after": last.get(match)}
        line.ask(f"matches/{match}/hands/", body, 201, Authorization=bearer)

    return enter


def polling(line: Line, club: "Club", *, with_key: bool) -> Callable[[], object]:
    from games.keys import key_of

    match = club.matches.filter(status="playing").select_related("table").earliest("created_at")
    assert match.table
    headers = {"Authorization": f"Bearer {key_of(match.table)}"} if with_key else {}
    tag = line.ask(f"matches/{match.id}/", None, 200, **headers).etag
    return lambda: line.ask(f"matches/{match.id}/", None, 304, If_None_Match=tag, **headers)


def copy_standings(line: Line, path: str) -> None:
    from benchmarks.stock.models import StockStanding

    rows, columns = line.ask(path).json()["results"], [field.name for field in StockStanding._meta.fields]
    assert len(rows) == 100
    StockStanding._default_manager.bulk_create(StockStanding(**{c: row[c] for c in columns}) for row in rows)


def throughput(port: int, path: str, count: int) -> float:
    def read(_: int) -> None:
        line = Line(port)
        for _ in range(count):
            line.ask(path)

    started = time.perf_counter()
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(read, range(4)))
    return 4 * count / (time.perf_counter() - started)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=9)
    rounds, count = parser.parse_args().rounds, 200
    with installation() as (site, postgres):
        from benchmarks.clubs import club_of, publish_everything

        club, pairs = club_of("bench", 100, 400)
        publish_everything()
        with Server(site) as server:
            line, standings = Line(server.port), "clubs/bench/standings/?by=pairs"
            first, fortieth = (entering(line, club, pairs, n, count * (rounds + 1) + 1) for n in (1, 40))
            line.connection.close()
            copy_standings(line, standings)
            works: dict[str, Work] = {
                "bare view": (10 * count, lambda: line.ask("/api/stock/bare/")),
                "standings of 100 pairs": (5 * count, lambda: line.ask(standings)),
                "304, public": (5 * count, polling(line, club, with_key=False)),
                "304, table's key": (5 * count, polling(line, club, with_key=True)),
                "stock DRF list": (count // 2, lambda: line.ask("/api/stock/standings/")),
                "stock DRF create": (count, line.stock_create),
                "hand 1": (count, first),
                "hand 40": (count, fortieth),
            }
            cpu = cpu_per_request({"web": server, "database": postgres}, works, rounds)
            paths = (standings, 250), ("/api/stock/standings/", 50)
            rates = [[throughput(server.port, *each) for each in paths] for _ in range(rounds)]
    print(f"{'CPU a request':24}{'web ms':>8}{'PostgreSQL ms':>15}  web, as a ratio")
    for name, used in cpu.items():
        yardstick = "stock DRF create" if name.startswith(("hand", "stock")) else "bare view"
        web, database = (1000 * median(used[service]) for service in ("web", "database"))
        print(
            f"{name:24}{web:8.2f}{database:15.2f}  {ratios(used['web'], cpu[yardstick]['web'])} {yardstick}"
        )
    ours, stock = zip(*rates, strict=True)
    print(
        f"Standings: {median(ours):.0f} a second, {ratios(ours, stock)} the stock DRF list of the same rows"
    )


if __name__ == "__main__":
    main()
