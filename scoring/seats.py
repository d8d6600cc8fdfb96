"""Sides, seats and the turn of the deal."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from scoring.errors import RuleError, gettext_noop

Side = Literal["a", "b"]
Seat = Literal["a1", "b1", "a2", "b2"]

SIDES: tuple[Side, ...] = ("a", "b")
SEATS: tuple[Seat, ...] = ("a1", "b1", "a2", "b2")


def side_of(seat: Seat | Side) -> Side:
    return "a" if seat[0] == "a" else "b"


def other(side: Side) -> Side:
    return "b" if side == "a" else "a"


class BySide(NamedTuple):
    """A count for each side."""

    a: int = 0
    b: int = 0

    def of(self, side: Side) -> int:
        return self.a if side == "a" else self.b

    def plus(self, side: Side, count: int) -> "BySide":
        return BySide(self.a + count, self.b) if side == "a" else BySide(self.a, self.b + count)


@dataclass(frozen=True, slots=True)
class Seating:
    """How many people play on each side: two and two, one and two (su Joneliu), or one and one."""

    a: int = 2
    b: int = 2

    def __post_init__(self) -> None:
        for side, count in zip(SIDES, (self.a, self.b), strict=True):
            if count not in (1, 2):
                raise RuleError(side, "invalid", gettext_noop("A side has one or two players."))

    @property
    def seats(self) -> tuple[Seat, ...]:
        """Clockwise, the dummy's seat included."""
        return SEATS[:2] if self.a == self.b == 1 else SEATS

    @property
    def lone_side(self) -> Side | None:
        """The side that plays with the dummy."""
        if self.a == self.b:
            return None
        return "a" if self.a == 1 else "b"

    @property
    def dummy(self) -> Seat | None:
        if self.a == self.b:
            return None
        return "a2" if self.a == 1 else "b2"

    def after(self, seat: Seat, steps: int = 1) -> Seat:
        seats = self.seats
        return seats[(seats.index(seat) + steps) % len(seats)]

    def check_seat(self, seat: str, field: str) -> None:
        if seat not in self.seats:
            raise RuleError(
                field, "no_such_seat", gettext_noop("This table has no seat %(seat)s."), seat=seat
            )


FOUR_PLAYERS = Seating()
