"""The tie-breaks, by name. In each, more is better.

Each gives a value to every member of a group that is level so far; None means that it does not apply.
"""

from collections.abc import Callable, Mapping, Sequence

from leagues.standings.records import Record

Records = Mapping[str, Record]
Values = Mapping[str, float | None]
TieBreak = Callable[[Sequence[str], Records], Values]


def head_to_head(group: Sequence[str], records: Records) -> Values:
    """Points in the matches among those tied, once each has met every other."""
    unused = dict.fromkeys(group)
    if len(group) < 2:
        return unused
    tied, values = set(group), {}
    for key in group:
        among = [meeting for meeting in records[key].meetings if not tied.isdisjoint(meeting[2])]
        if tied - {key} - {opponent for _, _, opponents in among for opponent in opponents}:
            return unused
        values[key] = sum(earned for _, earned, _ in among)
    return values


def _points(key: str, records: Records) -> int:
    """A stand-in whose own match is still in play has no record yet."""
    return records[key].points if key in records else 0


def _opponents_points(record: Record, records: Records) -> list[int]:
    return [_points(opponent, records) for _, _, opponents in record.meetings for opponent in opponents]


def _buchholz_cut(record: Record, records: Records) -> int:
    """Buchholz without the weakest opponent, whom nobody chose."""
    points = _opponents_points(record, records)
    return sum(points) - min(points, default=0)


def _sonneborn_berger(record: Record, records: Records) -> float:
    """The points of the opponents beaten, and half of those of the opponents held to a draw."""
    share = {"W": 1.0, "D": 0.5, "L": 0.0}
    return sum(
        share[letter] * _points(opponent, records)
        for letter, _, opponents in record.meetings
        for opponent in opponents
    )


def _each(value: Callable[[Record, Records], float]) -> TieBreak:
    return lambda group, records: {key: value(records[key], records) for key in group}


TIE_BREAKS: dict[str, TieBreak] = {
    "head_to_head": head_to_head,
    "buchholz": _each(lambda record, records: sum(_opponents_points(record, records))),
    "buchholz_cut": _each(_buchholz_cut),
    "sonneborn_berger": _each(_sonneborn_berger),
    "ram_difference": _each(lambda record, _: record.ram_difference),
    "mark_difference": _each(lambda record, _: record.mark_difference),
    "cat_difference": _each(lambda record, _: record.cats_given - record.cats_taken),
    "wins": _each(lambda record, _: record.count("W")),
}


# In a table of teams it comes before the others.
BOARDS: dict[str, TieBreak] = {"board_difference": _each(lambda record, _: record.board_difference)}
