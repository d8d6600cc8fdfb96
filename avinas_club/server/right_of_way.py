"""A process's threads share one interpreter, so a read lets the writes under way finish before it starts."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

# In seconds. A write that takes longer is waiting for something, and readers need not wait with it.
QUICK_WRITE = 0.03


class RightOfWay:
    def __init__(self) -> None:
        self.writes = 0
        self.last_began = 0.0
        self.all_written = threading.Condition()

    @contextmanager
    def claim(self) -> Iterator[None]:
        with self.all_written:
            self.writes += 1
            self.last_began = time.monotonic()
        try:
            yield
        finally:
            with self.all_written:
                self.writes -= 1
                if not self.writes:
                    self.all_written.notify_all()

    def give(self) -> None:
        with self.all_written:
            if self.writes:
                self.all_written.wait(self.last_began + QUICK_WRITE - time.monotonic())
