"""Knockout: a bracket whose ties are numbered from the top. None is an empty line."""

from collections.abc import Sequence

Tie = tuple[str | None, str | None]


def rounds_needed(entrants: int) -> int:
    return max(0, entrants - 1).bit_length()


def opening_ties(seeds: Sequence[str]) -> list[Tie]:
    """The first round, given the best seed first.

    The top seeds get the byes; the best two can meet only in the final, the best four only in the
    semi-finals, and so on.
    """
    lines = [0]
    while len(lines) < len(seeds):
        last = 2 * len(lines) - 1
        lines = [seed for line in lines for seed in (line, last - line)]
    return following_ties([seeds[line] if line < len(seeds) else None for line in lines] if seeds else [])


def following_ties(through: Sequence[str | None]) -> list[Tie]:
    """The next round, given who came through each tie. There is none after the final."""
    return list(zip(through[::2], through[1::2], strict=False))
