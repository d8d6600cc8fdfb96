"""Names that may be one person's."""

import re
from collections.abc import Mapping
from functools import lru_cache
from uuid import UUID

from players.names import search_key

SHORTEST_MISSPELT = 6


class Lookalikes:
    """Finds a name that differs in its accents, in the order of its words, or by one slip of a finger.

    Looking for `slips` keeps a key for each letter of each name.
    """

    def __init__(self, names: Mapping[UUID, str], *, slips: bool = True) -> None:
        self.slips, self.known = slips, dict[str, UUID]()
        for id, name in names.items():
            self.add(id, name)

    def add(self, id: UUID, name: str) -> UUID:
        """Returns the earliest that it is like, which may be itself."""
        found = [self.known.setdefault(key, id) for key in _keys(name, self.slips)]
        return next((other for other in found if other != id), id)


def named_like(name: str, names: Mapping[UUID, str]) -> list[UUID]:
    """All of them; any that are spelt the same come first."""
    keys = set(_keys(name, True))
    alike = [id for id, other in names.items() if not keys.isdisjoint(_keys(other, True))]
    return sorted(alike, key=lambda id: names[id] != name)


@lru_cache(maxsize=4096)
def _keys(name: str, slips: bool) -> tuple[str, ...]:
    words = re.findall(r"[^\W_]+", plain := search_key(name))
    keys = [whole := "".join(words) or plain, "".join(sorted(words)) or whole]
    # Short names differ by a letter all the time, as do numbered ones, and Darius is not Marius.
    if slips and len(whole) >= SHORTEST_MISSPELT and whole.isalpha():
        keys += [whole[:place] + whole[place + 1 :] for place in range(1, len(whole))]
    return tuple(keys)
