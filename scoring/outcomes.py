"""Who wins a match, why, and what the losers owe."""

from dataclasses import dataclass
from decimal import Decimal
from typing import Literal, get_args

from scoring.rules import HouseRules
from scoring.seats import SIDES, BySide, Side, other

Reason = Literal[
    "cat", "rams", "marks", "draw", "false_bid", "forfeit", "double_forfeit", "awarded", "reported"
]
REASONS: tuple[Reason, ...] = get_args(Reason)


@dataclass(frozen=True, slots=True)
class Outcome:
    winner: Side | None
    reason: Reason
    stake: Decimal = Decimal("0.00")


def defeat(losers: Side, reason: Reason, rules: HouseRules, standing_rams: int = 0) -> Outcome:
    return Outcome(other(losers), reason, rules.stake_fixed + rules.stake_per_ram * standing_rams)


def decide(rams: BySide, marks: BySide, rules: HouseRules) -> Outcome:
    """The outcome of a match that ends on these totals."""
    for side in SIDES:
        if marks.of(side) >= rules.target_marks and not marks.of(other(side)):
            return defeat(side, "cat", rules, rams.of(side))
    for side in SIDES:
        if rams.of(side):
            return defeat(side, "rams", rules, rams.of(side))
    if marks.a != marks.b:
        return defeat("a" if marks.a > marks.b else "b", "marks", rules)
    return Outcome(None, "draw")
