"""The score sheet: hands replayed in order."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from scoring.errors import RuleError
from scoring.hands import Hand
from scoring.outcomes import Outcome, decide, defeat
from scoring.penalties import Penalty, Valuation, value_of
from scoring.rules import STANDARD_RULES, HouseRules
from scoring.seats import FOUR_PLAYERS, BySide, Seat, Seating, Side, other


class Line(NamedTuple):
    """One hand on the sheet. `struck` is how many of the winners' rams it struck out."""

    number: int
    dealer: Seat
    hand: Hand
    valuation: Valuation
    counted: bool
    struck: int = 0

    @property
    def penalty(self) -> Penalty | None:
        """What was written, before striking out."""
        return self.valuation.penalty if self.counted else None


@dataclass(frozen=True, slots=True)
class Sheet:
    lines: tuple[Line, ...]
    rams: BySide
    rams_struck: BySide
    marks: BySide
    next_dealer: Seat | None
    leader: Side | None
    outcome: Outcome | None


def score(
    hands: Iterable[Hand],
    seating: Seating = FOUR_PLAYERS,
    dealer: Seat = "a1",
    rules: HouseRules = STANDARD_RULES,
    *,
    cut_short: bool = False,
) -> Sheet:
    """Replays `hands`, the first dealt by `dealer`. `cut_short` decides an unfinished sheet as it stands."""
    seating.check_seat(dealer, "dealer")
    rams = rams_struck = marks = BySide()
    outcome: Outcome | None = None
    lines: list[Line] = []
    played = 0
    for index, hand in enumerate(hands):
        try:
            valuation = value_of(hand, seating, rules)
        except RuleError as error:
            raise error.within(f"hands.{index}") from None
        counted, struck, penalty = outcome is None, 0, valuation.penalty
        if counted and valuation.loses_match:
            outcome = defeat(valuation.loses_match, "false_bid", rules, rams.of(valuation.loses_match))
        elif counted and penalty:
            played += 1
            losers, winners, value = penalty.side, other(penalty.side), penalty.value
            if penalty.unit == "marks":
                marks = marks.plus(losers, value)
            elif struck := min(value, rams.of(winners)):
                rams = rams.plus(winners, -struck).plus(losers, value - struck)
                rams_struck = rams_struck.plus(winners, struck)
            else:
                rams = rams.plus(losers, value)
            if max(marks) >= rules.target_marks or played == rules.hand_limit:
                outcome = decide(rams, marks, rules)
        lines.append(Line(index + 1, dealer, hand, valuation, counted, struck))
        dealer = seating.after(dealer)
    as_it_stands = outcome or decide(rams, marks, rules)
    if cut_short:
        outcome = as_it_stands
    next_dealer = None if outcome else dealer
    return Sheet(tuple(lines), rams, rams_struck, marks, next_dealer, as_it_stands.winner, outcome)
