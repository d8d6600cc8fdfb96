"""Writes go first. Threads share a core evenly, so a crowd of readers would leave hands a fifth of it."""

from collections.abc import Iterator
from contextlib import contextmanager
from threading import Event
from time import monotonic

# In seconds. A write that is older is waiting for something other than a core.
LASTS = 0.2

_writes: dict[Event, float] = {}


@contextmanager
def right_of_way() -> Iterator[None]:
    _writes[done := Event()] = monotonic() + LASTS
    try:
        yield
    finally:
        del _writes[done]
        done.set()


def give_way() -> None:
    """Waits for the writes that are under way now. Long work calls it between its steps."""
    for done, until in _writes.copy().items():
        done.wait(until - monotonic())
