"""Drawn matches, and the ties that they make up: a series in a bracket, or the boards of two teams."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple
from uuid import UUID

from django.db.models import QuerySet, UUIDField

from common.prepared import Prepared, Slot
from games.models import Event, Match, Status
from games.models.matches import SETTLED, Matches
from leagues.draws.draw import Meeting
from leagues.models import TeamTie
from leagues.queries.keys import as_text, key_reader


class Fixture(NamedTuple):
    """What draws need of a drawn match. The ids of others are text."""

    id: UUID
    round: int
    slot: int
    tie: int | None
    status: str
    winner: str
    reason: str
    table: str | None
    pairs: Meeting
    sides: tuple[tuple[str, ...], tuple[str, ...]]

    @property
    def won_by(self) -> str | None:
        """The side, once the match counts."""
        return self.winner if self.status == Status.FINISHED and self.winner else None

    @property
    def both_forfeited(self) -> bool:
        return self.reason == "double_forfeit"


def fixtures_in(matches: Matches) -> Iterator[Fixture]:
    """In the order of the draws."""
    return _fixtures(_rows(matches))


def fixtures_of(event: Event) -> Iterator[Fixture]:
    return _fixtures(_rows_of_event(event=event.id))


def _rows(matches: Matches) -> QuerySet[Match, Any]:
    ids = as_text("table", "pair_a", "pair_b", "a1", "a2", "b1", "b2")
    drawn = matches.filter(replayed=False, round__isnull=False).order_by("round__number", "slot")
    return drawn.values_list("id", "round__number", "slot", "tie", "status", "winner", "reason", *ids)


_rows_of_event = Prepared(lambda: _rows(Match.objects.filter(event=Slot("event", UUIDField))))


def _fixtures(rows: Iterable[Any]) -> Iterator[Fixture]:
    key = key_reader()
    for row in rows:
        table, pair_a, pair_b, a1, a2, b1, b2 = map(key, row[7:])
        sides = (a1, a2) if a2 else (a1,), (b1, b2) if b2 else (b1,)
        yield Fixture._make((*row[:7], table, (pair_a, pair_b), sides))


def by_tie(fixtures: Iterable[Fixture]) -> dict[tuple[int, int], list[Fixture]]:
    """By round and place. A tie that has no match gives an empty list."""
    found = defaultdict(list)
    for fixture in fixtures:
        if fixture.tie is not None:
            found[fixture.round, fixture.tie].append(fixture)
    return found


class Tie(NamedTuple):
    """`fixtures` are its matches in order, and `wins` how many each of the `keys` has won."""

    keys: Meeting
    fixtures: Sequence[Fixture]
    wins: tuple[int, int]
    decided: bool
    winner: str | None
    # The matches of a series that come after it was decided.
    surplus: Sequence[Fixture] = ()
    id: UUID | None = None

    @property
    def loser(self) -> str | None:
        return self.keys[self.winner == self.keys[0]] if self.winner else None

    @property
    def winning_side(self) -> str | None:
        return "ab"[self.winner == self.keys[1]] if self.winner else None

    @property
    def begun(self) -> bool:
        return any(fixture.status != Status.SCHEDULED for fixture in self.fixtures)

    @property
    def both_forfeited(self) -> bool:
        """So neither goes on."""
        return (
            self.decided
            and not self.winner
            and not any(self.wins)
            and any(f.both_forfeited for f in self.fixtures)
        )


def series_of(fixtures: Sequence[Fixture], best_of: int) -> Tie:
    """A drawn or void match holds the series up until it is awarded. A double forfeit puts both pairs out."""
    keys, wins = fixtures[0].pairs, [0, 0]
    for played, fixture in enumerate(fixtures, 1):
        if fixture.both_forfeited:
            return Tie(keys, fixtures, (0, 0), True, None, fixtures[played:])
        if not fixture.won_by:
            break
        # Mending the seats may have changed the sides of one match.
        side = fixture.pairs[fixture.won_by == "b"] == keys[1]
        wins[side] += 1
        if wins[side] > best_of // 2:
            return Tie(keys, fixtures, (wins[0], wins[1]), True, keys[side], fixtures[played:])
    return Tie(keys, fixtures, (wins[0], wins[1]), False, None)


def boards_of(tie: TeamTie, fixtures: Sequence[Fixture]) -> Tie:
    """The team with more boards wins, once all are decided."""
    keys, winners = (str(tie.a_id), str(tie.b_id)), [fixture.won_by for fixture in fixtures]
    a, b = winners.count("a") + tie.forfeited_b, winners.count("b") + tie.forfeited_a
    decided = all(fixture.status in SETTLED for fixture in fixtures)
    side = ("a" if a > b else "b" if b > a else tie.awarded) if decided else ""
    return Tie(keys, fixtures, (a, b), decided, keys[side == "b"] if side else None, id=tie.id)
