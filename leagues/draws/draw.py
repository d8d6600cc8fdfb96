"""What the formats share. Entrants are known by their ids."""

from collections import Counter
from collections.abc import Callable, Iterable
from itertools import combinations
from random import Random
from typing import NamedTuple

import rustworkx

Meeting = tuple[str, str]


class Draw(NamedTuple):
    """The meetings of pairs in one round, in the order of their tables, and who sits out."""

    meetings: list[Meeting]
    byes: list[str]

    def places(self) -> list["Place"]:
        return [*(Place.of(*meeting) for meeting in self.meetings), *map(Place.of, self.byes)]


class Place(NamedTuple):
    """One place of a draw, by the entrants on each side. With one side it is a bye, and with none it is empty."""

    a: tuple[str, ...] = ()
    b: tuple[str, ...] = ()

    @classmethod
    def of(cls, *keys: str | None) -> "Place":
        return cls(*((key,) for key in keys if key))


def shuffled(entrants: Iterable[str], seed: str) -> list[str]:
    """An order that depends on the seed and on who is there, not on the order given."""
    order = sorted(entrants)
    Random(seed).shuffle(order)
    return order


def times_met(meetings: Iterable[Meeting]) -> Counter[Meeting]:
    """How often each two have met, to be looked up in either order."""
    return Counter(key for a, b in meetings for key in ((a, b), (b, a)))


def cheapest_matching(
    size: int, cost: Callable[[int, int], int | None], allowed: Iterable[tuple[int, int]] | None = None
) -> list[tuple[int, int]]:
    """Pair off as many of `range(size)` as can be, at the least total cost. A cost of None forbids a pairing."""
    pairings = combinations(range(size), 2) if allowed is None else allowed
    edges = [(i, j, price) for i, j in pairings if (price := cost(i, j)) is not None]
    ceiling = 1 + max((price for _, _, price in edges), default=0)
    graph: rustworkx.PyGraph[int, int] = rustworkx.PyGraph()
    graph.add_nodes_from(range(size))
    graph.add_edges_from(edges)
    matching = rustworkx.max_weight_matching(graph, max_cardinality=True, weight_fn=ceiling.__sub__)
    # The library answers with a set, whose order varies from run to run.
    return sorted((min(edge), max(edge)) for edge in matching)
