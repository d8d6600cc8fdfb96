"""The asynchronous front. It does all the waiting on the network, so a thread is taken only to run Django.

Django's own ASGI handler would start a thread for every request, without bound, and a2wsgi keeps one for as
long as a phone takes to send or to read.
"""

import asyncio
import io
import threading
from collections.abc import Awaitable, Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext, suppress
from functools import partial
from time import monotonic
from typing import Any, TypeVar

from django.core.handlers.asgi import ASGIRequest
from django.core.handlers.base import BaseHandler
from django.db import close_old_connections
from django.http import FileResponse, HttpResponse
from django.http.response import HttpResponseBase

from avinas_club.api.changes import EventStream
from avinas_club.server.hall.phones import phones
from avinas_club.server.limits import ARRIVED, MAX_REQUEST, READS, overloaded, stated_length
from avinas_club.server.streams import Stream, Streams
from common.addresses import in_a_hall
from common.right_of_way import give_way, right_of_way

THREADS = {"writes": 4, "reads": 4, "files": 2}
# A queue of reads this long, whose first has waited for so many seconds, takes no more. A page gives up after 8.
CROWD, PATIENCE = 100, 3
# In seconds: the longest pause in a body or in reading a stream, and the longest that a body may take.
SILENCE, DEADLINE = 20, 600
# For all the bodies that one process holds, since anyone may send one. A hand is under one piece, and needs none.
ROOM = 4 * MAX_REQUEST
PIECE = 64 * 1024

Message = dict[str, Any]
Receive = Callable[[], Awaitable[Message]]
Send = Callable[[Message], Awaitable[None]]
Result = TypeVar("Result")


class Pool:
    def __init__(self, name: str) -> None:
        self.threads = ThreadPoolExecutor(THREADS[name], name)
        self.began: dict[object, float] = {}

    def swamped(self) -> bool:
        return len(self.began) >= CROWD and monotonic() > next(iter(self.began.values())) + PATIENCE

    async def run(self, work: Callable[..., Result], *args: Any) -> Result:
        done = asyncio.get_running_loop().run_in_executor(self.threads, work, *args)
        self.began[done] = monotonic()
        try:
            return await done
        finally:
            del self.began[done]


class Front(BaseHandler):
    """Writes have threads of their own and go first, so that viewers cannot hold up a hand."""

    def __init__(self) -> None:
        self.load_middleware()
        self.writes, self.reads, self.files = map(Pool, THREADS)
        self.next_read = threading.Lock()
        self.bodies: dict[io.BytesIO, int] = {}
        self.streams = Streams()
        self.in_a_hall = in_a_hall()

    async def __call__(self, scope: Message, receive: Receive, send: Send) -> None:
        body = io.BytesIO()
        try:
            request = ASGIRequest(scope, body)
        except UnicodeDecodeError:
            await _send_whole(HttpResponse("The address is not UTF-8.\n", "text/plain", 400), send)
            return
        with phones.serving(request) if self.in_a_hall else nullcontext():
            await self.serve(request, body, receive, send)

    async def serve(self, request: ASGIRequest, body: io.BytesIO, receive: Receive, send: Send) -> None:
        try:
            response = await self.answer(request, body, receive)
        finally:
            self.bodies.pop(body, None)
        if isinstance(response, EventStream) and request.method == "GET":
            await self.hold_open(request, response, receive, send)
        elif isinstance(response, HttpResponse):
            await _send_whole(response, send)
        else:
            await self.send_file(response, send)

    async def answer(self, request: ASGIRequest, body: io.BytesIO, receive: Receive) -> HttpResponseBase:
        writes = request.method not in READS
        if writes and (refusal := await self.receive_body(request, body, receive)):
            return refusal
        request.META[ARRIVED] = monotonic()
        if writes:
            with right_of_way():
                return await self.writes.run(self.respond, request)
        if request.path_info.startswith(("/static/", "/healthz")):
            return await self.files.run(self.respond, request)
        return overloaded(request) if self.reads.swamped() else await self.reads.run(self.read, request)

    async def receive_body(
        self, request: ASGIRequest, body: io.BytesIO, receive: Receive
    ) -> HttpResponse | None:
        """Django would take a body of no stated length for an empty one, and half a form for the whole."""
        if stated_length(request) > MAX_REQUEST:
            return None
        deadline = monotonic() + DEADLINE
        with suppress(TimeoutError):
            while True:
                async with asyncio.timeout(min(SILENCE, deadline - monotonic())):
                    message = await receive()
                if message["type"] != "http.request":
                    break
                body.write(message.get("body", b""))
                if body.tell() > PIECE:
                    self.bodies[body] = body.tell()
                    if sum(self.bodies.values()) > ROOM:
                        return overloaded(request)
                if not message.get("more_body") or body.tell() > MAX_REQUEST:
                    request.META["CONTENT_LENGTH"] = str(body.tell())
                    body.seek(0)
                    return None
        text = "The request broke off before its end. Nothing was changed.\n"
        return HttpResponse(text, "text/plain", 408, headers={"Connection": "close"})

    def read(self, request: ASGIRequest) -> HttpResponseBase:
        # One at a time, or all that waited for a write would begin together and slow the next.
        with self.next_read:
            give_way()
        return self.respond(request)

    def respond(self, request: ASGIRequest) -> HttpResponseBase:
        """On a pool's thread, which lets go of the database before anything is sent."""
        response = self.get_response(request)
        if isinstance(response, HttpResponse):
            response.close()
        else:
            close_old_connections()
        return response

    async def send_file(self, response: Any, send: Send) -> None:
        if isinstance(response, FileResponse):
            response.block_size = PIECE
        pieces: Iterator[bytes] = iter(response)
        try:
            await _send_head(response, send)
            with suppress(TimeoutError):
                while (piece := await self.files.run(next, pieces, None)) is not None:
                    await _send_piece(send, DEADLINE, piece)
                await send({"type": "http.response.body"})
        finally:
            await self.files.run(response.close)

    async def hold_open(
        self, request: ASGIRequest, response: EventStream, receive: Receive, send: Send
    ) -> None:
        stream = Stream(request, response)
        if refusal := self.streams.refusal(request, stream):
            for name, value in response.items():
                if name.startswith("Access-Control-"):
                    refusal[name] = value
            await _send_whole(refusal, send)
            return
        del response["Content-Length"]
        response.content = b""
        self.streams.add(stream)
        gone = asyncio.create_task(_until_gone(receive, stream))
        try:
            await _send_head(response, send)
            with suppress(TimeoutError):
                await stream.pour(partial(_send_piece, send, SILENCE))
                await send({"type": "http.response.body"})
        finally:
            gone.cancel()
            self.streams.remove(stream)


async def _until_gone(receive: Receive, stream: Stream) -> None:
    while (await receive())["type"] != "http.disconnect":
        pass
    stream.add(None)


async def _send_head(response: HttpResponseBase, send: Send) -> None:
    headers = [*response.items(), *(("Set-Cookie", c.OutputString()) for c in response.cookies.values())]
    encoded = [(name.encode(), value.encode("latin-1")) for name, value in headers]
    await send({"type": "http.response.start", "status": response.status_code, "headers": encoded})


async def _send_whole(response: HttpResponse, send: Send) -> None:
    await _send_head(response, send)
    await send({"type": "http.response.body", "body": response.content})


async def _send_piece(send: Send, patience: float, piece: bytes) -> None:
    """It waits only once the line's buffers are full, which is when nobody reads."""
    async with asyncio.timeout(patience):
        await send({"type": "http.response.body", "body": piece, "more_body": True})
