"""Importing 10,000 and 100,000 matches while a table goes on entering hands.

Each import is uploaded to a real server with a new database, and timed until it reads as done. On SQLite
the server does the work itself; on PostgreSQL a Celery worker does. On SQLite the slowest hand is
the one that met the last switch, so the next slowest is shown too.
"""

import argparse
import json
import sqlite3
import statistics
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager, suppress
from datetime import date, timedelta
from itertools import cycle
from pathlib import Path
from random import Random
from typing import NamedTuple

from benchmarks.harness import Line
from records.spreadsheets import Value, write_table
from tests.services import Postgres, Redis, Server, Service, Site, Worker

PLAYERS = 400
MATCHES_A_DAY = 30
TITLES = ("date", "a1", "a2", "b1", "b2", "marks_a", "marks_b", "rams_a", "rams_b")
HAND = {"kind": "sevens", "declarer": "a", "sevens": 1, "won": True}
PATIENCE = 900


class Figures(NamedTuple):
    seconds: float
    megabytes: float
    hand_times: list[float]
    longest_lock: float | None


def made_up_results(count: int) -> Iterator[list[Value]]:
    """Partners are drawn at random, so nearly every match brings new pairs: the dearest kind of file."""
    chance = Random(count)
    names = [f"Žaidėjas {number}" for number in range(PLAYERS)]
    for number in range(count):
        day = date(2026, 1, 1) - timedelta((count - number) // MATCHES_A_DAY)
        marks = chance.sample([12, chance.randrange(12)], 2)
        rams = chance.sample([0, chance.randrange(7)], 2)
        yield [day, *chance.sample(names, 4), *marks, *rams]


@contextmanager
def repeating(action: Callable[[], object], pause: float) -> Iterator[list[float]]:
    """Does it again and again on a thread, and gathers how long each took. A failure is raised at the end."""
    times: list[float] = []
    stop = threading.Event()

    def repeat() -> None:
        while not stop.wait(pause):
            started = time.perf_counter()
            action()
            times.append(time.perf_counter() - started)

    with ThreadPoolExecutor(1) as pool:
        running = pool.submit(repeat)
        try:
            yield times
        finally:
            stop.set()
        running.result()


def a_table(port: int, bearer: str) -> Callable[[], object]:
    """Each call enters one hand."""
    line = Line(port)

    def post(path: str, body: object) -> str:
        return str(line.ask(path, body, 201, Authorization=bearer).json()["id"])

    sides = {side: [post("clubs/club/players/", {"name": f"{side}{n}"}) for n in (1, 2)] for side in "ab"}
    matches = [post("clubs/club/matches/", {"sides": sides}) for _ in range(100)]
    turns = cycle(matches)
    return lambda: post(f"matches/{next(turns)}/hands/", HAND)


def upload(port: int, bearer: str, data: bytes, count: int) -> None:
    line = Line(port)
    head = b'--edge\r\nContent-Disposition: form-data; name="file"; filename="results"\r\n\r\n'
    headers = {"Authorization": bearer, "Content-Type": "multipart/form-data; boundary=edge"}
    line.connection.request("POST", "/api/v1/clubs/club/imports/", head + data + b"\r\n--edge--\r\n", headers)
    job = json.load(line.connection.getresponse())
    deadline = time.monotonic() + PATIENCE
    while job["status"] in ("waiting", "running") and time.monotonic() < deadline:
        time.sleep(0.1)
        job = line.ask(f"imports/{job['id']}/", Authorization=bearer).json()
    if job["created"]["matches"] != count:
        raise RuntimeError(f"the import did not finish: {job['status']} {job['errors'][:3]}")


def take_the_lock(path: Path) -> None:
    """Asks every 2 ms, so the wait is close to how long another held SQLite's write lock."""
    with closing(sqlite3.connect(path, timeout=0, isolation_level=None)) as database:
        for _ in range(30_000):
            with suppress(sqlite3.OperationalError):
                database.execute("BEGIN IMMEDIATE")
                return
            time.sleep(0.002)
        raise TimeoutError("the write lock was never free")


def measure(database: str, data: bytes, count: int) -> Figures:
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        variables = {"AVINAS_THROTTLE": "off"}
        if database == "postgres":
            variables["DATABASE_URL"] = stack.enter_context(Postgres(durable=True)).new_database()
            variables["REDIS_URL"] = stack.enter_context(Redis()).url
        site = Site(folder, None, **variables)
        importer: Service = stack.enter_context(Server(site))
        port, bearer = importer.port, f"Bearer {site.found_club()}"
        if database == "postgres":
            importer = stack.enter_context(Worker(site, "--queue=imports"))
        enter_a_hand = a_table(port, bearer)
        upload(port, bearer, b"name\nWarm-up", 0)
        sizes: list[int] = []
        with ExitStack() as meanwhile:
            meanwhile.enter_context(repeating(lambda: sizes.append(largest_process(importer)), 0.1))
            hand_times = meanwhile.enter_context(repeating(enter_a_hand, 0.2))
            locks = None
            if database == "sqlite":
                locks = meanwhile.enter_context(
                    repeating(lambda: take_the_lock(folder / "avinas.sqlite3"), 0.05)
                )
            started = time.perf_counter()
            upload(port, bearer, data, count)
            seconds = time.perf_counter() - started
        return Figures(seconds, max(sizes) / 1e6, hand_times, max(locks) if locks else None)


def largest_process(service: Service) -> int:
    return max(int(member.memory_info().rss) for member in service.family())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--database", choices=("sqlite", "postgres"), nargs="+", default=["sqlite", "postgres"]
    )
    parser.add_argument("--format", choices=("csv", "xlsx"), default="csv")
    parser.add_argument("--matches", type=int, nargs="+", default=[10_000, 100_000])
    options = parser.parse_args()
    files = {count: write_table(options.format, TITLES, made_up_results(count)) for count in options.matches}
    print("database   matches  seconds  × first  peak MB  hands  median ms  slowest ms  next ms  lock ms")
    for database in options.database:
        first = None
        for count, data in files.items():
            seconds, megabytes, hands, lock = measure(database, data, count)
            first = first or seconds
            print(
                f"{database:8} {count:9,} {seconds:8.1f} {seconds / first:8.1f} {megabytes:8.0f} {len(hands):6} "
                f"{statistics.median(hands) * 1000:10.0f} {max(hands) * 1000:11.0f} {sorted(hands)[-2] * 1000:8.0f} "
                + ("" if lock is None else f"{lock * 1000:8.0f}"),
                flush=True,
            )


if __name__ == "__main__":
    main()
