"""Counting requests in one process's memory: no lock and no network, so nothing to wait for and nothing to fail.

The `limits` library has no allowance for a burst, and no bound on the sources that it remembers.
"""

from collections.abc import Hashable
from functools import lru_cache
from ipaddress import IPv6Address, IPv6Network
from math import ceil
from time import monotonic

MOST_SOURCES = 50_000


class Rate:
    """A leaky bucket for each source. Threads that race may miss a count, which does no harm."""

    def __init__(self, per_second: int, burst: int) -> None:
        self.per_second = per_second
        self._step = 1 / per_second
        self._depth = burst / per_second
        self._empty_at: dict[Hashable, float] = {}

    def wait(self, source: Hashable) -> int:
        """Counts a request and returns 0, or returns the seconds until one would be allowed."""
        now = monotonic()
        empty_at = max(self._empty_at.get(source, now), now) + self._step
        if (early := empty_at - now - self._depth) > 1e-6:
            return ceil(early)
        if len(self._empty_at) >= MOST_SOURCES:
            self._empty_at = {}
        self._empty_at[source] = empty_at
        return 0


@lru_cache(maxsize=1024)
def network_of(address: str) -> str:
    """One IPv6 subscriber has a whole /64 to choose from."""
    try:
        parsed = IPv6Address(address)
    except ValueError:
        return address
    return str(parsed.ipv4_mapped or IPv6Network((int(parsed), 64), strict=False))
