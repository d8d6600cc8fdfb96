"""The open streams of one process. Each is a coroutine; one thread reads the database for them all."""

import asyncio
import logging
import sys
from collections import Counter, defaultdict
from collections.abc import Awaitable, Callable, Hashable, Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import cache
from time import monotonic
from uuid import UUID

from django.conf import settings
from django.db import close_old_connections
from django.http import HttpRequest, HttpResponse

from avinas_club.api.changes import Credential, EventStream, as_event
from avinas_club.server.limits import STREAMS_OF_A_CALLER, STREAMS_OF_A_PROCESS, refuse
from common import wakes
from common.rates import network_of
from common.refusals import Refusal
from common.right_of_way import give_way
from games.callers import Caller
from games.following import Batch, access_of
from players.changes import Type
from players.feed import ChangesLost, last_numbers
from players.models import Club

MOST_IN_A_PROCESS = 10_000
# For a token, a key or a session, and otherwise for an address. A whole hall may share either.
MOST_FOR_A_CALLER = 1000
# In seconds: how often the database is asked for what no wake has told of, and the least between two reads.
POLL, BREATH = 1, 0.05
# How often a stream's credential is tried again. It then gets a comment, to show that the line is alive.
CHECK = 20
# After a burst of so many sends, changes are gathered for so many seconds.
BURST, PACE = 20, 0.5
# Nothing more is read for a stream that has so many bytes waiting.
BACKLOG = 256 * 1024

log = logging.getLogger(__name__)
# What to send to a stream; None ends it.
News = list[tuple["Stream", bytes | None]]


class Stream:
    def __init__(self, request: HttpRequest, start: EventStream) -> None:
        address = network_of(request.META.get("REMOTE_ADDR", ""))
        self.follower, self.credential = start.follower, start.credential
        self.source: Hashable = address if self.follower.caller.kind == "anyone" else self.credential
        self.waiting = b": live\n\n" + start.content
        self.checked_at = monotonic()
        self.ended = False
        self.stirred = asyncio.Event()

    def add(self, text: bytes | None) -> None:
        self.waiting += text or b""
        self.ended |= text is None
        self.stirred.set()

    async def pour(self, send: Callable[[bytes], Awaitable[None]]) -> None:
        paid_at = 0.0
        while not self.ended:
            self.stirred.clear()
            text, self.waiting = self.waiting, b""
            await send(text)
            paid_at = max(paid_at, monotonic()) + PACE
            if (early := paid_at - monotonic() - BURST * PACE) > 0:
                await asyncio.sleep(early)
            await self.stirred.wait()


class Streams:
    def __init__(self) -> None:
        self.most = _room_for_streams()
        self.of_club: dict[UUID, set[Stream]] = defaultdict(set)
        self.of_source: Counter[Hashable] = Counter()
        self.count = 0
        self.woken: set[UUID] = set()
        self.stirred = asyncio.Event()
        self.reader = ThreadPoolExecutor(1, "streams")
        self.tasks: list[asyncio.Task[None]] = []

    def refusal(self, request: HttpRequest, stream: Stream) -> HttpResponse | None:
        if self.count >= self.most:
            return refuse(request, 503, "too_many_streams", STREAMS_OF_A_PROCESS, CHECK)
        if settings.THROTTLE and self.of_source[stream.source] >= MOST_FOR_A_CALLER:
            return refuse(
                request, 429, "too_many_streams", STREAMS_OF_A_CALLER, CHECK, most=MOST_FOR_A_CALLER
            )
        return None

    def add(self, stream: Stream) -> None:
        self.tasks = self.tasks or [
            asyncio.create_task(work) for work in (self._run(), wakes.listen(self.wake))
        ]
        self.of_club[stream.follower.club.id].add(stream)
        self.of_source[stream.source] += 1
        self.count += 1
        # A change may have come since the view looked.
        self.wake(stream.follower.club.id)

    def remove(self, stream: Stream) -> None:
        club_id = stream.follower.club.id
        self.of_club[club_id].remove(stream)
        self.of_source[stream.source] -= 1
        self.count -= 1
        if not self.of_club[club_id]:
            del self.of_club[club_id]
        if not self.of_source[stream.source]:
            del self.of_source[stream.source]

    def wake(self, club_id: UUID) -> None:
        if club_id in self.of_club:
            self.woken.add(club_id)
            self.stirred.set()

    async def _run(self) -> None:
        poll_at = 0.0
        while True:
            with suppress(TimeoutError):
                async with asyncio.timeout(poll_at - monotonic() if self.count else None):
                    await self.stirred.wait()
            self.stirred.clear()
            if polling := monotonic() >= poll_at:
                poll_at = monotonic() + POLL
            clubs, self.woken = self.of_club.keys() if polling else self.woken & self.of_club.keys(), set()
            await self._read({club_id: list(self.of_club[club_id]) for club_id in clubs}, polling)
            await asyncio.sleep(BREATH)

    async def _read(self, streams: dict[UUID, list[Stream]], polling: bool) -> None:
        reading = Reading()
        try:
            await asyncio.get_running_loop().run_in_executor(self.reader, reading.run, streams, polling)
        except Exception as error:
            log.warning("Streams cannot read the changes, and will try again: %s", error)
        for stream, text in reading.news:
            stream.add(text)
        for club_id in reading.unfinished:
            self.wake(club_id)


class Reading:
    """One visit to the database, on the reader's thread. What it has found holds even if it then fails."""

    def __init__(self) -> None:
        self.news: News = []
        self.unfinished: set[UUID] = set()
        self.clubs: dict[UUID, Club] = {}
        self.caller = cache(_caller)
        self.event = cache(as_event)

    def run(self, streams: dict[UUID, list[Stream]], polling: bool) -> None:
        try:
            last, overdue = last_numbers(streams) if polling else {}, monotonic() - CHECK
            due = [
                id for id, of_club in streams.items() if any(each.checked_at < overdue for each in of_club)
            ]
            self.look_up(due)
            for club_id, of_club in streams.items():
                level: dict[int, list[Stream]] = defaultdict(list)
                for stream in of_club:
                    if stream.checked_at < overdue and not self.still_allowed(stream, then=b":\n\n"):
                        continue
                    if len(stream.waiting) < BACKLOG and stream.follower.position != last.get(club_id):
                        level[stream.follower.position].append(stream)
                for position, together in level.items():
                    self.advance(club_id, position, together)
        finally:
            close_old_connections()

    def advance(self, club_id: UUID, position: int, streams: Iterable[Stream]) -> None:
        try:
            batch = Batch(club_id, position)
        except ChangesLost:
            # Whoever asks again is told why.
            self.news += [(stream, None) for stream in streams]
            return
        if batch.more:
            self.unfinished.add(club_id)
        if any(change.type == Type.CLUB_CHANGED for change in batch.changes):
            self.look_up([club_id])
            streams = filter(self.still_allowed, streams)
        for stream in streams if batch.changes else ():
            give_way()
            if changes := stream.follower.take(batch):
                self.news.append((stream, b"".join(map(self.event, changes))))

    def look_up(self, club_ids: list[UUID]) -> None:
        self.clubs |= Club.objects.only("public").in_bulk(club_ids)

    def still_allowed(self, stream: Stream, then: bytes = b"") -> bool:
        caller, club = self.caller(stream.credential), self.clubs.get(stream.follower.club.id)
        allowed = bool(caller and club and access_of(caller, club) == stream.follower.access)
        if then or not allowed:
            stream.checked_at = monotonic()
            self.news.append((stream, then if allowed else None))
        return allowed


def _caller(credential: Credential) -> Caller | None:
    try:
        return credential.caller()
    except Refusal:
        return None


def _room_for_streams() -> int:
    """Each is an open file, and they must leave some for hands."""
    if sys.platform == "win32":
        return MOST_IN_A_PROCESS
    import resource

    files = resource.getrlimit(resource.RLIMIT_NOFILE)[0]
    return MOST_IN_A_PROCESS if files == resource.RLIM_INFINITY else min(MOST_IN_A_PROCESS, files // 2)
