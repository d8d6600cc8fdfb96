"""Which of a file's matches a club has already, and which look like changed copies of those it has."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence, Set
from datetime import date, datetime, time, timedelta
from functools import lru_cache
from sys import intern
from typing import NamedTuple, TypeVar
from uuid import UUID

from games.models import Match, Status
from games.models.matches import IN_ORDER_PLAYED
from games.totals import replay
from players.models import Club

# A slip of the pen may be in the year.
NEAR_IN_TIME = timedelta(days=400)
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


class Stored(NamedTuple):
    identity: Identity
    played_at: datetime
    fingerprint: str
    # In the order played.
    place: int


def stored_matches(club: Club, first: date, last: date) -> dict[UUID, Stored]:
    """The decided matches around these days. So is a voided paper result: a file must not bring it back."""
    zone, stored = club.zone, dict[UUID, Stored]()
    start, end = (datetime.combine(day, time(), zone) for day in (first - NEAR_IN_TIME, last + NEAR_IN_TIME))
    matches = club.matches.filter(played_at__range=(start, end)).order_by(*IN_ORDER_PLAYED)
    columns = ("id", "fingerprint", "played_at", "a1", "a2", "b1", "b2", "winner", "reason")
    decided = matches.exclude(reason="").values_list(*columns, "marks_a", "marks_b", "rams_a", "rams_b")
    for id, tag, played_at, a1, a2, b1, b2, winner, reason, *totals in decided.iterator(2000):
        known = identity(
            played_at.astimezone(zone).date(), (a1, a2), (b1, b2), (winner, reason, tuple(totals))
        )
        stored[id] = Stored(known, played_at, intern(tag), len(stored))
    for match in matches.filter(status=Status.VOID, result__isnull=False):
        known = _before_it_was_voided(match, match.played_at.astimezone(zone).date())
        stored[match.id] = Stored(known, match.played_at, match.fingerprint, len(stored))
    return stored


def _before_it_was_voided(match: Match, day: date) -> Identity:
    match.ruling = None
    sheet = replay(match, ())
    assert sheet.outcome  # a paper result always has one
    result = sheet.outcome.winner or "", sheet.outcome.reason, (*sheet.marks, *sheet.rams)
    return identity(day, match.sides["a"], match.sides["b"], result)


class Comparison(NamedTuple):
    """By places in the file's list: the match that each row is, or for a new one the match that it resembles."""

    same: dict[int, UUID]
    resembles: dict[int, UUID]


def compare(
    rows: Sequence[Identity], stored: Mapping[UUID, Stored], leaving: Set[UUID] = frozenset()
) -> Comparison:
    """Each stored match answers for one row at most, so two equal rows are two matches.

    One that is `leaving`, with the import that this file replaces, stays only for a row that needs just it.
    """
    unclaimed = {id: it.identity for id, it in reversed(list(stored.items()))}
    found: dict[int, UUID] = {}

    def claim(
        keys: Callable[[Identity], Iterable[Hashable]],
        fits: Callable[[Identity], bool] = bool,
        but: Set[UUID] = frozenset(),
    ) -> None:
        places = [place for place, row in enumerate(rows) if place not in found and fits(row)]
        waiting: dict[Hashable, list[UUID]] = defaultdict(list)
        for id, known in unclaimed.items() if places else ():
            for key in () if id in but else keys(known):
                waiting[key].append(id)
        for place in places if waiting else ():
            for key in keys(rows[place]):
                ids = waiting.get(key, [])
                while ids and place not in found:
                    if unclaimed.pop(id := ids.pop(), None):
                        found[place] = id

    claim(lambda it: [it], but=leaving)
    claim(lambda it: [it])
    # A row that gives only the winner is satisfied by a match that was kept in more detail.
    claim(lambda it: [(it.day, it.sides, it.result[0])], lambda row: row.result[1] == "reported", but=leaving)
    same = dict(found)
    # The last in the list is taken first, and a changed row is likeliest the new version of one that leaves.
    unclaimed = dict(sorted(unclaimed.items(), key=lambda item: item[0] in leaving))
    claim(lambda it: [(it.day, _everyone(it))])
    claim(_with_one_player_unknown)
    claim(_with_year_or_order_unknown)
    # Regular opponents meet again with the same winner, so a bare result says little unless the file
    # is plainly another version of an earlier one.
    claim(_with_day_unknown, lambda row: bool(same) or row.result[2] != NO_TOTALS)
    return Comparison(same, {place: id for place, id in found.items() if place not in same})


def surely_alike(row: Identity, stored: Identity) -> bool:
    """Whether a resemblance is more than regular opponents would show by chance."""
    same_numbers = {row.day.month, row.day.day} == {stored.day.month, stored.day.day}
    return same_numbers or row.result[2] != NO_TOTALS


def _with_year_or_order_unknown(match: Identity) -> Iterator[Hashable]:
    day = match.day
    yield match.sides, match.result, day.month, day.day
    yield match.sides, match.result, day.year, frozenset((day.month, day.day))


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
