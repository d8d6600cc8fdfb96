"""A championship on this machine: tables entering hands while viewers poll, against real processes."""

import argparse
import asyncio
import gc
import json
import random
import statistics
import time
from collections import Counter
from dataclasses import dataclass, field
from uuid import uuid4

from benchmarks.harness import cpu_of, installation
from tests.services import Redis, Server, Service, Worker

HAND_SECONDS, POLL_SECONDS = 5, 2
# At the start every viewer connects at once, to processes that have only just begun.
RUSH_SECONDS = 10


class Connection:
    """A kept-alive HTTP/1.1 connection, kept small: the load shares the cores with what it measures."""

    def __init__(self, port: int, bearer: str = "") -> None:
        self.port = port
        self.headers = (
            f"Host: 127.0.0.1\r\n{f'Authorization: Bearer {bearer}' if bearer else 'Accept: */*'}\r\n"
        )
        self.streams: tuple[asyncio.StreamReader, asyncio.StreamWriter] | None = None
        self.tags: dict[str, str] = {}

    async def ask(self, path: str, body: object = None) -> tuple[int, bytes]:
        reader, writer = self.streams = self.streams or await asyncio.open_connection("127.0.0.1", self.port)
        data = b"" if body is None else json.dumps(body).encode()
        extra = f"Content-Type: application/json\r\nContent-Length: {len(data)}\r\n" if data else ""
        extra += f"If-None-Match: {self.tags[path]}\r\n" if not data and path in self.tags else ""
        writer.write(
            f"{'POST' if data else 'GET'} /api/v1/{path} HTTP/1.1\r\n{self.headers}{extra}\r\n".encode()
            + data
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
    # How long each entry took, by when it was due.
    entries: dict[float, float] = field(default_factory=dict)
    answers: Counter[object] = field(default_factory=Counter)
    matches_ended: int = 0


async def enter_hand(table: Table, tally: Tally, due: float) -> None:
    """Timed from when the hand was due, so that a stall cannot hide by delaying the next one."""
    from benchmarks.clubs import USUAL_HANDS

    hand = {**table.chance.choice(USUAL_HANDS).as_dict(), "id": str(uuid4()), "after": table.last_hand}
    status, body = await table.connection.ask(f"matches/{table.match}/hands/", hand)
    tally.entries[due] = time.perf_counter() - due
    tally.answers[status] += 1
    table.last_hand = hand["id"]
    if b'"status":"finished"' in body:
        following = {"id": str(uuid4()), "sides": table.sides, "after": table.match}
        tally.answers[(await table.connection.ask("clubs/bench/matches/", following))[0]] += 1
        table.match, table.last_hand = str(following["id"]), None
        tally.matches_ended += 1


async def sleep_until(moment: float) -> float:
    await asyncio.sleep(max(0, moment - time.perf_counter()))
    return moment


async def play(table: Table, tally: Tally, start: float, seconds: int) -> None:
    start += table.chance.uniform(0, HAND_SECONDS)
    for elapsed in range(0, seconds, HAND_SECONDS):
        await enter_hand(table, tally, await sleep_until(start + elapsed))


async def watch(port: int, table: Table | None, tally: Tally, start: float, seconds: int) -> None:
    connection = Connection(port)
    for elapsed in range(0, seconds, POLL_SECONDS):
        await sleep_until(start + elapsed)
        path = f"matches/{table.match}/" if table else "clubs/bench/standings/?by=pairs"
        tally.answers[(await connection.ask(path))[0]] += 1


async def championship(port: int, tables: list[Table], viewers: int, seconds: int) -> tuple[Tally, Tally]:
    """First every table alone, one after another; then all of them at once, with the viewers."""
    idle, busy, chance = Tally(), Tally(), random.Random(1)
    for table in tables:
        await table.connection.ask(f"matches/{table.match}/")
        await enter_hand(table, idle, await sleep_until(time.perf_counter() + 0.04))
    start = time.perf_counter() + 1
    # Half of the viewers follow a match, and half the standings.
    watched = [tables[n // 2 % len(tables)] if n % 2 else None for n in range(viewers)]
    tasks = [play(table, busy, start, seconds) for table in tables]
    tasks += [watch(port, table, busy, start + chance.uniform(0, POLL_SECONDS), seconds) for table in watched]
    for result in await asyncio.wait_for(asyncio.gather(*tasks, return_exceptions=True), seconds + 120):
        if result:
            busy.answers[repr(result)] += 1
    return idle, busy


def seat_tables(port: int, count: int) -> list[Table]:
    """Each is some way into its match, so that matches end at their usual rate from the start."""
    from benchmarks.clubs import club_of, match_of, publish_everything, store, whole_match
    from games.keys import key_of
    from games.operations.tables import add_table

    club, pairs = club_of("bench", 2 * count, 4 * count)
    tables = []
    for number in range(count):
        chance, table = random.Random(number), add_table(club, f"Table {number + 1}")[0]
        whole = whole_match(chance)
        hands = whole[: chance.randrange(len(whole))]
        match = match_of(club, pairs[2 * number : 2 * number + 2], hands)
        match.table = table
        last = store([(match, hands)]).get(match.id)
        sides = {str(side): [str(id) for id in ids] for side, ids in match.sides.items()}
        tables.append(
            Table(Connection(port, key_of(table)), sides, str(match.id), str(last) if last else None, chance)
        )
    publish_everything()
    return tables


def memory(service: Service) -> str:
    return ", ".join(f"{member.memory_full_info().pss / 2**20:.0f}" for member in service.family())


def report(idle: Tally, busy: Tally) -> None:
    errors = sum(count for answer, count in busy.answers.items() if answer not in (200, 201, 304))
    print(f"{len(busy.entries)} hands, {busy.matches_ended} matches ended; {errors} errors")
    print(f"Answers: {dict(busy.answers)}")
    median, start = statistics.median(idle.entries.values()), min(busy.entries)
    print(f"Entry when idle: median {median * 1000:.1f} ms")
    for name, skipped in (("whole run", 0), (f"after the first {RUSH_SECONDS} s", RUSH_SECONDS)):
        cuts = statistics.quantiles(
            (took for due, took in busy.entries.items() if due >= start + skipped), n=100
        )
        times = f"median {cuts[49] * 1000:.1f} ms, p99 {cuts[98] * 1000:.1f} ms"
        print(f"Entry, {name}: {times}, {cuts[98] / median:.1f}× the idle median")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name, default in {"tables": 250, "viewers": 500, "seconds": 60}.items():
        parser.add_argument(f"--{name}", type=int, default=default)
    options = parser.parse_args()
    with Redis() as redis, installation(REDIS_URL=redis.url) as (site, postgres):
        server = Server(site, "--workers", "2")
        tables = seat_tables(server.port, options.tables)
        with server, Worker(site) as worker:
            # The load generator's own pauses would count against the server.
            gc.freeze()
            time.sleep(10)
            services = {"web": server, "worker": worker, "PostgreSQL": postgres, "Redis": redis}
            before = {name: cpu_of(service) for name, service in services.items()}
            idle, busy = asyncio.run(championship(server.port, tables, options.viewers, options.seconds))
            for name, service in services.items():
                print(
                    f"{name:11} CPU {cpu_of(service) - before[name]:5.1f} s; MB a process (PSS): {memory(service)}"
                )
    report(idle, busy)


if __name__ == "__main__":
    main()
