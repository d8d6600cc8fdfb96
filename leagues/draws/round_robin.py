"""Round robin: everyone meets everyone, once in each leg."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations
from math import comb

from leagues.draws.draw import Draw, Meeting, cheapest_matching, shuffled, times_met


def meetings_left(entrants: Iterable[str], met: Iterable[Meeting], legs: int = 1) -> int:
    field = set(entrants)
    times = Counter(frozenset(meeting) for meeting in met if field.issuperset(meeting))
    return legs * comb(len(field), 2) - sum(min(legs, count) for count in times.values())


def draw_round_robin(entrants: Iterable[str], met: Sequence[Meeting], legs: int, seed: str) -> Draw:
    """The next round; it has no meetings once all are drawn. The seed is the same for every round."""
    order, times = shuffled(entrants, seed), times_met(met)
    leg = min((times[meeting] for meeting in combinations(order, 2)), default=legs)
    if leg >= legs:
        return Draw([], [])
    untouched = (meetings for meetings in _circle(order) if all(times[each] == leg for each in meetings))
    meetings = next(untouched, None) or _catch_up(order, times, legs)
    hosted = Counter(met)
    # A return match changes sides: in a league, side a is at home.
    meetings = [(b, a) if hosted[a, b] > hosted[b, a] else (a, b) for a, b in meetings]
    playing = {entrant for meeting in meetings for entrant in meeting}
    return Draw(meetings, [entrant for entrant in order if entrant not in playing])


def _circle(order: Sequence[str]) -> Iterator[list[Meeting]]:
    """The circle method, with sides alternating so that everyone is at home about every other round."""
    ring = order if len(order) % 2 else order[:-1]
    size = len(ring)
    for turn in range(size):
        meetings = []
        if size < len(order):
            meetings.append((ring[turn], order[-1]) if turn % 2 else (order[-1], ring[turn]))
        for step in range(1, size // 2 + 1):
            ahead, behind = ring[(turn + step) % size], ring[(turn - step) % size]
            meetings.append((ahead, behind) if step % 2 else (behind, ahead))
        yield meetings


def _catch_up(order: Sequence[str], times: Counter[Meeting], legs: int) -> list[Meeting]:
    """When the field has changed the circle no longer fits: those with most left to play go first."""
    left = [sum(max(0, legs - times[one, other]) for other in order if other != one) for one in order]

    def cost(i: int, j: int) -> int | None:
        so_far = times[order[i], order[j]]
        return so_far - (left[i] + left[j]) * len(order) * legs if so_far < legs else None

    return [(order[i], order[j]) for i, j in cheapest_matching(len(order), cost)]
