"""Reading published ratings: forecasts, and the statistics of one player or pair."""

from collections.abc import Sequence
from dataclasses import asdict
from datetime import date
from typing import Any
from uuid import UUID

from django.db.models import Count, Q

from games.documents import timestamp
from games.queries import sat_by
from leagues.queries.dashboard import pairs_with
from leagues.queries.played import played
from leagues.queries.published import Published, read_together
from leagues.ratings import stored
from leagues.standings.records import FORFEITS
from leagues.statistics.figures import Career, Score, career_of
from leagues.topics import RATINGS
from players.models import Club, Pair, Player
from players.queries import player_names, players_named

Document = dict[str, Any]


def read_ratings(club: Club, name: str) -> Published:
    """The tables that are served as they stand are "players", "pairs" and "records"."""
    return read_together(club.id, RATINGS, [name])[name]


def matches_left_out(club: Club) -> int:
    """Above nought only in a club with more players than the model takes."""
    return sum(row["left_out"] for row in read_ratings(club, stored.MODEL_TABLE).results)


def _freshness(table: Published) -> Document:
    return {"stale": table.stale, "computed_at": table.computed_at and timestamp(table.computed_at)}


def forecast(club: Club, a: Sequence[UUID], b: Sequence[UUID]) -> Document:
    """Evens, before the first run."""
    places = {f"{side}.{seat}": id for side, ids in (("a", a), ("b", b)) for seat, id in enumerate(ids)}
    ids = [str(player.id) for player in players_named(club, places).values()]
    tables = read_together(club.id, RATINGS, [stored.MODEL_TABLE, *map(stored.belief_table, ids)])
    beliefs = {id: row for id in ids for row in tables[stored.belief_table(id)].results}
    model = tables[stored.MODEL_TABLE]
    chance = stored.forecast(ids[: len(a)], ids[len(a) :], model.results[0], beliefs) if model.rows else 0.5
    return {"a": round(chance, 6), "b": round(1 - chance, 6), **_freshness(model)}


def player_statistics(player: Player) -> Document:
    statistics = _statistics(player.club, "players", player.id, [player.id])
    pair_with = {
        str(second if first == player.id else first): str(id)
        for id, first, second in pairs_with(player).values_list("id", "first", "second")
    }
    for partner in statistics["partners"]:
        partner["pair"] = pair_with.get(partner["id"])
    counted = _in_standings(player.club, [player.id], None)
    return {"id": str(player.id), "name": player.name, **statistics, "in_standings": counted}


def pair_statistics(pair: Pair) -> Document:
    """Of the matches in which the two sat together, whichever pair was credited."""
    players = [{"id": str(player.id), "name": player.name} for player in pair.players]
    statistics = _statistics(pair.club, "pairs", pair.id, [pair.first_id, pair.second_id])
    counted = _in_standings(pair.club, [pair.first_id, pair.second_id], pair)
    return {"id": str(pair.id), "name": pair.label, "players": players, **statistics, "in_standings": counted}


def _in_standings(club: Club, players: list[UUID], pair: Pair | None) -> Document:
    """The all-time table's counts, and the matches by which they differ from the statistics."""
    seated = {side: Q(*(Q(**{f"{side}1": id}) | Q(**{f"{side}2": id}) for id in players)) for side in "ab"}
    own = {side: Q(**{f"pair_{side}": pair}) for side in "ab"} if pair else seated
    sat, credited, forfeited = seated["a"] | seated["b"], own["a"] | own["b"], Q(reason__in=FORFEITS)
    counts = {
        "played": credited,
        "won": own["a"] & Q(winner="a") | own["b"] & Q(winner="b"),
        "drawn": credited & Q(winner="") & ~forfeited,
        "forfeits": credited & forfeited,
        "both": credited & sat & ~forfeited,
        "sat": sat & ~forfeited,
    }
    found = (
        club.matches.counted()
        .filter(sat | credited)
        .aggregate(**{name: Count("pk", filter=condition) for name, condition in counts.items()})
    )
    both, played_out = found.pop("both"), found.pop("sat")
    return found | {
        "lost": found["played"] - found["won"] - found["drawn"],
        "with_stand_ins": found["played"] - found["forfeits"] - both,
        "for_other_pairs": played_out - both,
    }


def _statistics(club: Club, by: str, id: UUID, players: list[UUID]) -> Document:
    """The counts are made now, from this subject's matches; the ratings are as last published."""
    ids = sorted(map(str, players))
    career = career_of(set(ids), played(club, club.matches.filter(Q(*map(sat_by, players)))))
    history = stored.history_table(ids[0])
    tables = read_together(club.id, RATINGS, [by, history, stored.MODEL_TABLE])
    packed = "".join(row["nights"] for row in tables[history].results if row["with"] == ids[-1])
    rating = next(iter(tables[by].having("id", str(id)).results), None)
    last_night = [date.fromordinal(row["last_night"]) for row in tables[stored.MODEL_TABLE].results]
    names = player_names(club)
    return {
        **_freshness(tables[by]),
        "rating": rating,
        "rated_on": last_night[0].isoformat() if rating and last_night else None,
        "totals": asdict(career.figures),
        "nights": [_night(night, career) for night in stored.unpack_nights(packed)],
        **({"partners": _meetings(career.partners, names)} if by == "players" else {}),
        "opponents": _meetings(career.opponents, names),
    }


def _night(night: stored.Night, career: Career) -> Document:
    day, before, rating, low, high = night
    change = round(rating - before, 1)
    figures = {"before": before, "rating": rating, "change": change, "low": low, "high": high}
    return {"date": day.isoformat(), **figures, **asdict(career.nights[day])}


def _meetings(scores: dict[Any, Score], names: dict[str, str]) -> list[Document]:
    """The most often met first, then by the alphabet."""
    rows = [
        {"id": id, "name": names.get(id or ""), **asdict(scores[id])} for id in (*names, None) if id in scores
    ]
    return sorted(rows, key=lambda row: -scores[row["id"]].played)
