"""Swiss: pairs on like points meet, by one matching over the whole field."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

from leagues.draws.draw import Draw, Meeting, cheapest_matching, shuffled, times_met

NEAR = 12  # At least 2, so that neighbours can meet across the bye.


def draw_seeded(order: Sequence[str]) -> Draw:
    """A first round that keeps the best apart: the upper half meets the lower, and the last sits out."""
    half = len(order) // 2
    return Draw(list(zip(order[:half], order[half : 2 * half], strict=True)), list(order[2 * half :]))


def draw_swiss(points: Mapping[str, int], met: Iterable[Meeting], byes: Iterable[str], seed: str) -> Draw:
    """Draw the entrants in `points`, given the meetings and byes so far.

    The bye is for one of those who have had the fewest. Among such draws, in order: the fewest rematches,
    the bye on the fewest points, the least sum of gaps in points, and those gaps spread most evenly.
    """
    order = sorted(shuffled(points, seed), key=lambda entrant: -points[entrant])
    size, times, had = len(order), times_met(met), Counter(byes)
    if not order:
        return Draw([], [])
    scores = [points[entrant] for entrant in order]
    fewest_byes = min(had[entrant] for entrant in order)
    may_sit_out = {i for i, entrant in enumerate(order) if had[entrant] == fewest_byes}

    # One unit of each aim outweighs all that the aims below it can add up to.
    span = scores[0] - scores[-1] + 1
    per_gap = size * span * span
    per_bye_point = per_gap * size * span
    per_rematch = per_bye_point * span

    def gap_cost(i: int, j: int) -> int:
        gap = scores[i] - scores[j]
        return gap * per_gap + gap * gap

    def cost(i: int, j: int) -> int:
        if j == size:
            return (scores[i] - scores[-1]) * per_bye_point
        return times.get((order[i], order[j]), 0) * per_rematch + gap_cost(i, j)

    def match_within(reach: int) -> list[tuple[int, int]]:
        def opponents(i: int) -> list[int]:
            return [
                *range(i + 1, min(i + 1 + reach, size)),
                *([size] if size % 2 and i in may_sit_out else []),
            ]

        return cheapest_matching(size + size % 2, cost, ((i, j) for i in range(size) for j in opponents(i)))

    # Nothing beats neighbours playing each other without a rematch. A matching among near neighbours that
    # costs no more is therefore the best over the whole field, and far quicker to find in a large one.
    bye = [max(may_sit_out)] if size % 2 else []
    playing = [i for i in range(size) if i not in bye]
    floor = sum(cost(i, size) for i in bye) + sum(map(gap_cost, playing[::2], playing[1::2]))
    matching = match_within(NEAR)
    if sum(cost(i, j) for i, j in matching) > floor:
        matching = match_within(size)
    return Draw(
        [(order[i], order[j]) for i, j in matching if j < size], [order[i] for i, j in matching if j == size]
    )
