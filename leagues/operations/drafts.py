"""Turning the places of a draw into matches, byes and ties, ready to be stored at once."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import chain
from uuid import UUID

from django.utils import timezone

from common.bulk import Rows
from games.building import build_match, rules_in
from games.callers import Caller
from games.history import first_entry
from games.models import Match, Round
from games.operations.seats import mark_stand_ins
from games.operations.table_plan import free_tables
from games.totals import settle
from leagues.draws.draw import Place
from leagues.formats.base import Format
from leagues.models import Bye, Entrant, StandIn, Team, TeamTie
from leagues.queries.drawn import Rest
from leagues.queries.events import DrawnRound
from leagues.queries.teams import with_members
from players.models import Pair
from scoring.seats import SIDES

# Those who sit on one side, and the pair that is credited.
Lineup = tuple[list[UUID], UUID | None]


class Draft:
    """Nothing is written before `store`, which needs the club held."""

    def __init__(self, caller: Caller, progress: Format) -> None:
        self.caller, self.progress, self.event = caller, progress, progress.event
        self.club, self.now = self.event.club, timezone.now()
        self.rules = rules_in(self.club, self.event.season, self.event.rules)
        self.rows = Rows()
        self.rounds: list[Round] = []
        self.matches: dict[Round, list[Match]] = defaultdict(list)
        self.new_groups: dict[str, str] = {}
        self._mixed: dict[frozenset[UUID], UUID] = {}
        self._group_tables: dict[str, dict[UUID, None]] = defaultdict(dict)

    def add_round(self, round: Round, places: Sequence[Place], wished: Sequence[UUID | None] = ()) -> None:
        """The progress learns of its meetings and byes, so that a round robin's next round can be planned."""
        progress, event = self.progress, self.event
        in_bracket = progress.next_bracket is not None
        if not in_bracket:
            for key, group in progress.new_groups().items():
                self.new_groups[key], progress.field[key] = group, progress.field[key]._replace(group=group)
        self.rows.add(round)
        had, meetings = Counter(rest.key for rest in progress.rests), progress.meetings
        if event.entered_by == "player":
            self._make_pairs(places)
        tables = self._tables(round, [place for place in places if place.b], wished, by_group=not in_bracket)
        for index, place in enumerate(places):
            if place.b:
                self.add_tie(round, index if in_bracket or event.boards else None, place, tables)
                meetings.append((place.a[0], place.b[0]))
            elif place.a:
                self.add_bye(
                    round, index, place.a[0], scored=in_bracket or progress.bye_is_scored(had[place.a[0]])
                )
        progress.rounds.append(round)
        self.rounds.append(round)

    def add_bye(self, round: Round, slot: int, key: str, *, scored: bool = True) -> None:
        self.progress.rests.append(Rest(round.number, slot, key))
        self.rows.add(Bye(round=round, entrant_id=self.progress.field[key].id, slot=slot, scored=scored))

    def add_tie(self, round: Round, tie: int | None, place: Place, tables: Iterator[UUID | None]) -> None:
        """Two entrants' match, or all the boards of two teams."""
        if not self.event.boards:
            self._add_match(
                round, tie, *(self.lineup(round, side) for side in place), table=next(tables, None)
            )
            return
        home, away = (self._teams[side[0]].pairs[: self.event.boards] for side in place)
        forfeits = {
            "forfeited_a": max(0, len(away) - len(home)),
            "forfeited_b": max(0, len(home) - len(away)),
        }
        self.rows.add(
            TeamTie(round=round, place=tie or 0, a_id=UUID(place.a[0]), b_id=UUID(place.b[0]), **forfeits)
        )
        for pairs in zip(home, away, strict=False):
            lineups = (([player.id for player in pair.players], pair.id) for pair in pairs)
            self._add_match(round, tie, *lineups, table=next(tables, None))

    def lineup(self, round: Round, keys: Sequence[str]) -> Lineup:
        players = [player for key in keys for player in self.progress.field[key].players]
        if not self.event.of_pairs:
            return players, self._mixed.get(frozenset(players))
        evening = self.club.evening_of(round.starts_at or self.now) if self._stand_ins else None
        return [self._stand_ins.get((player, evening), player) for player in players], UUID(keys[0])

    def _add_match(self, round: Round, tie: int | None, a: Lineup, b: Lineup, *, table: UUID | None) -> None:
        event, club = self.event, self.club
        match = build_match(
            dict(zip(SIDES, (a[0], b[0]), strict=True)),
            self.rules,
            self.now,
            played_at=round.starts_at or self.now,
            club_id=club.id,
            season_id=event.season_id,
            event_id=event.id,
            round=round,
            slot=self._next_slot(round),
            tie=tie,
            table_id=table,
            awaits_table=table is None,
            pair_a_id=a[1],
            pair_b_id=b[1],
            needs_confirmation=club.require_confirmation,
        )
        if self._stand_ins:
            mark_stand_ins(match, set(self._stand_ins.values()))
        settle(match, ())
        self.matches[round].append(match)
        self.rows.add(match, first_entry(match, self.caller.actor))

    def _next_slot(self, round: Round) -> int:
        if drafted := self.matches.get(round):
            return (drafted[-1].slot or 0) + 1
        is_new = round.number > self.progress.rounds_drawn
        return 0 if is_new else 1 + max(filter(None, round.matches.values_list("slot", flat=True)), default=0)

    @cached_property
    def _stand_ins(self) -> dict[tuple[UUID, object], UUID]:
        rows = StandIn.objects.filter(entrant__event=self.event).values_list("leaves", "evening", "enters")
        away = {(leaves, evening): enters for leaves, evening, enters in rows}
        # A stand-in whose own pair has come since plays for that.
        playing = (
            {player for key in self.progress.active for player in self.progress.field[key].players}
            if away
            else set()
        )
        return {at: enters for at, enters in away.items() if enters not in playing or (enters, at[1]) in away}

    @cached_property
    def _teams(self) -> dict[str, Team]:
        return {str(team.id): team for team in with_members(Team.objects.filter(entries__event=self.event))}

    def _make_pairs(self, places: Sequence[Place]) -> None:
        """Of a mixer's partners."""
        wanted = [sorted(map(UUID, side)) for place in places for side in place if len(side) == 2]
        known = self.club.pairs.filter(
            first__in=[first for first, _ in wanted], second__in=[last for _, last in wanted]
        )
        self._mixed = {frozenset(players): id for id, *players in known.values_list("id", "first", "second")}
        for first, second in wanted:
            if frozenset((first, second)) not in self._mixed:
                pair = Pair(club=self.club, first_id=first, second_id=second, drawn=True)
                self._mixed[frozenset((first, second))] = pair.id
                self.rows.add(pair)

    def _tables(
        self, round: Round, places: Sequence[Place], wished: Sequence[UUID | None], *, by_group: bool
    ) -> Iterator[UUID | None]:
        """For each match in turn. A group keeps its tables, and leaves those of the others to them while it can."""
        free = free_tables(self.club, self.club.evening_of(round.starts_at or self.now), self.event)
        if not (by_group and self.event.groups):
            rest = (table for table in free if table not in wished)
            return chain((table if table in free else next(rest, None) for table in wished), rest)
        field, own = self.progress.field, self._group_tables
        for fixture in self.progress.fixtures if not own else ():
            if fixture.table:
                own[field[self.progress.keys_in(fixture)[0]].group][UUID(fixture.table)] = None
        groups = [field[place.a[0]].group for place in places for _ in range(self._matches_at(place))]
        left, kept = set(free), []
        for group in groups:
            kept.append(next((table for table in own[group] if table in left), None))
            left -= {kept[-1]}
        claimed = {table for tables in own.values() for table in tables}
        others = iter(sorted((table for table in free if table in left), key=claimed.__contains__))
        tables = [table or next(others, None) for table in kept]
        for group, table in zip(groups, tables, strict=True):
            if table and table not in claimed:
                own[group][table] = None
        return iter(tables)

    def _matches_at(self, place: Place) -> int:
        boards = self.event.boards
        return min(boards, *(len(self._teams[side[0]].pairs) for side in place)) if boards else 1

    def store(self) -> None:
        for name in set(self.new_groups.values()):
            members = [self.progress.field[key].id for key, group in self.new_groups.items() if group == name]
            Entrant.objects.filter(pk__in=members).update(group=name, group_drawn=True)
        self.rows.write()

    def drawn(self) -> list[DrawnRound]:
        rests = self.progress.rests
        return [
            DrawnRound(round, self.matches[round], [rest.key for rest in rests if rest.round == round.number])
            for round in self.rounds
        ]
