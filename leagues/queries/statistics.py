"""The statistics of one player or pair."""

from dataclasses import asdict
from datetime import date
from typing import Annotated, Any, TypedDict
from uuid import UUID

from django.db.models import Count, Q

from common.documents import DayText, Document, IdText, with_fields_of
from games.queries import sat_by
from leagues.queries.dashboard import pairs_with
from leagues.queries.played import played
from leagues.queries.published import Freshness, read_together
from leagues.ratings import stored
from leagues.ratings.rows import RatingRow
from leagues.standings.records import FORFEITS
from leagues.statistics.figures import Career, CareerTotals, Score, career_of
from leagues.topics import RATINGS
from players.models import Club, Pair, Player
from players.queries import player_names


@with_fields_of(Score)
class RatedNight(TypedDict):
    date: DayText
    before: float
    rating: float
    change: float
    low: float
    high: float


@with_fields_of(Score)
class Meetings(TypedDict):
    id: Annotated[IdText | None, "Among partners, null is playing alone."]
    name: str | None


@with_fields_of(Score)
class Partnership(Meetings):
    pair: IdText | None


@with_fields_of(Score)
class InStandings(TypedDict):
    forfeits: Annotated[int, "Counted here, and not in `totals`."]
    with_stand_ins: Annotated[int, "Of a pair: counted here, and not in `totals`."]
    for_other_pairs: Annotated[int, "Of a pair: counted in `totals`, and not here."]


class Statistics(Freshness):
    id: IdText
    name: str
    rating: Annotated[Document, RatingRow] | None
    rated_on: Annotated[DayText | None, "The club's last night of play."]
    totals: Annotated[Document, CareerTotals]
    in_standings: Annotated[InStandings, "As the all-time standings count."]
    nights: Annotated[list[RatedNight], "The earliest first."]
    opponents: list[Meetings]


class PlayerStatistics(Statistics):
    partners: list[Partnership]


class PairMember(TypedDict):
    id: IdText
    name: str


class PairStatistics(Statistics):
    players: list[PairMember]


def player_statistics(player: Player) -> PlayerStatistics:
    statistics, partners = _statistics(player, player.name, [player.id])
    pair_with = {
        str(second if first == player.id else first): str(id)
        for id, first, second in pairs_with(player).values_list("id", "first", "second")
    }
    return {**statistics, "partners": [{**it, "pair": pair_with.get(it["id"] or "")} for it in partners]}


def pair_statistics(pair: Pair) -> PairStatistics:
    """Of the matches in which the two sat together, whichever pair was credited."""
    statistics, _ = _statistics(pair, pair.label, [pair.first_id, pair.second_id])
    return {**statistics, "players": [{"id": str(player.id), "name": player.name} for player in pair.players]}


def _in_standings(club: Club, players: list[UUID], pair: Pair | None) -> InStandings:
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
    lost = found["played"] - found["won"] - found["drawn"]
    return {
        **_fields(Score(found["played"], found["won"], found["drawn"], lost)),
        "forfeits": found["forfeits"],
        "with_stand_ins": found["played"] - found["forfeits"] - found["both"],
        "for_other_pairs": found["sat"] - found["both"],
    }


def _statistics(who: Player | Pair, name: str, players: list[UUID]) -> tuple[Statistics, list[Meetings]]:
    """With the partners. The counts are made now, from these matches; the ratings are as last published."""
    club, pair = who.club, who if isinstance(who, Pair) else None
    by, ids = "pairs" if pair else "players", sorted(map(str, players))
    career = career_of(set(ids), played(club, club.matches.filter(Q(*map(sat_by, players)))))
    history = stored.history_table(ids[0])
    tables = read_together(club.id, RATINGS, [by, history, stored.MODEL_TABLE])
    packed = "".join(row["nights"] for row in tables[history].results if row["with"] == ids[-1])
    rating = next(iter(tables[by].having("id", str(who.id)).results), None)
    last_night = [date.fromordinal(row["last_night"]) for row in tables[stored.MODEL_TABLE].results]
    names = player_names(club)
    statistics: Statistics = {
        "id": str(who.id),
        "name": name,
        **tables[by].freshness,
        "rating": rating,
        "rated_on": last_night[0].isoformat() if rating and last_night else None,
        "totals": asdict(career.figures),
        "nights": [_night(night, career) for night in stored.unpack_nights(packed)],
        "in_standings": _in_standings(club, players, pair),
        "opponents": _meetings(career.opponents, names),
    }
    return statistics, _meetings(career.partners, names)


def _night(night: stored.Night, career: Career) -> RatedNight:
    day, before, rating, low, high = night
    return {
        "date": day.isoformat(),
        "before": before,
        "rating": rating,
        "change": round(rating - before, 1),
        "low": low,
        "high": high,
        **_fields(career.nights[day]),
    }


def _meetings(scores: dict[Any, Score], names: dict[str, str]) -> list[Meetings]:
    """The most often met first, then by the alphabet."""
    met = sorted((id for id in (*names, None) if id in scores), key=lambda id: -scores[id].played)
    return [{"id": id, "name": names.get(id or ""), **_fields(scores[id])} for id in met]


def _fields(score: Score) -> Any:
    return asdict(score)
