"""A league's 4,950 fixtures, drawn on SQLite while a table enters hands and a guest arrives."""

import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from benchmarks.harness import Line
from benchmarks.imports import a_table, repeating
from tests.services import Server, Site

PAIRS = 100


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        site = Site(Path(folder), None, AVINAS_THROTTLE="off")
        with Server(site) as server, ThreadPoolExecutor(1) as organiser:
            line, bearer = Line(server.port), f"Bearer {site.found_club()}"

            def add(path: str, **body: object) -> str:
                return str(line.ask(path, body, 201, Authorization=bearer).json()["id"])

            event = add("clubs/club/events/", name="League", format="round_robin")
            for number in range(PAIRS):
                players = [add("clubs/club/players/", name=f"{name} {number}") for name in ("Ona", "Jonas")]
                add(f"events/{event}/entrants/", pair=add("clubs/club/pairs/", players=players))
            with repeating(a_table(server.port, bearer), 0.05) as hands:
                started, body = time.perf_counter(), {"starts_at": "2026-10-16T19:00:00Z"}
                drawing = organiser.submit(
                    Line(server.port).ask, f"events/{event}/fixtures/", body, 201, Authorization=bearer
                )
                time.sleep(0.2)
                add("clubs/club/players/", name="Guest")
                count = sum(len(round["matches"]) for round in drawing.result().json()["results"])
                seconds = time.perf_counter() - started
    print(
        f"{count} fixtures in {seconds:.1f} s; the slowest of {len(hands)} hands: {max(hands):.2f} s (target 1 s)"
    )


if __name__ == "__main__":
    main()
