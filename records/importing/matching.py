"""Which of a file's matches a club has already, and which look like changed copies of those it has."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from datetime import date, datetime, time, timedelta
from functools import lru_cache
from typing import NamedTuple, TypeVar
from uuid import UUID

from django.db.models import Q

from games.models import Match, Status
from games.totals import replay
from players.models import Club

NEAR_IN_TIME = timedelta(days=31)
NO_TOTALS = (0, 0, 0, 0)
OTHER_WINNER = {"a": "b", "b": "a", "": ""}

Result = tuple[str, str, tuple[int, ...]]
Source = TypeVar("Source")


class Identity(NamedTuple):
    """A match as known by its day, players and result, whichever side is called a and whoever sat first."""

    day: date
    sides: tuple[tuple[int, ...], tuple[int, ...]]
    result: Result


def identity(day: date, a: Iterable[UUID | None], b: Iterable[UUID | None], result: Result) -> Identity:
    """`result` is the winner (or ""), the reason, and marks_a, marks_b, rams_a, rams_b."""
    first, second = (tuple(sorted(id.int for id in side if id)) for side in (a, b))
    if first < second:
        return Identity(day, (first, second), _as_compared(result, swapped=False))
    return Identity(day, (second, first), _as_compared(result, swapped=True))


@lru_cache(maxsize=10_000)
def _as_compared(result: Result, *, swapped: bool) -> Result:
    winner, reason, totals = result
    marks_a, marks_b, rams_a, rams_b = NO_TOTALS if reason in ("forfeit", "double_forfeit") else totals
    if swapped:
        return OTHER_WINNER[winner], reason, (marks_b, marks_a, rams_b, rams_a)
    return winner, reason, (marks_a, marks_b, rams_a, rams_b)


def stored_matches(club: Club, first: date, last: date) -> Iterator[tuple[Identity, UUID]]:
    """The decided matches around these days. So is a voided paper result: a file must not bring it back."""
    zone = club.zone
    start, end = (datetime.combine(day, time(), zone) for day in (first - NEAR_IN_TIME, last + NEAR_IN_TIME))
    matches = club.matches.filter(played_at__range=(start, end))
    columns = ("id", "played_at", "a1", "a2", "b1", "b2", "winner", "reason")
    totals = ("marks_a", "marks_b", "rams_a", "rams_b")
    decided = matches.exclude(reason="").values_list(*columns, *totals)
    for id, played_at, a1, a2, b1, b2, winner, reason, *rest in decided.iterator(2000):
        day = played_at.astimezone(zone).date()
        yield identity(day, (a1, a2), (b1, b2), (winner, reason, tuple(rest))), id
    for match in matches.filter(Q(status=Status.VOID, result__isnull=False)):
        yield _before_it_was_voided(match, match.played_at.astimezone(zone).date()), match.id


def _before_it_was_voided(match: Match, day: date) -> Identity:
    match.ruling = None
    sheet = replay(match, ())
    assert sheet.outcome  # a paper result always has one
    result = sheet.outcome.winner or "", sheet.outcome.reason, (*sheet.marks, *sheet.rams)
    return identity(day, match.sides["a"], match.sides["b"], result)


class Comparison(NamedTuple):
    """Places in the file's list: those that are new, and for some of them the match that they resemble."""

    new: list[int]
    resembles: dict[int, UUID]


def compare(rows: Sequence[Identity], stored: Iterable[tuple[Identity, UUID]]) -> Comparison:
    """Each stored match answers for one row at most, so two equal rows are two matches."""
    unclaimed = {id: known for known, id in stored}
    new = list(range(len(rows)))

    def claim(keys: Callable[[Identity], Iterable[Hashable]], fits: Callable[[int], bool]) -> dict[int, UUID]:
        waiting: dict[Hashable, list[UUID]] = defaultdict(list)
        for id, known in unclaimed.items():
            for key in keys(known):
                waiting[key].append(id)
        claimed: dict[int, UUID] = {}
        for place in filter(fits, new) if waiting else ():
            for key in keys(rows[place]):
                ids = waiting.get(key, [])
                while ids and place not in claimed:
                    if unclaimed.pop(id := ids.pop(), None):
                        claimed[place] = id
        return claimed

    same = claim(lambda it: [it], lambda place: True)
    # A row that gives only the winner is satisfied by a match that was kept in more detail.
    same |= claim(
        lambda it: [(it.day, it.sides, it.result[0])],
        lambda place: place not in same and rows[place].result[1] == "reported",
    )
    new = [place for place in new if place not in same]
    resembles = claim(lambda it: [(it.day, _everyone(it))], lambda place: True)
    resembles |= claim(_with_one_player_unknown, lambda place: place not in resembles)
    # Regular opponents meet again with the same winner, so a bare result says little unless the file
    # is plainly another version of an earlier one.
    resembles |= claim(
        _with_day_unknown,
        lambda place: place not in resembles and (bool(same) or rows[place].result[2] != NO_TOTALS),
    )
    return Comparison(new, resembles)


def _everyone(match: Identity) -> tuple[int, ...]:
    return tuple(sorted(match.sides[0] + match.sides[1]))


def _with_one_player_unknown(match: Identity) -> Iterator[Hashable]:
    first, second = match.sides
    for whole, other, swapped in ((first, second, False), (second, first, True)):
        for player in other if len(other) == 2 else ():
            yield match.day, whole, player, _as_compared(match.result, swapped=swapped)


def _with_day_unknown(match: Identity) -> Iterator[Hashable]:
    """Equal for days that share their month or their number: one slip of the pen."""
    day = match.day
    yield match.sides, match.result, "month", day.year, day.month
    yield match.sides, match.result, "number", day.year, day.day
