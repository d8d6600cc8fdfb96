"""Results in, ranked rows out."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise
from typing import Any

from leagues.standings.records import Record, tally
from leagues.standings.results import By, ByeResult, MatchResult, PointsAdjustment, TieResult
from leagues.standings.scheme import STANDARD_SCHEME, Scheme
from leagues.standings.tie_breaks import BOARDS, TIE_BREAKS, Records, TieBreak, Values

FORM_LENGTH = 5
Row = dict[str, Any]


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
    records = tally(results, by, scheme, byes, adjustments, entrants, ties)
    places = {key: place for place, key in enumerate(names)}
    listed = sorted(records, key=lambda key: (places.get(key, len(places)), key))
    rows = {key: _row(key, names.get(key, ""), records[key]) for key in listed}
    tie_breaks = (BOARDS if by == "teams" else {}) | {name: TIE_BREAKS[name] for name in scheme.tie_breaks}
    if groups is None:
        return _ranked(listed, rows, records, tie_breaks, reached or {})
    members = defaultdict(list)
    for key in listed:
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


def _row(key: str, name: str, record: Record) -> Row:
    letters = [meeting[0] for meeting in record.meetings]
    counts = Counter(letters)
    return {
        "rank": None,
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
