"""Groups: filling them, and who goes on from them or from one table."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import cycle, product
from math import inf
from string import ascii_uppercase
from typing import NamedTuple

MAX_GROUPS = 64
NAMES = [*ascii_uppercase, *map("".join, product(ascii_uppercase, repeat=2))][:MAX_GROUPS]


def fill_groups(seeds: Sequence[str], given: Mapping[str, str], count: int) -> dict[str, str]:
    """A group for each of `seeds` that `given` lacks: in a snake, passing over the groups that are fuller."""
    names = NAMES[:count]
    sizes = Counter(given[key] for key in seeds if key in given)
    snake: Iterator[str] = cycle([*names, *reversed(names)])
    filled = {}
    for key in seeds:
        if key not in given:
            least = min(sizes[name] for name in names)
            filled[key] = next(name for name in snake if sizes[name] == least)
            sizes[filled[key]] += 1
    return filled


class Contender(NamedTuple):
    key: str
    group: str
    rank: int
    points_a_match: Fraction
    decider: int | None


class Cut(NamedTuple):
    """Those who go `through`, best first, and those on both sides of the line who are `level`."""

    through: list[str]
    level: list[str]


def cut(contenders: Iterable[Contender], size: int) -> Cut:
    """The winners of the groups, then the seconds and so on; among them, by points a match.

    Where nothing separates them, those listed first go through, and are named as level.
    """

    def within(each: Contender) -> tuple[str, int, float]:
        return each.group, each.rank, inf if each.decider is None else each.decider

    placed: Counter[str] = Counter()
    listed = list(contenders)
    across = {}
    for each in sorted(listed, key=within):
        across[each.key] = placed[each.group], -each.points_a_match, within(each)[2]
        placed[each.group] += 1
    order = sorted(listed, key=lambda each: across[each.key])
    level = set()
    for measure in (within, lambda each: across[each.key]):
        straddling = set(map(measure, order[:size])) & set(map(measure, order[size:]))
        level |= {each.key for each in order if measure(each) in straddling}
    return Cut([each.key for each in order[:size]], [each.key for each in order if each.key in level])
