"""Handing tasks over without ever making a request wait.

In the server, each queue has a thread. With Redis it passes tasks on to the broker; without, it runs them.
A task that is lost here is found again by the sweep.
"""

import logging
import threading
from collections.abc import Iterable
from queue import SimpleQueue
from typing import Any

from celery import current_app
from django.conf import settings
from django.db import connections

QUEUES = ("standings", "ratings", "imports")
# The sweep will have sent a newer message by then.
MESSAGE_LIFE = 120

log = logging.getLogger(__name__)
Job = tuple[str, tuple[Any, ...]]


class Lane(threading.Thread):
    """One queue's thread. A job that is already waiting is not added again."""

    def __init__(self, queue: str) -> None:
        super().__init__(name=queue, daemon=True)
        self.jobs: SimpleQueue[Job | None] = SimpleQueue()
        self.waiting: set[Job] = set()

    def add(self, job: Job) -> None:
        if job not in self.waiting:
            self.waiting.add(job)
            self.jobs.put(job)

    def run(self) -> None:
        while job := self.jobs.get():
            self.waiting.discard(job)
            if settings.REDIS_URL:
                _send(self.name, job)
            else:
                current_app.tasks[job[0]].apply(job[1])
                connections.close_all()


_lanes: dict[str, Lane] = {}


def start_lanes(queues: Iterable[str] = QUEUES) -> None:
    for queue in queues:
        _lanes[queue] = Lane(queue)
        _lanes[queue].start()


def stop_lanes() -> None:
    """Waits for the jobs already added."""
    for lane in [_lanes.pop(queue) for queue in list(_lanes)]:
        lane.jobs.put(None)
        lane.join()


def enqueue(queue: str, task_name: str, *args: str) -> None:
    """Call it after the commit. A command without Redis leaves the work to the server's sweep."""
    if lane := _lanes.get(queue):
        lane.add((task_name, args))
    elif settings.REDIS_URL:
        _send(queue, (task_name, args))


def _send(queue: str, job: Job) -> None:
    try:
        current_app.tasks[job[0]].apply_async(job[1], queue=queue, expires=MESSAGE_LIFE)
    except Exception as error:
        log.warning("The broker did not take a task; the sweep will send it again (%s)", type(error).__name__)
