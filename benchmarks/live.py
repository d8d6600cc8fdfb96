"""Streams beside polling, on PostgreSQL and Redis: a second phone, a quiet evening, and many idle streams."""

import argparse
import asyncio
import statistics
import time
from collections.abc import Iterator
from contextlib import contextmanager

from playwright.sync_api import Browser

from benchmarks import table_page
from benchmarks.hall import (
    Connection,
    Page,
    Phone,
    Screen,
    Table,
    Tally,
    enter_hand,
    seat_tables,
    settle_down,
    sleep_until,
    watched,
)
from benchmarks.harness import Installation, Line, cpu_of, installation
from tests.chromium import launched_chromium
from tests.services import Redis, Server, Service, Worker

WAYS = ("streams", "polling")
TAPS = 20
CLUBS, HAND_SECONDS = 60, 180
MATCH = "/c/{club}/matches/{match}/"
# A page is rendered once for a hand however its readers hear of it, so the ratio depends on which are open.
VIEWERS = {"its match": [MATCH] * 5, "three pages": ["/c/{club}/", "/c/{club}/standings/", *[MATCH] * 3]}
IDLE_STREAMS, HANDS = 5000, 150

# Both pages are on one machine, so their clocks agree.
NOTE_TAPS = "addEventListener('click', () => { window.tappedAt = Date.now(); }, true)"
AWAIT_THE_NEXT_LINE = """() => { window.shown = new Promise((done) => {
  const lines = () => document.querySelectorAll(".play-hands .hand").length;
  const before = lines();
  new MutationObserver((_, observer) => {
    if (lines() === before) return;
    observer.disconnect();
    requestAnimationFrame(() => done(Date.now()));
  }).observe(document.body, { childList: true, subtree: true });
}); }"""


def follow_times(browser: Browser, url: str, *, streaming: bool) -> Iterator[float]:
    first = table_page.phone(browser, url)
    second = browser.new_page(service_workers="block")
    if not streaming:
        second.route("**/changes/**", lambda route: route.abort())
    second.goto(url)
    second.wait_for_selector("#question")
    first.evaluate(NOTE_TAPS)
    for number in range(TAPS):
        # Unevenly, so that the taps fall all over the second phone's polling interval.
        first.wait_for_timeout(number * 60)
        second.evaluate(AWAIT_THE_NEXT_LINE)
        table_page.enter_hand(first, number)
        yield second.evaluate("window.shown") - first.evaluate("window.tappedAt")
    first.close()
    second.close()


def second_phone(place: Installation, redis: Redis, seconds: int) -> None:
    token = place.site.found_club()
    with Server(place.site, "--workers", "2") as server, launched_chromium() as browser:
        for way in WAYS:
            url = server.url + table_page.seated_table(Line(server.port), token, 0)
            times = list(follow_times(browser, url, streaming=way == "streams"))
            table_page.report(f"A second phone shows a hand, by {way}", times, 250)


@contextmanager
def cpu_used(services: dict[str, Service]) -> Iterator[dict[str, float]]:
    used = {name: -cpu_of(service) for name, service in services.items()}
    yield used
    for name, service in services.items():
        used[name] += cpu_of(service)


async def evening(
    way: str, pages: list[str], tables: list[Table], services: dict[str, Service], seconds: int
) -> float:
    """Milliseconds of CPU for one table and its screens, from one hand to the next."""
    tally = Tally()
    screens: list[Screen] = [Phone(table, tally) for table in tables]
    screens += [Page(table, tally, address) for table in tables for address in pages]
    for screen in screens:
        await screen.open(streaming=way == "streams")
    start, step = time.perf_counter(), HAND_SECONDS / len(tables)
    tally.reads.clear()
    each: dict[str, float] = {}

    async def play() -> None:
        with cpu_used(services) as used:
            for number in range(round(seconds / step)):
                await enter_hand(tables[number % len(tables)], tally, start + number * step)
            await sleep_until(start + seconds)
        each.update({name: 1000 * cpu / len(tally.entries) for name, cpu in used.items()})

    await watched(screens, [play()], tally)
    parts = ", ".join(f"{name} {cpu:.0f} ms" for name, cpu in each.items())
    reads = len(tally.reads) / len(tally.entries)
    print(f"  By {way}: {reads:.0f} reads; {parts}", end="; ")
    print(f"errors: {tally.errors or 'none'}")
    return sum(each.values())


def quiet_evening(place: Installation, redis: Redis, seconds: int) -> None:
    """Each table has a club to itself, so no two share a page. The worker's part is the same either way."""
    server = Server(place.site)
    tables = [seat_tables(server.port, f"evening-{number}", 1)[0] for number in range(CLUBS)]
    settle_down()
    services: dict[str, Service] = {"web": server, "PostgreSQL": place.postgres, "Redis": redis}

    async def evenings() -> None:
        # What a process does only once is not to fall on the first.
        for table in tables:
            await enter_hand(table, Tally(), 0)
        for name, pages in VIEWERS.items():
            print(f"CPU for a table and five viewers of {name}, at a hand every three minutes")
            streams, polling = [await evening(way, pages, tables, services, seconds) for way in WAYS]
            print(f"  Streams take {streams / polling:.2f} of polling's CPU (target 0.10)")

    with server, Worker(place.site):
        asyncio.run(evenings())


async def hold_streams(holding: Server, empty: Server, tables: list[Table]) -> None:
    """Hands go by turns to the server that holds the streams and to one that holds none."""
    address = f"/api/v1/clubs/{tables[0].club}/changes/?type=season.changed"
    lines = [Connection(holding.port) for _ in range(IDLE_STREAMS + 1)]
    streams = [line.stream(address) for line in lines]
    await anext(streams[0])
    before = sum(member.memory_info().rss for member in holding.family())
    for stream in streams[1:]:
        await anext(stream)
    with cpu_used({"web": holding}) as used:
        await asyncio.sleep(20)
    each = (sum(member.memory_info().rss for member in holding.family()) - before) / IDLE_STREAMS / 1000
    print(f"{IDLE_STREAMS} idle streams: {each:.0f} kB each (target 100), {used['web'] / 20:.0%} of a core")
    for table, where in zip(tables, ("their own club", "another club"), strict=True):
        ways = [(Connection(server.port, *table.connection.given), Tally()) for server in (holding, empty)]
        for _ in range(HANDS):
            for table.connection, tally in ways:
                await enter_hand(table, tally, time.perf_counter() + 0.03)
        beside, alone = (statistics.median(tally.entries) for _, tally in ways)
        errors = ways[0][1].errors | ways[1][1].errors or "none"
        print(f"A hand in {where} takes {beside / alone:.2f}× as long (target 1.2×); errors: {errors}")
    for line in lines:
        line.close()


def idle_streams(place: Installation, redis: Redis, seconds: int) -> None:
    import resource

    most = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (min(most, 2 * IDLE_STREAMS), most))
    holding, empty = Server(place.site), Server(place.site)
    tables = [seat_tables(holding.port, slug, 1)[0] for slug in ("followed", "other")]
    with holding, empty:
        asyncio.run(hold_streams(holding, empty, tables))


PARTS = {"phone": second_phone, "evening": quiet_evening, "idle": idle_streams}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", action="append", choices=PARTS)
    parser.add_argument("--seconds", type=int, default=60, help="of the evening, in each way")
    options = parser.parse_args()
    with Redis() as redis, installation(REDIS_URL=redis.url) as place:
        for name in options.only or PARTS:
            PARTS[name](place, redis, options.seconds)


if __name__ == "__main__":
    main()
