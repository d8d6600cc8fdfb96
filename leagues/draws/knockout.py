"""Knockout: a bracket whose ties are numbered from the top. None is an empty line."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

Lines = tuple[str | None, str | None]


def rounds_needed(entrants: int) -> int:
    return max(0, entrants - 1).bit_length()


def opening_ties(seeds: Sequence[str]) -> list[Lines]:
    """The first round, given the best seed first.

    The top seeds get the byes; the best two can meet only in the final, the best four only in the
    semi-finals, and so on.
    """
    lines = [0]
    while len(lines) < len(seeds):
        last = 2 * len(lines) - 1
        lines = [seed for line in lines for seed in (line, last - line)]
    return following_ties([seeds[line] if line < len(seeds) else None for line in lines] if seeds else [])


def kept_apart(seeds: Sequence[str], group_of: Mapping[str, str]) -> list[Lines]:
    """`opening_ties`, in which those of one group meet as late as can be."""

    def lines(field: Sequence[str], size: int) -> list[str | None]:
        if size == 1:
            return [field[0] if field else None]
        return [line for half in _halves(field, group_of) for line in lines(half, size // 2)]

    return following_ties(lines(seeds, 2 ** rounds_needed(len(seeds))))


def _halves(seeds: Sequence[str], group_of: Mapping[str, str]) -> tuple[list[str], list[str]]:
    """Parts each two neighbours in the seeding, and each two in a group.

    Everyone is then to be parted from two others at most, in chains and rings of even length, so it can be done.
    """
    apart = defaultdict(list)
    groups = [[key for key in seeds if group_of[key] == group] for group in set(map(group_of.get, seeds))]
    for run in (seeds, *groups):
        for one, other in zip(run[::2], run[1::2], strict=False):
            apart[one].append(other)
            apart[other].append(one)
    lower: dict[str, bool] = {}
    for index, first in enumerate(seeds):
        # Where there is a choice, as in any bracket: 1 and 4 above, 2 and 3 below.
        waiting = [(first, index % 4 in (1, 2))]
        while waiting:
            key, below = waiting.pop()
            if key not in lower:
                lower[key] = below
                waiting += [(other, not below) for other in apart[key]]
    return [key for key in seeds if not lower[key]], [key for key in seeds if lower[key]]


def following_ties(through: Sequence[str | None]) -> list[Lines]:
    """The next round, given who came through each tie. There is none after the final."""
    return list(zip(through[::2], through[1::2], strict=False))
