"""A few facts worth telling, for a club's first page."""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple
from uuid import UUID

from django.utils.translation import gettext

from avinas_club.pages.addresses import club_url
from avinas_club.pages.lines import lines_of
from avinas_club.pages.pair_titles import titled
from avinas_club.pages.public.ranking import Ranking
from avinas_club.pages.public.ratings.club import PAGES, RECORD_TITLES
from games.models import Match
from games.queries import scored_matches
from leagues.queries import dashboard
from leagues.queries.chances import moments_of
from leagues.queries.ratings import read_ratings
from players.models import Club

RECORDS = ("longest_winning_run", "most_cats_given")
# How far the search goes: down the table for a climb, and back through the night for a comeback.
ROWS, MATCHES = 100, 60
# A win from a better chance than this is no comeback.
HOPELESS = 0.3


class Highlight(NamedTuple):
    title: str
    figure: str
    who: str
    path: str
    note: str = ""


def highlights_of(ranking: Ranking) -> list[Highlight]:
    return [*_comeback(ranking.club), *_climb(ranking), *_records(ranking.club)]


# By match and version: the page is drawn anew after every hand of the night.
@lru_cache(maxsize=1024)
def _remembered(id: UUID, version: int) -> list[float]:
    return []


def _winners_worst_chances(matches: list[Match]) -> dict[UUID, float]:
    known = {match.id: _remembered(match.id, match.version) for match in matches}
    for scored in scored_matches([match for match in matches if not known[match.id]]):
        chances = (moment.a if scored.match.winner == "a" else 1 - moment.a for moment in moments_of(scored))
        known[scored.match.id].append(min(chances))
    return {id: chances[0] for id, chances in known.items()}


def _comeback(club: Club) -> Iterator[Highlight]:
    results = dashboard.results(club)
    if (latest := results.values_list("played_at", flat=True).first()) is None:
        return
    night = results.filter(played_at__gte=club.hours_of(club.evening_of(latest))[0])
    played_out = night.filter(reason__in=("rams", "marks", "cat"), hands_played__gt=0, result__isnull=True)
    chances = _winners_worst_chances(list(played_out[:MATCHES]))
    best = sorted((id for id in chances if chances[id] < HOPELESS), key=chances.__getitem__)
    for line in lines_of(club.matches.filter(pk__in=best[:1])):
        yield Highlight(
            gettext("Best comeback of the latest night"),
            f"{max(1, round(100 * chances[line.match.id]))}%",
            max(line.sides, key=lambda side: side.won).title,
            club_url(club, "match", line.match.id),
            gettext("Their chance at its lowest, and they won."),
        )


def _climb(ranking: Ranking) -> Iterator[Highlight]:
    climbs = [(row.get("previous_rank") or 0) - row["rank"] for row in ranking.published.part(0, ROWS)]
    if max(climbs, default=0) > 1:
        [row] = ranking.rows(climbs.index(max(climbs)), 1)
        yield Highlight(
            gettext("Biggest climb of the latest night"),
            f"▲{max(climbs)}",
            row["name"],
            club_url(ranking.club, ranking.row_page, row["id"]),
            gettext("From place %(previous_rank)s to place %(rank)s.") % row,
        )


def _records(club: Club) -> Iterator[Highlight]:
    for record in read_ratings(club, "records").having("kind", *RECORDS).results:
        holder, others = titled(record["holders"][:1])[0], record["shared_by"] - 1
        if record["value"] > 1:
            yield Highlight(
                str(RECORD_TITLES[record["kind"]]),
                f"{record['value']:.0f}",
                holder["name"],
                club_url(club, PAGES[holder["type"]], holder["id"]),
                gettext("and %(number)s more") % {"number": others} if others else "",
            )
