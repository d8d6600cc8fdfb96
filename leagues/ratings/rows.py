"""The published rows of ratings and records. `lists` makes them, with numpy, which their readers do without."""

from typing import Annotated, NotRequired, TypedDict

from common.documents import DayText, IdText
from leagues.statistics.records import KINDS


class RatingRow(TypedDict):
    id: IdText
    name: str
    rating: Annotated[float, "1500 is the club's mean."]
    low: Annotated[float, "With `high`, a 90% interval."]
    high: float
    matches: int
    provisional: Annotated[bool, "The results have said little so far."]
    always_with: NotRequired[
        Annotated[IdText | None, "Of a player: the partner they cannot be told apart from."]
    ]
    players: NotRequired[Annotated[list[IdText], "Of a pair."]]


class RecordHolder(TypedDict):
    type: Annotated[str, "`player`, `pair` or `match`."]
    id: IdText | None
    name: str
    date: DayText | None


class ClubRecord(TypedDict):
    kind: Annotated[str, ", ".join(f"`{kind}`" for kind in KINDS)]
    value: float
    shared_by: int
    holders: Annotated[list[RecordHolder], "The first five."]
