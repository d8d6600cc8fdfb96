"""Requests to a large club among many clubs, against the same requests to a small club alone in its database."""

import argparse
import statistics
import time
from collections.abc import Callable
from pathlib import Path

import psycopg
from django.db import connection

from benchmarks.harness import Line, installation
from benchmarks.hot_paths import entering
from tests.services import Server, Site

COUNT, ROUNDS = 30, 5
Requests = dict[str, Callable[[], object]]


def requests_to(line: Line, slug: str, matches: int) -> Requests:
    """Both clubs have 100 pairs, and every list a full page, so that the answers are of one size."""
    from benchmarks.clubs import club_of, publish_everything
    from players.models import Role
    from players.operations.tokens import issue_club_token

    club, pairs = club_of(slug, 100, matches, with_hands=True)
    enter = entering(line, club, pairs, 20, COUNT * (ROUNDS + 1))
    publish_everything()
    bearer = f"Bearer {issue_club_token(club, Role.VIEWER)[1]}"
    middle = club.matches.filter(status="finished").order_by("played_at")[matches // 2]
    playing = club.matches.filter(status="playing").earliest("created_at")
    listed = f"clubs/{slug}/matches/?page_size=10"
    paths = {
        "a match": f"matches/{playing.id}/",
        "standings": f"clubs/{slug}/standings/",
        "ratings": f"clubs/{slug}/ratings/",
        "players": f"clubs/{slug}/players/",
        "tables": f"clubs/{slug}/tables/",
        "matches": listed,
        "matches, half-way down": f"{listed}&until={middle.played_at.date()}",
        "matches in play": f"{listed}&status=playing",
        "a table's matches": f"{listed}&table={playing.table_id}",
        "a player's matches": f"{listed}&player={pairs[0].first_id}",
        "a pair's matches": f"{listed}&pair={pairs[0].id}",
    }

    def reading(path: str) -> Callable[[], object]:
        return lambda: line.ask(path, Authorization=bearer)

    return {"entering hand 20": enter} | {name: reading(path) for name, path in paths.items()}


def seconds_of(request: Callable[[], object]) -> float:
    started = time.perf_counter()
    request()
    return time.perf_counter() - started


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--matches", type=int, default=100_000)
    parser.add_argument("--clubs", type=int, default=1000)
    options = parser.parse_args()
    with installation() as (site, postgres):
        from avinas_club.server.database import disconnect
        from benchmarks.clubs import club_of

        # The small club's server gets a copy of the database as it is before the others are added.
        alone = Site(
            Path(site.env["AVINAS_DATA_DIR"]), None, **site.env | {"DATABASE_URL": postgres.url("small")}
        )
        small_server, large_server = Server(alone), Server(site)
        small = requests_to(Line(small_server.port), "small", 1000)
        connection.cursor().execute("ANALYZE")
        disconnect()
        with psycopg.connect(postgres.url("postgres"), autocommit=True) as admin:
            admin.execute(f"CREATE DATABASE small TEMPLATE {connection.settings_dict['NAME']}")
        for number in range(options.clubs - 2):
            club_of(f"club-{number}", 6, 20)
        large = requests_to(Line(large_server.port), "large", options.matches)
        connection.cursor().execute("VACUUM ANALYZE")
        connection.cursor().execute("CHECKPOINT")
        with connection.cursor() as cursor:
            cursor.execute("SELECT pg_database_size(current_database()), count(*) FROM games_enteredhand")
            size, hands = cursor.fetchone()
        print(f"{options.clubs} clubs, {hands} hands: {size / 2**20:.0f} MB")
        print(f"{'Median time':26}{'small ms':>9}{'large ms':>10}{'ratio':>7}")
        with small_server, large_server:
            for name in small:
                # Turn about, so that a drift in the machine's speed falls on both alike.
                times = [
                    (seconds_of(small[name]), seconds_of(large[name])) for _ in range(COUNT * (ROUNDS + 1))
                ]
                a, b = (statistics.median(side) for side in zip(*times[COUNT:], strict=True))
                print(f"{name:26}{a * 1000:9.2f}{b * 1000:10.2f}{b / a:7.2f}")


if __name__ == "__main__":
    main()
