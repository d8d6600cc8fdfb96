"""Telling every web process that a club has changed. It only makes things quicker: each also asks the database."""

import asyncio
import logging
import os
import socket
from collections.abc import Callable
from functools import cache
from typing import Any
from uuid import UUID

import redis
import redis.asyncio
from django.conf import settings

from common.queueing import WAKES, aside

CHANNEL = "avinas.changes"
TIMEOUTS: dict[str, Any] = {"socket_connect_timeout": 1, "socket_timeout": 3}
PING_SECONDS = 20

log = logging.getLogger(__name__)
_listeners: list[Callable[[UUID], object]] = []


def wake(club_id: UUID) -> None:
    for listener in _listeners:
        listener(club_id)
    if settings.REDIS_URL:
        aside(WAKES, _publish, club_id)


def _this_process() -> str:
    return f"{os.getpid()}@{socket.gethostname()}"


@cache
def _client() -> redis.Redis:
    return redis.Redis.from_url(settings.REDIS_URL, **TIMEOUTS)


def _publish(club_id: UUID) -> None:
    try:
        _client().publish(CHANNEL, f"{club_id} {_this_process()}")
    except redis.RedisError as error:
        log.warning(
            "Redis did not pass a change on; streams will find it themselves (%s)", type(error).__name__
        )


async def listen(woken: Callable[[UUID], None]) -> None:
    """Calls `woken` on this event loop, from now on."""
    loop = asyncio.get_running_loop()
    _listeners.append(lambda club_id: loop.call_soon_threadsafe(woken, club_id))
    while settings.REDIS_URL:
        try:
            await _listen_to_redis(woken)
        except (redis.RedisError, OSError):
            await asyncio.sleep(1)


async def _listen_to_redis(woken: Callable[[UUID], None]) -> None:
    client = redis.asyncio.Redis.from_url(settings.REDIS_URL, decode_responses=True, **TIMEOUTS)
    async with client, client.pubsub(ignore_subscribe_messages=True) as channel:
        await channel.subscribe(CHANNEL)
        while True:
            if not (message := await channel.get_message(timeout=PING_SECONDS)):
                # A connection that has died in silence shows it only when it is written to.
                await channel.ping()
            elif message["type"] == "message":
                club_id, _, sender = message["data"].partition(" ")
                if sender != _this_process():
                    woken(UUID(club_id))
