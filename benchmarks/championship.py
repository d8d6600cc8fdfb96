"""A championship on this machine: tables enter hands while their phones and many pages keep up."""

import argparse
import asyncio
import gc
import statistics
import time
from contextlib import ExitStack
from itertools import cycle, islice
from uuid import uuid4

from benchmarks.hall import Page, Phone, Screen, Table, Tally, enter_hand, seat_tables, settle_down, watched
from benchmarks.harness import cpu_of, installation
from tests.services import Redis, Server, Service, Worker

HAND_SECONDS = 5
TARGET = 10
# The viewers are dealt out among these.
PAGES = [
    "/c/{club}/standings/",
    "/c/{club}/matches/{match}/",
    "/c/{club}/events/{event}/",
    "/c/{club}/matches/{match}/",
]
EVENTS = {"streams": uuid4(), "polling": uuid4()}


async def play(table: Table, tally: Tally, start: float, seconds: int) -> None:
    start += table.chance.uniform(0, HAND_SECONDS)
    for elapsed in range(0, seconds, HAND_SECONDS):
        await enter_hand(table, tally, start + elapsed)


async def championship(
    way: str, tables: list[Table], services: dict[str, Service], viewers: int, seconds: int
) -> None:
    """First every table alone, one after another; then all of them at once, with the screens."""
    idle, busy = Tally(), Tally()
    for table in tables:
        await table.connection.ask(f"/api/v1/matches/{table.match}/")
        await enter_hand(table, idle, time.perf_counter() + 0.04)
    screens: list[Screen] = [Phone(table, busy) for table in tables]
    for number, address in enumerate(islice(cycle(PAGES), viewers)):
        screens.append(Page(tables[number // 2 % len(tables)], busy, address, EVENTS[way]))
    for screen in screens:
        await screen.open(streaming=way == "streams")
    busy.reads.clear()
    before = {name: cpu_of(service) for name, service in services.items()}
    start = time.perf_counter() + 1
    await watched(screens, [play(table, busy, start, seconds) for table in tables], busy)
    print(f"By {way}: {len(busy.entries)} hands, {busy.matches_ended} matches ended, {len(busy.reads)} reads")
    for name, service in services.items():
        memory = ", ".join(f"{member.memory_full_info().pss / 2**20:.0f}" for member in service.family())
        print(f"  {name:11} CPU {cpu_of(service) - before[name]:5.1f} s; MB a process (PSS): {memory}")
    report(idle, busy)


def report(idle: Tally, busy: Tally) -> None:
    median = statistics.median(idle.entries)
    print(f"  Errors: {busy.errors or 'none'}\n  Entry when idle: median {median * 1000:.1f} ms")
    for name, times in (("Reads", busy.reads), ("Entry", busy.entries)):
        cuts = statistics.quantiles(times, n=100)
        print(f"  {name}: median {cuts[49] * 1000:.1f} ms, p99 {cuts[98] * 1000:.1f} ms")
    print(f"  The p99 of entry is {cuts[98] / median:.1f}× its idle median (target, by streams: {TARGET}×)")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name, default in {"tables": 250, "viewers": 500, "seconds": 60}.items():
        parser.add_argument(f"--{name}", type=int, default=default)
    parser.add_argument("--by", action="append", choices=EVENTS, help="only in this way")
    parser.add_argument("--embedded", action="store_true", help="one process on SQLite, as on a laptop")
    options = parser.parse_args()
    with ExitStack() as running:
        services: dict[str, Service] = {}
        if options.embedded:
            site = running.enter_context(installation(DATABASE_URL="")).site
        else:
            services["Redis"] = redis = running.enter_context(Redis())
            site, services["PostgreSQL"] = running.enter_context(installation(REDIS_URL=redis.url))
        server = Server(site, "--workers", "1" if options.embedded else "2")
        halls = {
            way: seat_tables(server.port, way, options.tables, EVENTS[way]) for way in options.by or EVENTS
        }
        settle_down()
        services["web"] = running.enter_context(server)
        if not options.embedded:
            services["worker"] = running.enter_context(Worker(site))
        # The load generator's own pauses would count against the server.
        gc.freeze()
        for way, tables in halls.items():
            time.sleep(10)
            asyncio.run(championship(way, tables, services, options.viewers, options.seconds))


if __name__ == "__main__":
    main()
