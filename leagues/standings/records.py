"""One pass over the results, giving each pair or player its record."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass, field
from datetime import date
from typing import Literal

from leagues.standings.results import By, ByeResult, MatchResult, PointsAdjustment, TieResult
from leagues.standings.scheme import Points, Scheme

Letter = Literal["W", "D", "L"]
# One side's view of a match: how it went, the points that it earned, and the opponents' ids.
Meeting = tuple[Letter, int, tuple[str, ...]]
FORFEITS = ("forfeit", "double_forfeit")


@dataclass(slots=True)
class Record:
    meetings: list[Meeting] = field(default_factory=list)
    nights: dict[Hashable, int] = field(default_factory=lambda: defaultdict(int))
    byes: int = 0
    adjustment: int = 0
    points: int = 0
    dropped_points: int = 0
    cats_given: int = 0
    cats_taken: int = 0
    ram_difference: int = 0
    mark_difference: int = 0
    board_difference: int = 0
    last_day: date = date.min
    last_cat_day: date | None = None

    @property
    def holds_cat(self) -> bool:
        """The losers keep the cat until they finish a match on a later day."""
        return self.last_cat_day == self.last_day

    def count(self, letter: Letter) -> int:
        return sum(meeting[0] == letter for meeting in self.meetings)


def tally(
    results: Iterable[MatchResult],
    by: By,
    scheme: Scheme,
    byes: Iterable[ByeResult],
    adjustments: Iterable[PointsAdjustment],
    entrants: Iterable[str],
    ties: Iterable[TieResult] = (),
    so_far: Mapping[str, Record] | None = None,
) -> dict[str, Record]:
    """It carries on with the records `so_far`, which it changes."""
    records: dict[str, Record] = defaultdict(Record, {entrant: Record() for entrant in entrants})
    records.update(so_far or {})
    for tie in ties if by == "teams" else ():
        _add_tie(records, tie, scheme.points)
    for result in () if by == "teams" else results:
        a, b = _credited(by, result.a, result.pair_a), _credited(by, result.b, result.pair_b)
        _add_side(records, result, "a", a, b, scheme.points)
        _add_side(records, result, "b", b, a, scheme.points)
    for bye in byes:
        for key in _credited(by, bye.players, bye.team if by == "teams" else bye.pair):
            records[key].byes += 1
            if bye.earns:
                records[key].nights[bye.night or bye.day] += scheme.points.bye
    for adjustment in () if by == "teams" else adjustments:
        for key in _credited(by, adjustment.players, adjustment.pair):
            records[key].adjustment += adjustment.points
    for record in records.values():
        nights = sorted(record.nights.values(), reverse=True)
        counted = sum(nights[: scheme.best_nights])
        record.points = counted + record.adjustment
        record.dropped_points = sum(nights) - counted
    return dict(records)


def _credited(by: By, players: tuple[str, ...], pair: str | None) -> tuple[str, ...]:
    if by == "players":
        return players
    return (pair,) if pair else ()


def _add_tie(records: dict[str, Record], tie: TieResult, points: Points) -> None:
    """The points are the tie's; rams, marks and cats are summed over its boards."""
    boards = tally(tie.boards, "pairs", Scheme(), (), (), tie.teams)
    for own, other in ((0, 1), (1, 0)):
        record, played = records[tie.teams[own]], boards[tie.teams[own]]
        letter: Letter = "W" if tie.winner == tie.teams[own] else "L" if tie.winner or tie.forfeited else "D"
        earned = {"W": points.win, "D": points.draw, "L": 0 if tie.forfeited else points.loss}[letter]
        record.meetings.append((letter, earned, (tie.teams[other],)))
        record.nights[tie.night or tie.day] += earned
        record.board_difference += tie.boards_won[own] - tie.boards_won[other]
        record.ram_difference += played.ram_difference
        record.mark_difference += played.mark_difference
        record.cats_given += played.cats_given
        record.cats_taken += played.cats_taken


def _add_side(
    records: dict[str, Record],
    result: MatchResult,
    side: str,
    own: tuple[str, ...],
    opponents: tuple[str, ...],
    points: Points,
) -> None:
    day, night, _, _, _, _, winner, reason, rams_a, rams_b, marks_a, marks_b, unscored = result
    forfeited, cat = reason in FORFEITS, reason == "cat"
    # Only the losers' rams count: the winners of a cat may have some too.
    rams = 0 if forfeited or winner is None else rams_b if winner == "a" else rams_a
    marks = 0 if forfeited else marks_b - marks_a if side == "a" else marks_a - marks_b
    letter: Letter
    if winner == side:
        letter, earned = "W", points.win + points.cat * cat
    elif winner is None and not forfeited:
        letter, earned = "D", points.draw
    else:
        letter, earned, rams = "L", 0 if forfeited else points.loss, -rams
    meeting = (letter, earned, opponents)
    for key in own:
        if key in unscored:
            continue
        record = records[key]
        record.meetings.append(meeting)
        record.nights[night or day] += earned
        record.ram_difference += rams
        record.mark_difference += marks
        if day > record.last_day:
            record.last_day = day
        if cat and letter == "W":
            record.cats_given += 1
        elif cat:
            record.cats_taken += 1
            record.last_cat_day = max(day, record.last_cat_day or day)
