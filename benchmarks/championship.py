"""A championship on this machine: tables entering hands while viewers poll, against real processes."""

import argparse
import asyncio
import gc
import json
import random
import statistics
import time
from collections import Counter
from contextlib import ExitStack
from dataclasses import dataclass, field
from itertools import cycle, islice
from uuid import uuid4

from benchmarks.harness import cpu_of, installation
from players.changes import SYSTEM
from tests.services import Redis, Server, Service, Worker

HAND_SECONDS, POLL_SECONDS, PAGE_SECONDS = 5, 2, 5
TARGET = 10
EVENT = uuid4()
PHASES = random.Random(1)
# The viewers are dealt out among these.
API = ["/api/v1/clubs/bench/standings/?by=pairs", "/api/v1/matches/{match}/"]
PAGES = [
    "/c/bench/standings/",
    "/c/bench/matches/{match}/",
    "/c/bench/events/{event}/",
    "/c/bench/matches/{match}/",
]
FROM_A_PAGE = ("X-Live: 1", "Accept-Encoding: gzip")


class Connection:
    """A kept-alive HTTP/1.1 connection, kept small: the load shares the cores with what it measures."""

    def __init__(self, port: int, *headers: str) -> None:
        self.port = port
        self.headers = "".join(f"{header}\r\n" for header in ("Host: 127.0.0.1", *headers))
        self.streams: tuple[asyncio.StreamReader, asyncio.StreamWriter] | None = None
        self.tags: dict[str, str] = {}

    async def ask(self, path: str, body: object = None) -> tuple[int, bytes]:
        reader, writer = self.streams = self.streams or await asyncio.open_connection("127.0.0.1", self.port)
        data = b"" if body is None else json.dumps(body).encode()
        extra = f"Content-Type: application/json\r\nContent-Length: {len(data)}\r\n" if data else ""
        extra += f"If-None-Match: {self.tags[path]}\r\n" if not data and path in self.tags else ""
        writer.write(
            f"{'POST' if data else 'GET'} {path} HTTP/1.1\r\n{self.headers}{extra}\r\n".encode() + data
        )
        status, *lines = (await reader.readuntil(b"\r\n\r\n")).decode().strip().split("\r\n")
        headers = dict(line.split(": ", 1) for line in lines)
        if "etag" in headers and not data:
            self.tags[path] = headers["etag"]
        return int(status.split()[1]), await reader.readexactly(int(headers.get("content-length", 0)))


@dataclass
class Table:
    connection: Connection
    sides: dict[str, list[str]]
    match: str
    last_hand: str | None
    chance: random.Random


@dataclass
class Tally:
    entries: list[float] = field(default_factory=list)
    polls: list[float] = field(default_factory=list)
    answers: Counter[object] = field(default_factory=Counter)
    matches_ended: int = 0


async def enter_hand(table: Table, tally: Tally, due: float) -> None:
    """Timed from when the hand was due, so that a stall cannot hide by delaying the next one."""
    from benchmarks.clubs import USUAL_HANDS

    hand = {**table.chance.choice(USUAL_HANDS).as_dict(), "id": str(uuid4()), "after": table.last_hand}
    status, body = await table.connection.ask(f"/api/v1/matches/{table.match}/hands/", hand)
    tally.entries.append(time.perf_counter() - due)
    tally.answers[status] += 1
    table.last_hand = hand["id"]
    if b'"status":"finished"' in body:
        following = {"id": str(uuid4()), "sides": table.sides, "after": table.match}
        tally.answers[(await table.connection.ask("/api/v1/clubs/bench/matches/", following))[0]] += 1
        table.match, table.last_hand = str(following["id"]), None
        tally.matches_ended += 1


async def sleep_until(moment: float) -> float:
    await asyncio.sleep(max(0, moment - time.perf_counter()))
    return moment


async def play(table: Table, tally: Tally, start: float, seconds: int) -> None:
    start += table.chance.uniform(0, HAND_SECONDS)
    for elapsed in range(0, seconds, HAND_SECONDS):
        await enter_hand(table, tally, await sleep_until(start + elapsed))


async def watch(port: int, address: str, table: Table, tally: Tally, start: float, seconds: int) -> None:
    """As a page does, it skips a poll that falls due while the last is unanswered."""
    is_page = address in PAGES
    connection, every = (
        Connection(port, *(FROM_A_PAGE if is_page else ())),
        PAGE_SECONDS if is_page else POLL_SECONDS,
    )
    start += PHASES.uniform(0, every)
    for elapsed in range(0, seconds, every):
        if start + elapsed < time.perf_counter():
            continue
        due = await sleep_until(start + elapsed)
        tally.answers[(await connection.ask(address.format(match=table.match, event=EVENT)))[0]] += 1
        tally.polls.append(time.perf_counter() - due)


async def championship(
    port: int, tables: list[Table], viewers: list[str], seconds: int
) -> tuple[Tally, Tally]:
    """First every table alone, one after another; then all of them at once, with the viewers."""
    idle, busy = Tally(), Tally()
    for table in tables:
        await table.connection.ask(f"/api/v1/matches/{table.match}/")
        await enter_hand(table, idle, await sleep_until(time.perf_counter() + 0.04))
    start = time.perf_counter() + 1
    tasks = [play(table, busy, start, seconds) for table in tables]
    for number, address in enumerate(viewers):
        table = tables[number // 2 % len(tables)]
        tasks.append(watch(port, address, table, busy, start, seconds))
    for result in await asyncio.wait_for(asyncio.gather(*tasks, return_exceptions=True), seconds + 120):
        if result:
            busy.answers[repr(result)] += 1
    return idle, busy


def seat_tables(port: int, count: int, *, in_event: bool) -> list[Table]:
    """Each is some way into its match, so that matches end at their usual rate from the start."""
    from django.db import connection

    from benchmarks.clubs import club_of, first_round, match_of, publish_everything, store, whole_match
    from games.keys import key_of
    from games.operations.tables import add_table

    club, pairs = club_of("bench", 2 * count, 4 * count)
    round = first_round(club, pairs, EVENT) if in_event else None
    tables = []
    for number in range(count):
        chance, table = random.Random(number), add_table(SYSTEM, club, f"Table {number + 1}")[0]
        whole = whole_match(chance)
        hands = whole[: chance.randrange(len(whole))]
        match = match_of(club, pairs[2 * number : 2 * number + 2], hands)
        match.table = table
        if round:
            match.event, match.round, match.slot = round.event, round, number
        last = store([(match, hands)]).get(match.id)
        sides = {str(side): [str(id) for id in ids] for side, ids in match.sides.items()}
        tables.append(
            Table(
                Connection(port, f"Authorization: Bearer {key_of(table)}"),
                sides,
                str(match.id),
                str(last) if last else None,
                chance,
            )
        )
    publish_everything()
    with connection.cursor() as cursor:
        # As PostgreSQL does by itself within a minute.
        cursor.execute("ANALYZE")
    return tables


def memory(service: Service) -> str:
    return ", ".join(f"{member.memory_full_info().pss / 2**20:.0f}" for member in service.family())


def report(idle: Tally, busy: Tally) -> None:
    errors = sum(count for answer, count in busy.answers.items() if answer not in (200, 201, 304))
    print(f"{len(busy.entries)} hands, {busy.matches_ended} matches ended; {errors} errors")
    print(f"Answers: {dict(busy.answers)}")
    median = statistics.median(idle.entries)
    print(f"Entry when idle: median {median * 1000:.1f} ms")
    for name, times in (("Polls", busy.polls), ("Entry", busy.entries)):
        cuts = statistics.quantiles(times, n=100)
        print(f"{name}: median {cuts[49] * 1000:.1f} ms, p99 {cuts[98] * 1000:.1f} ms")
    print(f"The p99 of entry is {cuts[98] / median:.1f}× its idle median (target {TARGET}×)")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name, default in {"tables": 250, "viewers": 500, "seconds": 60}.items():
        parser.add_argument(f"--{name}", type=int, default=default)
    parser.add_argument("--pages", action="store_true", help="the viewers poll pages, not the API")
    parser.add_argument("--embedded", action="store_true", help="one process on SQLite, as on a laptop")
    options = parser.parse_args()
    viewers = list(islice(cycle(PAGES if options.pages else API), options.viewers))
    with ExitStack() as running:
        services: dict[str, Service] = {}
        if options.embedded:
            site = running.enter_context(installation(DATABASE_URL="")).site
        else:
            services["Redis"] = redis = running.enter_context(Redis())
            site, services["PostgreSQL"] = running.enter_context(installation(REDIS_URL=redis.url))
        server = Server(site, "--workers", "1" if options.embedded else "2")
        tables = seat_tables(server.port, options.tables, in_event=options.pages)
        services["web"] = running.enter_context(server)
        if not options.embedded:
            services["worker"] = running.enter_context(Worker(site))
        # The load generator's own pauses would count against the server.
        gc.freeze()
        time.sleep(10)
        before = {name: cpu_of(service) for name, service in services.items()}
        idle, busy = asyncio.run(championship(server.port, tables, viewers, options.seconds))
        for name, service in services.items():
            print(
                f"{name:11} CPU {cpu_of(service) - before[name]:5.1f} s; MB a process (PSS): {memory(service)}"
            )
    report(idle, busy)


if __name__ == "__main__":
    main()
