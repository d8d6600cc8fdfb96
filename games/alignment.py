"""Lining up two phones' runs of hands from one match. Pure: it knows nothing of what a hand is."""

from collections.abc import Callable, Sequence
from itertools import accumulate
from math import inf

# A line of the sheet: an index into the stored run, into the sent run, or into both.
Line = tuple[int | None, int | None]


def align(
    stored_at: Sequence[float], sent_at: Sequence[float | None], worth: Callable[[int, int], int]
) -> list[Line]:
    """Both runs in their own order, paired for the most `worth`, which is 0 for hands that are not alike.

    Of equally good pairings the one closest in time wins, then the earliest. Between pairs the earlier hand
    goes first, and a stored hand goes before a sent one whose time is not known.
    """
    stored, sent = _in_order(stored_at), _in_order([inf if at is None else at for at in sent_at])
    # The most worth, and the least time apart, for the two runs from each place on.
    best = [[(0, 0.0)] * (len(sent) + 1) for _ in range(len(stored) + 1)]

    def if_paired(i: int, j: int) -> tuple[int, float]:
        if not (gain := worth(i, j)):
            return -1, 0.0
        total, nearness = best[i + 1][j + 1]
        return total + gain, nearness - (0 if sent[j] == inf else abs(stored[i] - sent[j]))

    for i in reversed(range(len(stored))):
        for j in reversed(range(len(sent))):
            best[i][j] = max(if_paired(i, j), best[i + 1][j], best[i][j + 1])

    pairs, i, j = [], 0, 0
    while i < len(stored) and j < len(sent):
        if best[i][j] == if_paired(i, j):
            pairs.append((i, j))
            i, j = i + 1, j + 1
        elif best[i][j] == best[i + 1][j]:
            i += 1
        else:
            j += 1

    lines: list[Line] = []
    i = j = 0
    for next_i, next_j in [*pairs, (len(stored), len(sent))]:
        gap: list[tuple[float, Line]] = [(stored[n], (n, None)) for n in range(i, next_i)]
        gap += [(sent[n], (None, n)) for n in range(j, next_j)]
        lines += [line for _, line in sorted(gap, key=lambda timed: timed[0])]
        lines.append((next_i, next_j))
        i, j = next_i + 1, next_j + 1
    return lines[:-1]


def _in_order(times: Sequence[float]) -> list[float]:
    """A forgotten hand is entered late, but was played no later than those that follow it."""
    return list(accumulate(reversed(times), min))[::-1]
