"""Handing tasks over without ever making a request wait.

In the server, each queue has a thread. With Redis it passes tasks on to the broker; without, it runs them.
A task that is lost here is found again by the sweep.
"""

import logging
import threading
from collections.abc import Callable, Hashable
from queue import SimpleQueue

from celery import current_app
from django.conf import settings
from django.db import connections

QUEUES = ("standings", "ratings", "imports", "webhooks")
# A lane with no queue behind it: see `common.wakes`.
WAKES = "wakes"
# The sweep will have sent a newer message by then.
MESSAGE_LIFE = 120

log = logging.getLogger(__name__)
Job = tuple[Callable[..., None], tuple[Hashable, ...]]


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
            job[0](*job[1])


_lanes: dict[str, Lane] = {}


def start_lanes() -> None:
    for name in (*QUEUES, WAKES):
        _lanes[name] = Lane(name)
        _lanes[name].start()


def stop_lanes() -> None:
    """Waits for the jobs already added."""
    for lane in [_lanes.pop(queue) for queue in list(_lanes)]:
        lane.jobs.put(None)
        lane.join()


def aside(lane: str, work: Callable[..., None], *args: Hashable) -> None:
    """On the lane's thread; in a process that has none, at once."""
    if lane in _lanes:
        _lanes[lane].add((work, args))
    else:
        work(*args)


def enqueue(queue: str, task_name: str, *args: str) -> None:
    """Call it after the commit. A command without Redis leaves the work to the server's sweep."""
    if settings.REDIS_URL:
        aside(queue, _send, queue, task_name, args)
    elif queue in _lanes:
        aside(queue, _run, task_name, args)


def _run(task_name: str, args: tuple[str, ...]) -> None:
    current_app.tasks[task_name].apply(args)
    connections.close_all()


def _send(queue: str, task_name: str, args: tuple[str, ...]) -> None:
    try:
        current_app.tasks[task_name].apply_async(args, queue=queue, expires=MESSAGE_LIFE)
    except Exception as error:
        log.warning("The broker did not take a task; the sweep will send it again (%s)", type(error).__name__)
