"""From stored match totals to the standings of a club, a season or an event."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import date, datetime
from functools import lru_cache
from typing import Any, NamedTuple
from uuid import UUID

from django.db.models import Q

from games.models import Event, Round, Season, Status
from games.models.matches import IN_ORDER_PLAYED, Matches
from leagues.models import Adjustment, Bye, TeamTie
from leagues.queries.keys import as_text, key_reader
from leagues.queries.ties import boards_of, by_tie, fixtures_of
from leagues.standings.records import FORFEITS, tally
from leagues.standings.results import By, ByeResult, MatchResult, PointsAdjustment, TieResult
from leagues.standings.scheme import LEAGUE_TIE_BREAKS, STANDARD_SCHEME, Points, Scheme, layered_points
from leagues.standings.table import Row, compute_race, compute_table
from players.models import Club

Scope = Club | Season | Event
_WHO = ("pair", "player", "pair__first", "pair__second")


class Facts(NamedTuple):
    """All that the tables of a scope are computed from."""

    scheme: Scheme
    results: list[MatchResult]
    byes: list[ByeResult]
    adjustments: list[PointsAdjustment]
    ties: list[TieResult]

    def table(
        self, by: By, names: Mapping[str, str], entrants: Sequence[str] = (), **order: Any
    ) -> list[Row]:
        return compute_table(
            self.results, by, names, self.scheme, self.byes, self.adjustments, entrants, self.ties, **order
        )

    def race(self, by: By) -> list[Row]:
        return compute_race(self.results, by, self.scheme, self.byes, self.adjustments, self.ties)

    def points(self, by: By, entrants: Sequence[str]) -> dict[str, int]:
        records = tally(self.results, by, self.scheme, self.byes, self.adjustments, entrants, self.ties)
        return {key: records[key].points for key in entrants}


def scheme_of(scope: Scope) -> Scheme:
    """The points and tie-breaks in force: an event's own, over its season's, over the defaults."""
    if isinstance(scope, Club):
        return STANDARD_SCHEME
    if isinstance(scope, Season):
        tie_breaks = LEAGUE_TIE_BREAKS if scope.tie_breaks is None else tuple(scope.tie_breaks)
        return Scheme(layered_points(scope.points), tie_breaks, scope.best_nights)
    if scope.closed_scheme:
        return Scheme(Points(**scope.closed_scheme["points"]), tuple(scope.closed_scheme["tie_breaks"]))
    season = scope.season
    names = scheme_of(season or scope.club).tie_breaks if scope.tie_breaks is None else scope.tie_breaks
    if scope.tie_breaks is None and scope.traits.few_meet:
        names = dict.fromkeys("buchholz" if name == "head_to_head" else name for name in names)
    points = layered_points(season.points if season else {}, scope.points)
    return Scheme(points if bye_earns(scope) else replace(points, bye=0), tuple(names))


def bye_earns(event: Event) -> bool:
    return event.traits.bye_earns or "bye" in event.points or event.old_figures


def find_scope(club: Club, id: UUID) -> Scope | None:
    if id == club.id:
        return club
    return club.events.select_related("season").filter(pk=id).first() or club.seasons.filter(pk=id).first()


def awaiting_confirmation(scope: Scope) -> Matches:
    """Matches that have ended but do not count yet."""
    waiting = scope.matches.awaiting()
    return waiting.select_related("round").order_by(*IN_ORDER_PLAYED)


def facts_of(scope: Scope) -> Facts:
    """Read from the matches themselves, so never stale."""
    calendar, matches = _Calendar(scope), scope.matches.all()
    if isinstance(scope, Club):
        return Facts(STANDARD_SCHEME, list(_results(matches, calendar, {})), [], [], [])
    events = [scope] if isinstance(scope, Event) else list(scope.events.all())
    # A play-off stays out of the event's own table.
    stage = Q(round__stage=Round.Stage.MAIN) if isinstance(scope, Event) and scope.playoff else Q()
    matches = matches.filter(stage)
    by_id, byes, resting = {event.id: event for event in events}, [], set()
    columns = ("round", "round__event", "round__starts_at", "round__created_at", "scored", "entrant__team")
    for round, event, starts_at, drawn_at, scored, team, *who in Bye.objects.filter(
        stage, round__event__in=events
    ).values_list(*columns, *(f"entrant__{column}" for column in _WHO)):
        players, pair = _credited(*who)
        resting |= {(round, player) for player in players}
        if scored:
            day, night = calendar.place(starts_at or drawn_at, str(event))
            byes.append(ByeResult(day, night, players, pair, team and str(team), bye_earns(by_id[event])))
    adjusted = Q(event=scope) if isinstance(scope, Event) else Q(season=scope) | Q(event__season=scope)
    adjustments = Adjustment.objects.filter(adjusted).values_list("points", "created_at", *_WHO)
    unscored = second_seats(
        matches.filter(event__in=[event for event in events if not event.old_figures]), resting
    )
    return Facts(
        scheme_of(scope),
        list(_results(matches, calendar, unscored)),
        byes,
        [
            PointsAdjustment(points, *_credited(*who), calendar.place(at, None)[0])
            for points, at, *who in adjustments
        ],
        [tie for event in events if event.boards for tie in _ties(event, stage, calendar)],
    )


def second_seats(matches: Matches, resting: set[tuple[UUID, str]]) -> dict[str, tuple[str, ...]]:
    """By match, the stand-ins who have a bye or another seat in its round. `resting` is by round and player."""
    if not (rounds := set(matches.exclude(stand_ins="").values_list("round", flat=True))):
        return {}
    affected = matches.filter(round__in=rounds).exclude(status=Status.VOID)
    seats = [
        (seat in match.stand_ins, match.slot, str(player), match)
        for match in affected.select_related("event")
        for seat, player in match.seats.items()
    ]
    own: dict[object, object] = dict.fromkeys(resting, "bye")
    found: dict[str, tuple[str, ...]] = defaultdict(tuple)
    for _, _, player, match in sorted(seats, key=lambda seat: seat[:3]):
        in_series = match.tie is not None and match.event and match.event.of_pairs
        place = match.tie if in_series else match.id
        if own.setdefault((match.round_id, player), place) != place:
            found[str(match.id)] += (player,)
    return found


def _credited(pair: UUID | None, *players: UUID | None) -> tuple[tuple[str, ...], str | None]:
    return tuple(str(player) for player in players if player), str(pair) if pair else None


class _Calendar:
    """An event is one night, unless its rounds are dated for several; other play goes by the evening."""

    def __init__(self, scope: Scope) -> None:
        self.club = club = scope if isinstance(scope, Club) else scope.club
        self.by_midnight = not isinstance(scope, Club) and scope.old_figures
        evenings = defaultdict(set)
        own = Q(event=scope) if isinstance(scope, Event) else Q(event__club=club)
        for event, starts_at in Round.objects.filter(own, starts_at__isnull=False).values_list(
            "event", "starts_at"
        ):
            evenings[str(event)].add(starts_at and club.evening_of(starts_at))
        self.leagues = {event for event, days in evenings.items() if len(days) > 1}
        self.place = lru_cache(maxsize=64)(self._place)

    def _place(self, moment: datetime, event: str | None) -> tuple[date, Hashable]:
        """The day by which the cat is held, and the night."""
        evening = self.club.evening_of(moment)
        day = moment.astimezone(self.club.zone).date() if self.by_midnight else evening
        return day, event if event and event not in self.leagues else evening


def _results(
    matches: Matches, calendar: _Calendar, unscored: Mapping[str, tuple[str, ...]]
) -> Iterator[MatchResult]:
    ids, key = as_text("event", "a1", "a2", "b1", "b2", "pair_a", "pair_b"), key_reader()
    totals = ("reason", "rams_a", "rams_b", "marks_a", "marks_b")
    own_id = as_text("id") if unscored else []
    for row in (
        matches.counted()
        .order_by(*IN_ORDER_PLAYED)
        .values_list("played_at", "winner", *totals, *ids, *own_id)
    ):
        event, a1, a2, b1, b2, pair_a, pair_b = map(key, row[7:14])
        a, b = (a1, a2) if a2 else (a1,), (b1, b2) if b2 else (b1,)
        second = unscored.get(key(row[14]), ()) if unscored else ()
        yield MatchResult._make(
            (*calendar.place(row[0], event), a, b, pair_a, pair_b, row[1] or None, *row[2:7], second)
        )


def _ties(event: Event, stage: Q, calendar: _Calendar) -> Iterator[TieResult]:
    boards = by_tie(fixtures_of(event))
    totals = ("played_at", "reason", "rams_a", "rams_b", "marks_a", "marks_b")
    results = {id: rest for id, *rest in event.matches.counted().values_list("id", *totals)}
    stored = TeamTie.objects.filter(stage, round__event=event).select_related("round")
    for row in stored.order_by("round__number", "place"):
        tie = boards_of(row, boards[row.round.number, row.place])
        played = [(fixture, results[fixture.id]) for fixture in tie.fixtures if fixture.id in results]
        if tie.decided and (played or not tie.fixtures):
            last = max(
                (result[0] for _, result in played), default=row.round.starts_at or row.round.created_at
            )
            when = calendar.place(last, str(event.id))
            counted = [
                MatchResult._make((*when, (), (), *tie.keys, fixture.won_by, *result[1:], ()))
                for fixture, result in played
            ]
            forfeited = all(board.reason in FORFEITS for board in counted) and not (
                tie.winner is None and any(tie.wins)
            )
            yield TieResult(*when, tie.keys, tie.wins, tie.winner, forfeited, counted)
