"""From stored match totals to the standings of a club, a season or an event."""

from collections.abc import Iterator

from django.db.models import Q, QuerySet

from games.models import Match, Status
from games.queries import IN_ORDER_PLAYED
from leagues.models import Revision
from leagues.standings.results import MatchResult
from leagues.standings.table import compute_table
from leagues.topics import Tables
from players.models import Club
from players.queries import pair_names, player_names


def match_results(club: Club, matches: QuerySet[Match]) -> Iterator[MatchResult]:
    """The finished ones, in the order played."""
    zone = club.zone
    finished = matches.filter(status=Status.FINISHED).order_by(*IN_ORDER_PLAYED)
    ids = ("event", "a1", "a2", "b1", "b2", "pair_a", "pair_b")
    totals = ("reason", "rams_a", "rams_b", "marks_a", "marks_b")
    for played_at, winner, *rest in finished.values_list("played_at", "winner", *ids, *totals):
        event, a1, a2, b1, b2, pair_a, pair_b = (id and str(id) for id in rest[: len(ids)])
        a, b = (a1, a2) if a2 else (a1,), (b1, b2) if b2 else (b1,)
        day = played_at.astimezone(zone).date()
        yield MatchResult(day, event, a, b, pair_a, pair_b, winner or None, *rest[len(ids) :])


def compute_standings(revision: Revision) -> Tables:
    club, scope = revision.club, revision.scope
    matches = (
        club.matches.all() if scope == club.id else Match.objects.filter(Q(season=scope) | Q(event=scope))
    )
    results = list(match_results(club, matches))
    players = player_names(club)
    return {
        "pairs": compute_table(results, "pairs", pair_names(club, players)),
        "players": compute_table(results, "players", players),
    }
