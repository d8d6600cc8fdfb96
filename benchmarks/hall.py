"""Tables that enter hands, and screens that keep up with them as the product's scripts do."""

import asyncio
import gzip
import html
import json
import random
import re
import time
from collections import Counter
from collections.abc import AsyncIterator, Coroutine, Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any
from uuid import UUID, uuid4

# In seconds, as in static/js/live.js and static/js/table/polling.js.
FIRST_PAUSE, PHONE_POLLS, PHONE_AGES, TABLE_EVERY = 0.25, 1.2, 600, 3
# The server closes a line that has been idle for 30 s. A browser that loses that race asks again.
KEPT_ALIVE = 20
PHASES = random.Random(1)
Changes = list[dict[str, Any]]


class Connection:
    """A kept-alive HTTP/1.1 connection, kept small: the load shares the cores with what it measures."""

    def __init__(self, port: int, *headers: str) -> None:
        self.port, self.given = port, headers
        self.headers = "".join(f"{header}\r\n" for header in ("Host: 127.0.0.1", *headers))
        self.streams: tuple[asyncio.StreamReader, asyncio.StreamWriter] | None = None
        self.tags: dict[str, str] = {}
        self.heard: dict[str, str] = {}
        self.used_at = 0.0

    async def _start(self, line: str, extra: str, data: bytes = b"") -> tuple[int, asyncio.StreamReader]:
        if not self.streams or time.perf_counter() > self.used_at + KEPT_ALIVE:
            self.close()
            self.streams = await asyncio.open_connection("127.0.0.1", self.port)
        (reader, writer), self.used_at = self.streams, time.perf_counter()
        writer.write(f"{line} HTTP/1.1\r\n{self.headers}{extra}\r\n".encode() + data)
        status, *lines = (await reader.readuntil(b"\r\n\r\n")).decode().strip().split("\r\n")
        self.heard = dict(line.split(": ", 1) for line in lines)
        return int(status.split()[1]), reader

    async def ask(self, path: str, body: object = None) -> tuple[int, bytes]:
        data = b"" if body is None else json.dumps(body).encode()
        extra = f"Content-Type: application/json\r\nContent-Length: {len(data)}\r\n" if data else ""
        extra += f"If-None-Match: {self.tags[path]}\r\n" if not data and path in self.tags else ""
        status, reader = await self._start(f"{'POST' if data else 'GET'} {path}", extra, data)
        if "etag" in self.heard and not data:
            self.tags[path] = self.heard["etag"]
        return status, await reader.readexactly(int(self.heard.get("content-length", 0)))

    async def stream(self, path: str) -> AsyncIterator[Changes]:
        """Each chunk's changes, beginning with the greeting's."""
        status, reader = await self._start(f"GET {path}", "Accept: text/event-stream\r\n")
        while status == 200 and (size := int(await reader.readline(), 16)):
            lines = (await reader.readexactly(size + 2)).splitlines()
            yield [json.loads(line[6:]) for line in lines if line.startswith(b"data: ")]
        raise ConnectionError(f"a stream ended, with {status}")

    def close(self) -> None:
        if self.streams:
            self.streams[1].close()
        self.streams = None


@dataclass
class Table:
    connection: Connection
    club: str
    id: str
    sides: dict[str, list[str]]
    match: str
    last_hand: str | None
    chance: random.Random
    # A phone reads only once it has the answer to its hand.
    turn: asyncio.Lock = field(default_factory=asyncio.Lock)


@dataclass
class Tally:
    entries: list[float] = field(default_factory=list)
    reads: list[float] = field(default_factory=list)
    answers: Counter[object] = field(default_factory=Counter)
    matches_ended: int = 0

    @property
    def errors(self) -> dict[object, int]:
        return {answer: count for answer, count in self.answers.items() if answer not in (200, 201, 304)}


async def sleep_until(moment: float) -> float:
    await asyncio.sleep(max(0, moment - time.perf_counter()))
    return moment


async def enter_hand(table: Table, tally: Tally, due: float) -> None:
    """Timed from when the hand was due, so that a stall cannot hide by delaying the next one."""
    from benchmarks.clubs import USUAL_HANDS

    await sleep_until(due)
    hand = {**table.chance.choice(USUAL_HANDS).as_dict(), "id": str(uuid4()), "after": table.last_hand}
    async with table.turn:
        status, body = await table.connection.ask(f"/api/v1/matches/{table.match}/hands/", hand)
    tally.entries.append(time.perf_counter() - due)
    tally.answers[status] += 1
    table.connection.tags[f"/api/v1/matches/{table.match}/"] = table.connection.heard.get("etag", "")
    table.last_hand = hand["id"]
    if b'"status":"finished"' in body:
        following = {"id": str(uuid4()), "sides": table.sides, "after": table.match}
        tally.answers[(await table.connection.ask(f"/api/v1/clubs/{table.club}/matches/", following))[0]] += 1
        table.match, table.last_hand = str(following["id"]), None
        tally.matches_ended += 1


class Screen:
    """`open` it, and then `keep_up`: by its stream if it was opened with one, and else by polling."""

    every: float
    ages: float
    stream_address: str

    def __init__(self, table: Table, tally: Tally, *headers: str) -> None:
        self.table, self.tally = table, tally
        self.connection, self.line = (Connection(table.connection.port, *headers) for _ in range(2))
        self.stream: AsyncIterator[Changes] | None = None
        self.outdated = asyncio.Event()

    async def get(self, path: str) -> bytes:
        started = time.perf_counter()
        status, body = await self.connection.ask(path)
        self.tally.reads.append(time.perf_counter() - started)
        self.tally.answers[status] += 1
        return body

    async def fetch(self) -> None:
        raise NotImplementedError

    def hear(self, changes: Changes) -> None:
        self.outdated.set()

    async def pause(self) -> None:
        """Between fetches that follow changes."""

    async def open(self, *, streaming: bool) -> None:
        await self.fetch()
        if streaming:
            self.stream = self.line.stream(self.stream_address)
            await anext(self.stream)

    async def keep_up(self) -> None:
        try:
            await asyncio.gather(self._listen(), self._refresh())
        finally:
            self.connection.close()
            self.line.close()

    async def _listen(self) -> None:
        while self.stream:
            if changes := await anext(self.stream):
                self.hear(changes)

    async def _refresh(self) -> None:
        usual = self.ages if self.stream else self.every
        wait = PHASES.uniform(0, usual)
        while True:
            with suppress(TimeoutError):
                async with asyncio.timeout(wait):
                    await self.outdated.wait()
                await self.pause()
            self.outdated.clear()
            await self.fetch()
            wait = usual * PHASES.uniform(0.85, 1.15)


class Page(Screen):
    """It takes its stream and its pace from the page itself."""

    def __init__(self, table: Table, tally: Tally, address: str, event: UUID | None = None) -> None:
        super().__init__(table, tally, "X-Live: 1", "Accept-Encoding: gzip")
        self.address, self.event = address, event
        self.pace, self.fetched_at = FIRST_PAUSE, 0.0
        self.every = 0

    async def fetch(self) -> None:
        now = time.perf_counter()
        calm = now - self.fetched_at > 2 * self.pace
        self.pace, self.fetched_at = FIRST_PAUSE if calm else min(2 * self.pace, self.every), now
        table = self.table
        body = await self.get(self.address.format(club=table.club, match=table.match, event=self.event))
        if not self.every:
            given = dict(re.findall(r'data-(every|ages|stream)="(.*?)"', gzip.decompress(body).decode()))
            self.every, self.ages = int(given["every"]), int(given["ages"])
            self.stream_address = html.unescape(given["stream"])
            # A reader stays on the match that they opened.
            self.address = self.address.replace("{match}", table.match)
        if self.stream and self.connection.heard.get("x-live-behind") == "1":
            self.outdated.set()

    async def pause(self) -> None:
        await asyncio.sleep((self.fetched_at + self.pace - time.perf_counter()) * PHASES.uniform(0.85, 1.15))


class Phone(Screen):
    every, ages = PHONE_POLLS, PHONE_AGES

    def __init__(self, table: Table, tally: Tally) -> None:
        super().__init__(table, tally, *table.connection.given)
        self.stream_address = f"/api/v1/clubs/{table.club}/changes/?about={table.id}"
        self.polls, self.only_hands = 0, False
        # It is the phone that enters the hands, so it has their answers.
        self.connection.tags = table.connection.tags

    def hear(self, changes: Changes) -> None:
        hands = all((each["type"], each["match"]) == ("match.changed", self.table.match) for each in changes)
        self.only_hands = hands and (self.only_hands or not self.outdated.is_set())
        self.outdated.set()

    async def fetch(self) -> None:
        async with self.table.turn:
            pass
        table_too = not self.only_hands if self.stream else self.polls % TABLE_EVERY == 0
        self.polls, self.only_hands = self.polls + 1, False
        await self.get(f"/api/v1/matches/{self.table.match}/")
        if table_too:
            await self.get(f"/api/v1/tables/{self.table.id}/")


async def watched(screens: Iterable[Screen], play: Iterable[Coroutine[Any, Any, None]], tally: Tally) -> None:
    """The screens keep up until the play is over. Whatever goes wrong is tallied."""
    watching = [asyncio.create_task(screen.keep_up()) for screen in screens]
    results = await asyncio.wait_for(asyncio.gather(*play, return_exceptions=True), 900)
    for task in watching:
        task.cancel()
    for result in (*results, *await asyncio.gather(*watching, return_exceptions=True)):
        if isinstance(result, Exception):
            tally.answers[repr(result)] += 1


def seat_tables(port: int, slug: str, count: int, event: UUID | None = None) -> list[Table]:
    """In a new club. Each is some way into its match, so that matches end at their usual rate from the start."""
    from benchmarks.clubs import club_of, first_round, match_of, store, whole_match
    from games.keys import key_of
    from games.operations.tables import add_table
    from players.changes import SYSTEM

    club, pairs = club_of(slug, 2 * count, 4 * count)
    round = first_round(club, pairs, event) if event else None
    tables = []
    for number in range(count):
        chance, table = random.Random(f"{slug} {number}"), add_table(SYSTEM, club, f"Table {number + 1}")[0]
        whole = whole_match(chance)
        hands = whole[: chance.randrange(len(whole))]
        match = match_of(club, pairs[2 * number : 2 * number + 2], hands)
        match.table = table
        if round:
            match.event, match.round, match.slot = round.event, round, number
        last = store([(match, hands)]).get(match.id)
        sides = {str(side): [str(id) for id in ids] for side, ids in match.sides.items()}
        line = Connection(port, f"Authorization: Bearer {key_of(table)}")
        tables.append(
            Table(line, slug, str(table.id), sides, str(match.id), str(last) if last else None, chance)
        )
    return tables


def settle_down() -> None:
    from django.db import connection

    from benchmarks.clubs import publish_everything

    publish_everything()
    with connection.cursor() as cursor:
        # As PostgreSQL does by itself within a minute.
        cursor.execute("ANALYZE")
