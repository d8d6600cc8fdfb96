"""A match that was played to a result, as ratings and statistics see it."""

from datetime import date
from typing import Any, NamedTuple

from scoring.seats import SIDES, Side, other

NO_RAMS = {"a": 0, "b": 0}


class Declared(NamedTuple):
    declared: int = 0
    won: int = 0
    knocks: int = 0
    knocks_lost: int = 0


class SideView(NamedTuple):
    """The match from one side of the table. `lead` is 1 for a win, -1 for a loss and 0 for a draw."""

    day: date
    players: tuple[str, ...]
    opponents: tuple[str, ...]
    lead: int
    cat: bool
    losers_rams: int
    rams_written_for: int
    rams_written_against: int
    declaring: Declared
    defending: Declared
    by_player: tuple[Declared, ...]


class Played(NamedTuple):
    """`a` and `b` are those who sat, in seat order. `tally` is empty when only the result is known."""

    id: str
    day: date
    a: tuple[str, ...]
    b: tuple[str, ...]
    winner: Side | None
    reason: str
    rams_a: int
    rams_b: int
    tally: dict[str, Any]

    @property
    def losers_rams(self) -> int:
        return self.rams_b if self.winner == "a" else self.rams_a if self.winner else 0

    def views(self) -> tuple[SideView, SideView]:
        """Side a's, then side b's."""
        counts = {seat: Declared(**counted) for seat, counted in self.tally.get("declarers", {}).items()}
        sides = {side: _total([counts[seat] for seat in counts if seat[0] == side]) for side in SIDES}
        return self._view("a", counts, sides), self._view("b", counts, sides)

    def _view(self, side: Side, counts: dict[str, Declared], sides: dict[Side, Declared]) -> SideView:
        players, opponents = (self.a, self.b) if side == "a" else (self.b, self.a)
        written, across = self.tally.get("rams_taken", NO_RAMS), other(side)
        # A lone player also plays the dummy's hands. Of a pair's, those entered without a seat are nobody's.
        by_player = (
            (counts.get(side + "1", NOTHING), counts.get(side + "2", NOTHING))
            if players[1:]
            else (sides[side],)
        )
        return SideView(
            self.day,
            players,
            opponents,
            (self.winner == side) - (self.winner == across),
            self.reason == "cat",
            self.losers_rams,
            written[across],
            written[side],
            sides[side],
            sides[across],
            by_player,
        )


NOTHING = Declared()


def _total(counts: list[Declared]) -> Declared:
    return Declared(*map(sum, zip(*counts, strict=True))) if counts else NOTHING
