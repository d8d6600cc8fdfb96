"""What a hand is worth, and the factors that make it so."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import product
from math import prod
from typing import Annotated, Literal, NamedTuple

from scoring.hands import KNOCKS, MARGINS, Hand, HandResult, result_of
from scoring.rules import HouseRules
from scoring.seats import SIDES, Seating, Side, other

KNOCK_FACTORS = {"knock": 2, "counter": 4}
MARGIN_MARKS = {"normal": 1, "under_31": 2, "no_points": 3}
FALSE_BID_PENALTY = 6


class Factor(NamedTuple):
    name: Annotated[str, "First `sevens`, a margin or `false_bid`; then `knock`, `counter`, `lost`, `alone`."]
    value: int


@dataclass(frozen=True, slots=True)
class Penalty:
    """Written against `side`: the product of its factors, in rams or in marks."""

    side: Side
    unit: Literal["rams", "marks"]
    factors: tuple[Factor, ...]

    @property
    def value(self) -> int:
        return prod(factor.value for factor in self.factors)

    @property
    def rams(self) -> int:
        return self.value if self.unit == "rams" else 0

    @property
    def marks(self) -> int:
        return self.value if self.unit == "marks" else 0


@dataclass(frozen=True, slots=True)
class Valuation:
    """A hand's result and full value. `loses_match` is the side that a false bid defeats outright."""

    result: HandResult
    penalty: Penalty | None = None
    loses_match: Side | None = None

    def same_entry_as(self, that: "Valuation") -> bool:
        """Whether two reports would put the same thing on the sheet, as when two phones enter one hand."""
        return self._entry == that._entry

    @property
    def _entry(self) -> tuple[object, ...]:
        written = self.penalty and (self.penalty.side, self.penalty.unit, self.penalty.value)
        return self.result.kind, self.result.declarers, written


# Every entry replays its whole sheet, and tables report the same few hands over and over.
@lru_cache(maxsize=8192)
def value_of(hand: Hand, seating: Seating, rules: HouseRules) -> Valuation:
    result = result_of(hand, seating, rules)
    declarers = result.declarers
    if declarers is None:
        return Valuation(result)
    if result.false_bid and rules.false_bid == "match":
        return Valuation(result, loses_match=declarers)
    factors = list(_factors(result))
    if declarers == seating.lone_side:
        factors.append(Factor("alone", 2))
    in_rams = result.kind == "sevens" or (result.false_bid and rules.false_bid == "rams")
    losers = other(declarers) if result.won else declarers
    return Valuation(result, Penalty(losers, "rams" if in_rams else "marks", tuple(factors)))


def _factors(result: HandResult) -> Iterator[Factor]:
    if result.false_bid:
        yield Factor("false_bid", FALSE_BID_PENALTY)
        return
    if result.margin:
        yield Factor(result.margin, MARGIN_MARKS[result.margin])
    else:
        yield Factor("sevens", result.sevens)
    if result.knock != "none":
        yield Factor(result.knock, KNOCK_FACTORS[result.knock])
    if not result.won:
        yield Factor("lost", 2)


def possible_hands() -> Iterator[Hand]:
    """Every hand that can be reported in words, by side."""
    for side in SIDES:
        for sevens, knock, won in product((1, 2, 3, 4), KNOCKS, (True, False)):
            yield Hand("sevens", side, sevens, knock, won)
        for won, margin in product((True, False), MARGINS):
            yield Hand("auction", side, won=won, margin=margin)
        yield Hand("auction", side, false_bid=True)
    yield Hand("passed")
