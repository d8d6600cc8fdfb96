"""Ways to run a tournament that fit the pairs, the tables and the hours that there are."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from math import ceil
from statistics import quantiles
from typing import Any

from leagues.draws.groups import MAX_GROUPS
from leagues.draws.knockout import rounds_needed
from players.models import Club

USUAL_MINUTES = 45
CHANGE_OF_TABLES = 5
SHORTEST_ROUND = 20
FEWEST_TIMED = 10
MOST_IN_A_GROUP = 8
MOST_HOURS = 100


@dataclass(frozen=True)
class Plan:
    """`event` has its settings. `matches` is how many each round has, and `least_matches` how many everyone gets."""

    event: dict[str, Any]
    matches: Sequence[int]
    least_matches: int
    tables: int
    pace: int

    @property
    def rounds(self) -> int:
        return len(self.matches)

    @property
    def sittings(self) -> int:
        """With too few tables, a round is played in turns."""
        return sum(ceil(count / self.tables) for count in self.matches)

    @property
    def minutes(self) -> int:
        return self.sittings * self.pace


def own_pace(club: Club) -> int | None:
    """Minutes from one draw to the next. A round waits for its slow tables, so this is what four in five beat."""
    scored = club.matches.counted().filter(
        result__isnull=True, ruling__isnull=True, cut_short=False, hands_played__gt=1
    )
    times = scored.order_by("-played_at").values_list("began_at", "ended_at")[:200]
    minutes = [(ended - began).total_seconds() / 60 for began, ended in times if began and ended]
    # The others were typed in afterwards, or left overnight.
    minutes = [each for each in minutes if 5 <= each <= 240]
    return round(quantiles(minutes, n=5)[-1]) + CHANGE_OF_TABLES if len(minutes) >= FEWEST_TIMED else None


def plans_for(pairs: int, tables: int, minutes: int, pace: int) -> list[Plan]:
    """Up to three that fit, the fullest of each kind. Where too few do, rounds are cut short by the clock."""
    # For two pairs, every format is the same one match.
    formats = (_round_robins, _swisses, _knockouts) if pairs > 2 else (_round_robins,)
    kinds = [
        [Plan(event, matches, least, tables, pace) for event, matches, least in kind(pairs)]
        for kind in formats
    ]
    found: list[Plan] = []
    for kind in kinds:
        found += [plan for plan in kind if plan.minutes <= minutes][:1]
    for kind in (kind for kind in kinds if not any(plan in found for plan in kind)):
        timed = (_timed(plan, minutes) for plan in kind[::-1])
        found += [plan for plan in timed if plan][: 1 if len(found) < 2 else 0]
    return found


def _timed(plan: Plan, minutes: int) -> Plan | None:
    length = (minutes // plan.sittings - CHANGE_OF_TABLES) // 5 * 5
    if length < SHORTEST_ROUND or plan.sittings > plan.rounds:
        return None
    return replace(plan, event=plan.event | {"round_minutes": length}, pace=length + CHANGE_OF_TABLES)


# Each gives the settings, the matches of each round and the matches that everyone gets; the fullest first.
Outline = tuple[dict[str, Any], list[int], int]


def _round_robins(pairs: int) -> Iterator[Outline]:
    yield {"format": "round_robin"}, _all_meet([pairs]), pairs - 1
    for groups in range(max(2, ceil(pairs / MOST_IN_A_GROUP)), min(pairs // 3, MAX_GROUPS) + 1):
        sizes = [(pairs + place) // groups for place in range(groups)]
        # Two from each group where that leaves at least half out, else the winners.
        for size in (1 << rounds_needed(2 * groups), 1 << rounds_needed(groups)):
            if size <= max(2, pairs // 2):
                event = {"format": "round_robin", "groups": groups, "playoff": _play_off(size)}
                yield event, _all_meet(sizes) + _bracket(size), min(sizes) - 1


def _swisses(pairs: int) -> Iterator[Outline]:
    """Fewer rounds than it takes to find a winner are a lottery, and many more force rematches."""
    needed = rounds_needed(pairs)
    for rounds in range(min(needed + 3, max(needed, pairs - 2)), max(needed - 1, 1) - 1, -1):
        event, matches = {"format": "swiss", "round_limit": rounds}, [pairs // 2] * rounds
        if pairs >= 8 and rounds >= needed:
            yield event | {"playoff": _play_off(4)}, matches + _bracket(4), rounds - pairs % 2
        yield event, matches, max(1, rounds - pairs % 2)


def _knockouts(pairs: int) -> Iterator[Outline]:
    yield {"format": "knockout", "playoff": {"third_place": pairs >= 4}}, _bracket(pairs), 1


def _play_off(size: int) -> dict[str, Any]:
    return {"size": size, "third_place": size >= 4}


def _all_meet(sizes: Sequence[int]) -> list[int]:
    lengths = [size - 1 + size % 2 for size in sizes]
    return [
        sum(size // 2 for size, length in zip(sizes, lengths, strict=True) if round < length)
        for round in range(max(lengths))
    ]


def _bracket(size: int) -> list[int]:
    """With a match for third place."""
    widths = [1 << power for power in reversed(range(rounds_needed(size)))]
    matches = [size - widths[0], *widths[1:]]
    return [*matches[:-1], matches[-1] + (size >= 4)]
