"""Everyone who is not signed in sees the same page, so each process keeps one copy of it for them all."""

import threading
import time
from collections.abc import Callable, Hashable
from functools import lru_cache
from typing import NamedTuple

# At a championship a page changes with every hand, and rendering each change would take all the cores.
# So a page may use this much CPU at once, in seconds, and after that only this share of the time.
ALLOWANCE = 0.5
SHARE = 1 / 20
# An older copy is shown in place of a change only while the next is being rendered.
OLDEST = 10
# Should a tag ever miss a change, a new visitor still sees it after this long.
LIFE = 60


class Copy(NamedTuple):
    tag: str
    gzipped: bytes
    made: float


class SharedPage:
    def __init__(self) -> None:
        self.copy: Copy | None = None
        self.rendering = threading.Lock()
        # When the share of time will have paid for the rendering so far.
        self.paid_at = 0.0

    def latest(self, tag: str, render: Callable[[], bytes]) -> Copy:
        """The copy for `tag`, or a recent one while the page is being rendered or has used up its share."""
        copy, now = self.copy, time.monotonic()
        if copy and now < copy.made + LIFE:
            rests = now < min(copy.made + OLDEST, self.paid_at - ALLOWANCE / SHARE)
            if copy.tag == tag or rests or self.rendering.locked():
                return copy
        with self.rendering:
            if self.copy is None or self.copy is copy:
                started = time.thread_time()
                self.copy = Copy(tag, render(), time.monotonic())
                owed = max(self.paid_at, now) + (time.thread_time() - started) / SHARE
                self.paid_at = min(owed, self.copy.made + OLDEST + ALLOWANCE / SHARE)
            return self.copy


@lru_cache(maxsize=512)
def shared_page(address: Hashable) -> SharedPage:
    return SharedPage()
