"""From a match's last hand to fresh standings and ratings, on PostgreSQL and Redis with real workers.

Exits 1 if a target is missed. The times are by the wall clock, so run it on a quiet machine.
"""

import argparse
import statistics
import sys
import time
from datetime import timedelta
from functools import partial
from itertools import islice
from pathlib import Path
from random import Random
from typing import NamedTuple

from benchmarks.harness import Line, cpu_of, installation
from benchmarks.ratings.clubs import lineups, play
from tests.services import Redis, Server, Site, Worker

TOPICS = ("standings", "ratings")
HALF_A_CAT = {"kind": "auction", "declarer": "b", "won": False, "margin": "no_points"}
TONIGHT = 0.5
POLL = 0.025
PATIENCE = 600
MOST_MEGABYTES = 500


class Size(NamedTuple):
    """`seconds` are the targets for the two topics."""

    players: int
    matches: int
    a_night: int
    seconds: tuple[float, float] | None = None


SIZES = {
    "usual": Size(200, 10_000, 20, (1, 2)),
    "long": Size(200, 100_000, 20, (12, 24)),
    "wide": Size(2000, 20_000, 100),
    "limit": Size(4000, 20_000, 100),
}


def make_club(slug: str, size: Size) -> tuple[str, list[str]]:
    """A third play in fixed pairs and the rest with anyone. Returns a token and four players."""
    from django.db import connection
    from django.utils import timezone

    from games.models import Match
    from games.totals import totals_of
    from players.models import Pair, Player, Role
    from players.operations.clubs import create_club
    from players.operations.tokens import issue_club_token
    from scoring.rules import STANDARD_RULES

    random, club = Random(slug), create_club(slug, slug)
    people = [Player(club=club) for _ in range(size.players)]
    for number, player in enumerate(people):
        player.set_name(f"Žaidėjas {number}", club.language)
    players = [str(player.id) for player in Player.objects.bulk_create(people)]
    tables = list(islice(lineups(random, players), size.matches))
    partners = {frozenset(side) for seats in tables for side in (seats[:2], seats[2:])}
    pairs = {two: Pair(club=club, first_id=min(two), second_id=max(two)) for two in partners}
    Pair.objects.bulk_create(pairs.values(), batch_size=2000)
    totals = [totals_of(Match(), play(random, 0)) for _ in range(1000)]
    now, rules = timezone.now(), STANDARD_RULES.as_dict()
    for start in range(0, size.matches, 1000):
        Match.objects.bulk_create(
            Match(
                club=club,
                rules=rules,
                played_at=now - timedelta(days=age // size.a_night),
                pair_a=pairs[frozenset(seats[:2])],
                pair_b=pairs[frozenset(seats[2:])],
                **dict(zip(("a1_id", "a2_id", "b1_id", "b2_id"), seats, strict=True)),
                **random.choice(totals),
            )
            for age, seats in enumerate(tables[start : start + 1000], start)
        )
    with connection.cursor() as cursor:
        cursor.execute("VACUUM ANALYZE")
    return issue_club_token(club, Role.ORGANISER)[1], players[:4]


def seconds_until_fresh(line: Line, slug: str, token: str, players: list[str]) -> list[float]:
    bearer = f"Bearer {token}"
    match = {"sides": {"a": players[:2], "b": players[2:]}, "hands": [HALF_A_CAT]}
    id = line.ask(f"clubs/{slug}/matches/", match, 201, Authorization=bearer).json()["id"]
    started = time.monotonic()
    assert line.ask(f"matches/{id}/hands/", HALF_A_CAT, 201, Authorization=bearer).json()["outcome"]
    fresh: dict[str, float] = {}
    while len(fresh) < len(TOPICS):
        if time.monotonic() - started > PATIENCE:
            raise TimeoutError(f"after {PATIENCE} s only {list(fresh)} are fresh")
        time.sleep(max(POLL, (time.monotonic() - started) / 50))
        for topic in TOPICS - fresh.keys():
            answer = line.ask(f"clubs/{slug}/{topic}/?by=players&limit=1", Authorization=bearer).json()
            if not answer["stale"]:
                fresh[topic] = time.monotonic() - started
    return [fresh[topic] for topic in TOPICS]


def seconds_until_tonight_is_fresh(line: Line, slug: str, token: str, rounds: int) -> list[float]:
    """Of the event's table and its season's. Each last hand comes while the all-time table of the last is at work."""
    ask = partial(line.ask, Authorization=f"Bearer {token}")
    days = {"starts_on": "2026-01-01", "ends_on": "2099-01-01"}
    season = ask(f"clubs/{slug}/seasons/", {"name": "Now", **days}, 201).json()["id"]
    event = ask(
        f"clubs/{slug}/events/", {"name": "Tonight", "format": "mixer", "season": season}, 201
    ).json()["id"]
    for player in ask(f"clubs/{slug}/players/?page_size={4 * rounds}").json()["results"]:
        ask(f"events/{event}/entrants/", {"player": player["id"]}, 201)
    samples = []
    for match in ask(f"events/{event}/rounds/", {"number": 1}, 201).json()["matches"]:
        ask(f"matches/{match['id']}/hands/", HALF_A_CAT, 201)
        time.sleep(1)
        started = time.monotonic()
        ask(f"matches/{match['id']}/hands/", HALF_A_CAT, 201)
        for scope in (f"event={event}", f"season={season}"):
            while ask(f"clubs/{slug}/standings/?by=players&limit=1&{scope}").json()["stale"]:
                time.sleep(POLL)
        samples.append(time.monotonic() - started)
    return samples


def peak_megabytes(worker: Worker) -> float:
    """Linux's high-water mark of the resident memory of the largest process."""
    statuses = (Path(f"/proc/{member.pid}/status").read_text() for member in worker.family())
    return max(int(status.split("VmHWM:")[1].split()[0]) for status in statuses) * 1024 / 1e6


def measure(site: Site, line: Line, name: str, rounds: int) -> bool:
    size = SIZES[name]
    token, players = make_club(name, size)
    with Worker(site, "--queue", TOPICS[0]) as first, Worker(site, "--queue", TOPICS[1]) as second:
        workers = (first, second)
        # The first run waits for the workers to start. The second lets their sweep's run go by.
        for _ in range(2):
            seconds_until_fresh(line, name, token, players)
        cpu_before = [cpu_of(worker) for worker in workers]
        samples = [seconds_until_fresh(line, name, token, players) for _ in range(rounds)]
        met = True
        for index, (topic, worker) in enumerate(zip(TOPICS, workers, strict=True)):
            seconds, memory = [sample[index] for sample in samples], peak_megabytes(worker)
            median, cpu = statistics.median(seconds), (cpu_of(worker) - cpu_before[index]) / rounds
            verdict = ""
            if size.seconds:
                within = median <= size.seconds[index] and memory < MOST_MEGABYTES
                verdict, met = f"{size.seconds[index]} s: {'met' if within else 'MISSED'}", met and within
            print(
                f"| {size.players} | {size.matches} | {topic} | {median:.2f} s | {max(seconds):.2f} s "
                f"| {cpu:.2f} s | {memory:.0f} MB | {verdict} |",
                flush=True,
            )
        tonight = seconds_until_tonight_is_fresh(line, name, token, rounds)
        within = (median := statistics.median(tonight)) <= TONIGHT
        verdict = f"{TONIGHT} s: {'met' if within else 'MISSED'}"
        print(
            f"| {size.players} | {size.matches} | tonight | {median:.2f} s | {max(tonight):.2f} s | | | {verdict} |"
        )
    return met and within


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", action="append", choices=SIZES, help="may be repeated; all by default")
    parser.add_argument("--rounds", type=int, default=5)
    options = parser.parse_args()
    with Redis() as redis, installation(REDIS_URL=redis.url) as (site, _), Server(site) as server:
        print("| Players | Matches | Table | Median | Slowest | Worker's CPU | Worker's peak | Target |")
        met = [measure(site, Line(server.port), name, options.rounds) for name in options.size or SIZES]
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
