"""Results in, ranked rows out."""

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import date
from itertools import pairwise
from typing import Annotated, Any, NotRequired, TypedDict, cast

from common.documents import IdText
from leagues.standings.records import Letter, Record, tally
from leagues.standings.results import By, ByeResult, MatchResult, PointsAdjustment, TieResult
from leagues.standings.scheme import STANDARD_SCHEME, Scheme
from leagues.standings.tie_breaks import BOARDS, TIE_BREAKS, Records, TieBreak, Values

FORM_LENGTH = 5
RACE_NIGHTS = 30
Row = dict[str, Any]


class StandingsRow(TypedDict):
    """With the value of each tie-break in force, under its name."""

    rank: int
    previous_rank: Annotated[int | None, "Before the table's latest night."]
    id: IdText
    name: str
    played: int
    won: int
    drawn: int
    lost: int
    byes: int
    adjustment: int
    points: int
    nights: int
    dropped_points: Annotated[int, "Earned on nights that are not among the best."]
    cats_given: int
    cats_taken: int
    holds_cat: bool
    ram_difference: int
    form: Annotated[list[Letter], "The latest last."]
    ahead_on: Annotated[
        Annotated[str, (*TIE_BREAKS, *BOARDS)] | None,
        "The tie-break that puts this row above the next, where the two are level on points.",
    ]
    head_to_head: NotRequired[Annotated[int | None, "Null where not used."]]
    buchholz: NotRequired[int]
    buchholz_cut: NotRequired[int]
    sonneborn_berger: NotRequired[float]
    mark_difference: NotRequired[int]
    cat_difference: NotRequired[int]
    wins: NotRequired[int]
    board_difference: NotRequired[Annotated[int, "Of a team."]]
    group: NotRequired[Annotated[str | None, "With groups, `rank` is within it."]]
    left: NotRequired[Annotated[bool, "In an event: whether they have left it."]]


def compute_table(
    results: Iterable[MatchResult],
    by: By,
    names: Mapping[str, str],
    scheme: Scheme = STANDARD_SCHEME,
    byes: Iterable[ByeResult] = (),
    adjustments: Iterable[PointsAdjustment] = (),
    entrants: Iterable[str] = (),
    ties: Iterable[TieResult] = (),
    groups: Mapping[str, str] | None = None,
    reached: Mapping[str, int] | None = None,
) -> list[Row]:
    """The table as JSON-ready rows, best first.

    `results` are in the order played. Rows that share a rank are listed in the order of `names`.
    `entrants` get a row even before they have a result. With `groups`, each has ranks of its own.
    How far a row has `reached` in a bracket comes before its points.
    """
    results, ties = list(results), list(ties)
    tie_breaks = _tie_breaks(by, scheme)
    # Where a bracket decides the order, the results alone cannot tell what it was.
    last = [] if any((reached or {}).values()) else nights_of(results, ties, by)[-1:]
    tallies = _tallies(last, results, by, scheme, byes, adjustments, entrants, ties)
    previous = _ranks(next(tallies), tie_breaks, groups) if last else {}
    records = next(tallies)
    places = {key: place for place, key in enumerate(names)}
    listed = sorted(records, key=lambda key: (places.get(key, len(places)), key))
    rows = {key: cast(Row, _row(key, names.get(key, ""), records[key], previous.get(key))) for key in listed}
    return _in_groups(rows, records, tie_breaks, groups, reached or {})


def compute_race(
    results: Sequence[MatchResult],
    by: By,
    scheme: Scheme,
    byes: Iterable[ByeResult],
    adjustments: Iterable[PointsAdjustment],
    ties: Sequence[TieResult],
) -> list[Row]:
    """For each of the latest nights, its `date` and the `ranks` after it, by id."""
    days = nights_of(results, ties, by)[-RACE_NIGHTS:]
    tallies = _tallies(days[1:], results, by, scheme, byes, adjustments, (), ties)
    return [
        {"date": day.isoformat(), "ranks": _ranks(records, _tie_breaks(by, scheme), None)}
        for day, records in zip(days, tallies, strict=False)
    ]


def nights_of(results: Iterable[MatchResult], ties: Iterable[TieResult], by: By) -> list[date]:
    return sorted({result.day for result in (ties if by == "teams" else results)})


def _tallies(
    days: Sequence[date],
    results: Iterable[MatchResult],
    by: By,
    scheme: Scheme,
    byes: Iterable[ByeResult],
    adjustments: Iterable[PointsAdjustment],
    entrants: Iterable[str],
    ties: Iterable[TieResult],
) -> Iterator[dict[str, Record]]:
    """The records before each of `days`, and then the final ones, in one pass: each is spoilt by the next."""

    def parted(facts: Iterable[Any]) -> list[list[Any]]:
        parts: list[list[Any]] = [[] for _ in range(len(days) + 1)]
        for fact in facts:
            parts[bisect_right(days, fact.day)].append(fact)
        return parts

    records: dict[str, Record] = {}
    parts = zip(parted(results), parted(byes), parted(adjustments), parted(ties), strict=True)
    for index, (played, rested, adjusted, tied) in enumerate(parts):
        entered = entrants if index == len(days) else ()
        yield (records := tally(played, by, scheme, rested, adjusted, entered, tied, records))


def _tie_breaks(by: By, scheme: Scheme) -> dict[str, TieBreak]:
    return (BOARDS if by == "teams" else {}) | {name: TIE_BREAKS[name] for name in scheme.tie_breaks}


def _ranks(
    records: Records, tie_breaks: Mapping[str, TieBreak], groups: Mapping[str, str] | None
) -> dict[str, int]:
    rows = {key: {"id": key, "points": record.points} for key, record in records.items()}
    return {row["id"]: row["rank"] for row in _in_groups(rows, records, tie_breaks, groups, {})}


def _in_groups(
    rows: Mapping[str, Row],
    records: Records,
    tie_breaks: Mapping[str, TieBreak],
    groups: Mapping[str, str] | None,
    reached: Mapping[str, int],
) -> list[Row]:
    if groups is None:
        return _ranked(list(rows), rows, records, tie_breaks, reached)
    members = defaultdict(list)
    for key in rows:
        members[groups.get(key, "")].append(key)
    return [
        row | {"group": group or None}
        for group in sorted(members, key=lambda group: (not group, len(group), group))
        for row in _ranked(members[group], rows, records, tie_breaks, {})
    ]


def _ranked(
    keys: Sequence[str],
    rows: Mapping[str, Row],
    records: Records,
    tie_breaks: Mapping[str, TieBreak],
    reached: Mapping[str, int],
) -> list[Row]:
    levels = _split(keys, {key: reached.get(key) for key in keys})
    levels = [part for level in levels for part in _split(level, {key: records[key].points for key in level})]
    for name, tie_break in tie_breaks.items():
        finer = []
        for level in levels:
            values = tie_break(level, records)
            for key in level:
                rows[key][name] = values[key]
            finer += _split(level, values)
        levels = finer

    table: list[Row] = []
    for level in levels:
        rank = len(table) + 1
        table += [rows[key] | {"rank": rank} for key in level]
    for row, below in pairwise(table):
        if (row["points"], reached.get(row["id"])) == (below["points"], reached.get(below["id"])):
            row["ahead_on"] = next((name for name in tie_breaks if row[name] != below[name]), None)
    return table


def _split(group: Sequence[str], values: Values) -> list[list[str]]:
    """The members with equal values together, the highest first, each part in its old order."""
    parts = defaultdict(list)
    for key in group:
        parts[values[key] or 0].append(key)
    return [parts[value] for value in sorted(parts, reverse=True)]


def _row(key: str, name: str, record: Record, previous_rank: int | None) -> StandingsRow:
    """Not yet ranked."""
    letters = [meeting[0] for meeting in record.meetings]
    counts = Counter(letters)
    return {
        "rank": 0,
        "previous_rank": previous_rank,
        "id": key,
        "name": name,
        "played": len(letters),
        "won": counts["W"],
        "drawn": counts["D"],
        "lost": counts["L"],
        "byes": record.byes,
        "adjustment": record.adjustment,
        "points": record.points,
        "nights": len(record.nights),
        "dropped_points": record.dropped_points,
        "cats_given": record.cats_given,
        "cats_taken": record.cats_taken,
        "holds_cat": record.holds_cat,
        "ram_difference": record.ram_difference,
        "form": letters[-FORM_LENGTH:],
        "ahead_on": None,
    }
