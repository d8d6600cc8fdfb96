"""From stored match totals to the standings of a club, a season or an event."""

from collections.abc import Hashable, Iterator
from datetime import date, datetime, timedelta
from typing import NamedTuple
from uuid import UUID

from django.db.models import Q

from games.models import Event, Round, Season
from games.models.matches import IN_ORDER_PLAYED, Matches
from leagues.models import Adjustment, Bye, Entrant, Revision
from leagues.queries.keys import as_text, key_reader
from leagues.standings.records import tally
from leagues.standings.results import By, ByeResult, MatchResult, PointsAdjustment
from leagues.standings.scheme import LEAGUE_TIE_BREAKS, STANDARD_SCHEME, Scheme, layered_points
from leagues.standings.table import Row, compute_table
from leagues.topics import Tables
from players.models import Club
from players.queries import pair_names, player_names

Scope = Club | Season | Event
# Play before this hour belongs to the evening before.
NIGHT_ENDS = timedelta(hours=5)
_WHO = ("pair", "player", "pair__first", "pair__second")


class Facts(NamedTuple):
    """All that the tables of a scope are computed from."""

    scheme: Scheme
    results: list[MatchResult]
    byes: list[ByeResult]
    adjustments: list[PointsAdjustment]
    entrants: dict[By, list[str]]

    def table(self, by: By, names: dict[str, str]) -> list[Row]:
        entrants = self.entrants.get(by, ())
        return compute_table(self.results, by, names, self.scheme, self.byes, self.adjustments, entrants)

    def points(self, by: By) -> dict[str, int]:
        records = tally(self.results, by, self.scheme, self.byes, self.adjustments, self.entrants.get(by, ()))
        return {key: record.points for key, record in records.items()}


def scheme_of(scope: Scope) -> Scheme:
    """The points and tie-breaks in force: an event's own, over its season's, over the defaults."""
    if isinstance(scope, Club):
        return STANDARD_SCHEME
    if isinstance(scope, Season):
        tie_breaks = LEAGUE_TIE_BREAKS if scope.tie_breaks is None else tuple(scope.tie_breaks)
        return Scheme(layered_points(scope.points), tie_breaks, scope.best_nights)
    season = scope.season
    names = scheme_of(season or scope.club).tie_breaks if scope.tie_breaks is None else scope.tie_breaks
    if scope.tie_breaks is None and scope.format in (Event.Format.SWISS, Event.Format.MIXER):
        # Few of those who are level will have met.
        names = dict.fromkeys("buchholz" if name == "head_to_head" else name for name in names)
    return Scheme(layered_points(season.points if season else {}, scope.points), tuple(names))


def find_scope(club: Club, id: UUID) -> Scope | None:
    if id == club.id:
        return club
    return club.events.select_related("season").filter(pk=id).first() or club.seasons.filter(pk=id).first()


def awaiting_confirmation(scope: Scope) -> Matches:
    """Matches that have ended but do not count yet."""
    waiting = scope.matches.awaiting()
    return waiting.select_related("round").order_by(*IN_ORDER_PLAYED)


def compute_standings(revision: Revision) -> Tables:
    scope = find_scope(revision.club, revision.scope)
    if scope is None:
        return {}
    facts = facts_of(scope)
    players = player_names(revision.club)
    pairs = pair_names(revision.club, players)
    return {"pairs": facts.table("pairs", pairs), "players": facts.table("players", players)}


def facts_of(scope: Scope) -> Facts:
    """Read from the matches themselves, so never stale."""
    calendar = _Calendar(scope)
    facts = Facts(scheme_of(scope), list(_results(scope.matches.all(), calendar)), [], [], {})
    if isinstance(scope, Club):
        return facts
    within = "event" if isinstance(scope, Event) else "event__season"
    byes = Bye.objects.filter(scored=True, **{f"round__{within}": scope})
    columns = ("round__event", "round__starts_at", "round__created_at", *(f"entrant__{c}" for c in _WHO))
    for event, starts_at, drawn_at, *who in byes.values_list(*columns):
        facts.byes.append(ByeResult(*calendar.place(starts_at or drawn_at, str(event)), *_credited(*who)))
    adjusted = Q(event=scope) if isinstance(scope, Event) else Q(season=scope) | Q(event__season=scope)
    for points, *who in Adjustment.objects.filter(adjusted).values_list("points", *_WHO):
        facts.adjustments.append(PointsAdjustment(points, *_credited(*who)))
    if isinstance(scope, Event):
        entered = [
            _credited(*who) for who in Entrant.objects.filter(event=scope, active=True).values_list(*_WHO)
        ]
        facts.entrants["pairs"] = [pair for _, pair in entered if pair]
        facts.entrants["players"] = [player for players, _ in entered for player in players]
    return facts


def _credited(pair: UUID | None, *players: UUID | None) -> tuple[tuple[str, ...], str | None]:
    return tuple(str(player) for player in players if player), str(pair) if pair else None


class _Calendar:
    """An event is one night, unless its rounds are dated for several; other play goes by the evening."""

    def __init__(self, scope: Scope) -> None:
        club = scope if isinstance(scope, Club) else scope.club
        self.zone = club.zone
        evenings: dict[str, set[date]] = {}
        dated = (
            Round.objects.filter(event__club=club).values_list("event", "starts_at").exclude(starts_at=None)
        )
        for event, starts_at in dated:
            if starts_at:
                evenings.setdefault(str(event), set()).add(
                    (starts_at.astimezone(self.zone) - NIGHT_ENDS).date()
                )
        self.leagues = {event for event, days in evenings.items() if len(days) > 1}

    def place(self, moment: datetime, event: str | None) -> tuple[date, Hashable]:
        local = moment.astimezone(self.zone)
        return local.date(), event if event and event not in self.leagues else (local - NIGHT_ENDS).date()


def _results(matches: Matches, calendar: _Calendar) -> Iterator[MatchResult]:
    ids, key = as_text("event", "a1", "a2", "b1", "b2", "pair_a", "pair_b"), key_reader()
    finished = matches.counted().order_by(*IN_ORDER_PLAYED)
    totals = ("reason", "rams_a", "rams_b", "marks_a", "marks_b")
    for row in finished.values_list("played_at", "winner", *totals, *ids):
        event, a1, a2, b1, b2, pair_a, pair_b = map(key, row[7:])
        a, b = (a1, a2) if a2 else (a1,), (b1, b2) if b2 else (b1,)
        yield MatchResult(*calendar.place(row[0], event), a, b, pair_a, pair_b, row[1] or None, *row[2:7])
