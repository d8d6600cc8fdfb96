"""Reading published ratings, and forecasts from them."""

from collections.abc import Sequence
from typing import Annotated
from uuid import UUID

from leagues.queries.published import Freshness, Published, read_together
from leagues.ratings import stored
from leagues.topics import RATINGS
from players.models import Club
from players.queries import players_named


class Forecast(Freshness):
    a: Annotated[float, "The chance that side a wins."]
    b: float


def read_ratings(club: Club, name: str) -> Published:
    """The tables that are served as they stand are "players", "pairs" and "records"."""
    return read_together(club.id, RATINGS, [name])[name]


def matches_left_out(club: Club) -> int:
    """Above nought only in a club with more players than the model takes."""
    return sum(row["left_out"] for row in read_ratings(club, stored.MODEL_TABLE).results)


def forecast(club: Club, a: Sequence[UUID], b: Sequence[UUID]) -> Forecast:
    """Evens, before the first run."""
    places = {f"{side}.{seat}": id for side, ids in (("a", a), ("b", b)) for seat, id in enumerate(ids)}
    ids = [str(player.id) for player in players_named(club, places).values()]
    tables = read_together(club.id, RATINGS, [stored.MODEL_TABLE, *map(stored.belief_table, ids)])
    beliefs = {id: row for id in ids for row in tables[stored.belief_table(id)].results}
    model = tables[stored.MODEL_TABLE]
    chance = stored.forecast(ids[: len(a)], ids[len(a) :], model.results[0], beliefs) if model.rows else 0.5
    return {"a": round(chance, 6), "b": round(1 - chance, 6), **model.freshness}
