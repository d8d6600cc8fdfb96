"""From the matches played to every table of the ratings topic."""

from base64 import b64encode
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from datetime import date
from typing import Any

import numpy as np
from numpy.typing import NDArray

from leagues.ratings import stored
from leagues.ratings.belief import LONE
from leagues.ratings.model import Ratings, rate
from leagues.ratings.results import Floats, Result, Results
from leagues.ratings.rows import ClubRecord, RatingRow, RecordHolder
from leagues.ratings.scale import DEVIATIONS_IN_INTERVAL, POINTS_PER_SKILL, shown
from leagues.statistics.played import Played, SideView
from leagues.statistics.records import BEST_NIGHT, KINDS, Holder, Record, RecordBook
from players.names import joined

MOST_HOLDERS = 5
Row = Mapping[str, Any]


class Labels:
    """Takes players' names by id, in the club's alphabet, and pairs' ids and own names by sorted players."""

    def __init__(self, players: Mapping[str, str], pairs: Mapping[tuple[str, ...], tuple[str, str]]) -> None:
        self.players, self.pairs = players, pairs
        self.places = defaultdict(int, {id: place for place, id in enumerate(players)})

    def in_order(self, players: Iterable[str]) -> list[str]:
        return sorted(players, key=self.places.__getitem__)

    def side(self, players: Iterable[str]) -> str:
        # A player merged during this run has no name, and has made another run due.
        return joined(*(self.players.get(id, "") for id in players))

    def subject(self, players: tuple[str, ...]) -> tuple[str | None, str]:
        """An id and a name. A substitute in a drawn match sits in a pair that has no id."""
        if len(players) == 1:
            return players[0], self.side(players)
        id, name = self.pairs.get(players, (None, ""))
        return id, name or self.side(self.in_order(players))


def tables_of(matches: Iterable[Played], labels: Labels) -> dict[str, Iterable[Row]]:
    """`matches` come in the order played, which only the winning runs depend on."""
    book = RecordBook()

    def results() -> Iterator[Result]:
        for match in matches:
            book.add(match, views := match.views())
            yield _result(match, *views)

    ratings = rate(Results.of(results()))
    records = dict(book.records()) | {BEST_NIGHT: _best_night(ratings)}
    return {
        **_lists(ratings, labels),
        "records": [_record(kind, records[kind], labels) for kind in KINDS if records[kind].holders],
        **_beliefs(ratings),
        **_histories(ratings),
    }


def _result(match: Played, a: SideView, b: SideView) -> Result:
    result = match.day.toordinal(), match.a[0], match.a[-1], match.b[0], match.b[-1], a.lead
    if match.reason == "awarded":  # The ruling stands in place of the sheet.
        return Result(*result)
    declared_a, won_a, *_ = a.declaring
    declared_b, won_b, *_ = b.declaring
    hands = won_a + declared_b - won_b, won_b + declared_a - won_a
    return Result(*result, *hands, declared_a, declared_b, won_a + won_b)


def _subjects(ratings: Ratings) -> Iterator[tuple[str, str]]:
    ids = ratings.players
    return ((ids[i], ids[j]) for i, j in zip(ratings.first.tolist(), ratings.second.tolist(), strict=True))


def _lists(ratings: Ratings, labels: Labels) -> dict[str, list[RatingRow]]:
    players, pairs = dict[str, RatingRow](), list[RatingRow]()
    columns = (ratings.above_mean, ratings.variance, ratings.matches, ratings.provisional)
    for (first, second), above_mean, variance, matches, provisional in zip(
        _subjects(ratings), *(column.tolist() for column in columns), strict=True
    ):
        id, name = labels.subject((first,) if first == second else (first, second))
        rating, low, high = shown(above_mean, variance)
        row = RatingRow(
            id=id or "",
            name=name,
            rating=rating,
            low=low,
            high=high,
            matches=matches,
            provisional=provisional,
        )
        if first == second:
            players[first] = row | {"always_with": None}
        else:
            pairs.append(row | {"players": labels.in_order((first, second))})
    for pair in pairs:
        one, another = (players[id] for id in pair["players"])
        if one["matches"] == another["matches"] == pair["matches"]:
            one["always_with"], another["always_with"] = another["id"], one["id"]
    return {
        "players": sorted(players.values(), key=lambda row: (-row["rating"], labels.places[row["id"]])),
        "pairs": sorted(
            (pair for pair in pairs if pair["id"]),
            key=lambda row: (-row["rating"], *map(labels.places.__getitem__, row["players"])),
        ),
    }


def _best_night(ratings: Ratings) -> Record:
    history, record = ratings.history, Record()
    alone = (ratings.first == ratings.second)[history.subjects]
    gains = np.where(alone, _tenths(history.after) - _tenths(history.before), 0)
    best = np.flatnonzero(alone & (gains == gains.max(initial=0)))
    for night in best[np.argsort(history.days[best], kind="stable")]:
        player = ratings.players[ratings.first[history.subjects[night]]]
        record.offer(
            int(gains[night]) / 10, Holder("player", ((player,),), date.fromordinal(history.days[night]))
        )
    return record


def _record(kind: str, record: Record, labels: Labels) -> ClubRecord:
    def described(holder: Holder) -> RecordHolder:
        id: str | None
        if holder.match:
            id, name = holder.match, " – ".join(map(labels.side, holder.sides))
        else:
            id, name = labels.subject(holder.sides[0])
        day = holder.day.isoformat() if holder.day else None
        return {"type": holder.type, "id": id, "name": name, "date": day}

    def precedence(holder: Holder) -> tuple[date, list[int]]:
        return holder.day or date.min, sorted(labels.places[id] for side in holder.sides for id in side)

    first = sorted(record.holders, key=precedence)[:MOST_HOLDERS]
    return {
        "kind": kind,
        "value": record.value,
        "shared_by": len(record.holders),
        "holders": list(map(described, first)),
    }


def _packed(values: NDArray[Any]) -> str:
    return b64encode(values.tobytes()).decode()


def _tenths(skills: Floats) -> NDArray[np.int64]:
    tenths: NDArray[np.int64] = np.rint(skills * POINTS_PER_SKILL * 10).clip(-32767, 32767).astype(np.int64)
    return tenths


def _beliefs(ratings: Ratings) -> dict[str, Iterable[Row]]:
    """What a forecast needs, a table to a player, so that it reads four rows of the matrix and no more."""
    belief = ratings.belief

    def whole(value: float) -> int:
        return round(float(value) * stored.MILLIONTHS)

    def row(index: int) -> Iterator[Row]:
        covariances = np.rint(belief.covariance[index, : index + 1] * stored.MILLIONTHS)
        yield {
            "index": index,
            "mean": whole(belief.mean[index]),
            "with_lone": whole(belief.covariance[index, LONE]),
            "covariances": _packed(covariances.astype("<i4")),
        }

    model = {
        "prior_variance": whole(belief.width**2),
        "lone_mean": whole(belief.mean[LONE]),
        "lone_variance": whole(belief.covariance[LONE, LONE]),
        "left_out": ratings.left_out,
        "last_night": int(ratings.history.days.max(initial=1)),
    }
    tables = {stored.belief_table(player): row(index) for index, player in enumerate(ratings.players)}
    return {stored.MODEL_TABLE: [model], **tables}


def _histories(ratings: Ratings) -> dict[str, list[Row]]:
    history = ratings.history
    reach = DEVIATIONS_IN_INTERVAL * np.sqrt(history.variance.clip(0))
    nights = np.empty(len(history.days), dtype=[("day", "<i4"), ("tenths", "<i2", 4)])
    nights["day"] = history.days
    skills = history.before, history.after, history.after - reach, history.after + reach
    nights["tenths"] = _tenths(np.column_stack(skills))
    starts = history.subjects.searchsorted(np.arange(len(ratings.first) + 1)).tolist()
    tables: dict[str, list[Row]] = defaultdict(list)
    for (first, second), start, end in zip(_subjects(ratings), starts, starts[1:], strict=False):
        tables[stored.history_table(first)].append({"with": second, "nights": _packed(nights[start:end])})
    return tables
