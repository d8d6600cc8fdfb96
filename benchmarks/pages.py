"""Every page of a club of ten times the usual size, against the same page of a usual club.

python -m benchmarks.pages [--only NAME]
"""

import argparse
import time
from collections.abc import Iterator
from datetime import timedelta
from typing import Any

from benchmarks.harness import installation
from benchmarks.ratings.freshness import Size, make_club

SIZES = {"usual": Size(40, 2000, 10), "large": Size(400, 20_000, 100)}
PAIRS_TONIGHT = 20
MOST_TIMES, MOST_BYTES = 3, 300_000
ROUNDS = 5


def furnish(slug: str) -> dict[str, Any]:
    """A season with all the club's matches, and a Swiss in play. Returns the ids that addresses need."""
    from benchmarks.clubs import publish_everything
    from games.callers import system
    from games.operations.tables import add_table
    from leagues.operations.drawing import draw_round
    from leagues.operations.entrants import set_attendance
    from leagues.operations.events import add_event
    from leagues.operations.seasons import add_season
    from players.models import Club
    from players.operations.people import add_pair

    make_club(slug, SIZES[slug])
    caller, club = system("benchmark"), Club.objects.get(slug=slug)
    season = add_season(caller, club, "Always", club.tonight - timedelta(days=300), club.tonight)[0]
    club.matches.update(season=season)
    table, players = add_table(caller, club, "Table 1")[0], [player.id for player in club.players.all()]
    pairs = [add_pair(caller, club, players[2 * n : 2 * n + 2])[0].id for n in range(PAIRS_TONIGHT)]
    event = add_event(caller, club, "Swiss", "swiss", season=season.id)[0]
    set_attendance(caller, event, pairs)
    match = draw_round(caller, event, 1)[0].matches[0]
    publish_everything()
    ids = {"seasons": season, "events": event, "matches": match, "tables": table}
    return {kind: row.id for kind, row in ids.items()} | {
        "players": players[0],
        "pairs": pairs[0],
        "rounds": 1,
    }


def routes(patterns: Any, start: str = "/") -> Iterator[tuple[str, str]]:
    for each in patterns:
        route = start + str(each.pattern)
        yield from routes(each.url_patterns, route) if hasattr(each, "url_patterns") else [(each.name, route)]


def address(route: str, ids: dict[str, Any]) -> str | None:
    """Each blank takes the id of what the step before it names."""
    steps = route.split("/")
    filled = [
        ids.get(before) if "<" in step else step for before, step in zip(["", *steps], steps, strict=False)
    ]
    return None if None in filled else "/".join(map(str, filled))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", action="append")
    only = parser.parse_args().only
    with installation():
        from django.test import Client

        from avinas_club.pages.urls import urlpatterns
        from players.models import Club, Membership, User

        ids = {slug: furnish(slug) | {"c": slug} for slug in SIZES}
        client, user = Client(), User.objects.create_user("organiser")
        Membership.objects.bulk_create(
            Membership(user=user, club=club, role="organiser") for club in Club.objects.all()
        )
        client.force_login(user)

        def fetch(page: str) -> tuple[float, int]:
            started, response = time.perf_counter(), client.get(page, follow=True)
            is_page = response.status_code == 200 and response["Content-Type"].startswith("text/html")
            return time.perf_counter() - started, len(response.content) if is_page else 0

        missed = []
        print(f"{'The quickest of five':24}{'usual ms':>9}{'large ms':>10}{'ratio':>7}{'kB':>7}")
        for name, route in routes(urlpatterns):
            usual, large = (address(route, ids[slug]) for slug in SIZES)
            is_download = "." in route.rpartition("/")[2]
            if (
                not (route.startswith("/c/") and usual and large)
                or is_download
                or (only and name not in only)
            ):
                continue
            runs = [(fetch(usual), fetch(large)) for _ in range(ROUNDS)]
            (small, _), (big, size) = (min(side) for side in zip(*runs, strict=True))
            if size:
                print(
                    f"{name:24}{1000 * small:9.1f}{1000 * big:10.1f}{big / small:7.1f}{size / 1000:7.0f}",
                    flush=True,
                )
                missed += [name] * (big > MOST_TIMES * small or size > MOST_BYTES)
        print(
            f"Within {MOST_TIMES}× and {MOST_BYTES // 1000} kB: {'MISSED by ' + ', '.join(missed) if missed else 'met'}"
        )


if __name__ == "__main__":
    main()
