"""A match known only by what a paper sheet says at its foot."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from scoring.errors import RuleError, gettext_noop
from scoring.outcomes import Outcome, decide, defeat
from scoring.penalties import possible_hands, value_of
from scoring.rules import HouseRules
from scoring.seats import SIDES, BySide, Seating, Side, other


@dataclass(frozen=True, slots=True)
class PaperResult:
    """The winner, the totals, or both. With `false_bid`, the losers' false bid ended the match."""

    winner: Side | None = None
    marks: BySide | None = None
    rams: BySide | None = None
    cut_short: bool = False
    false_bid: bool = False

    @classmethod
    def from_dict(cls, values: Mapping[str, Any]) -> "PaperResult":
        totals = {name: BySide(**values[name]) for name in ("marks", "rams") if name in values}
        return cls(**{**values, **totals})

    def as_dict(self) -> dict[str, Any]:
        values = {
            "winner": self.winner,
            "marks": self.marks and self.marks._asdict(),
            "rams": self.rams and self.rams._asdict(),
            "cut_short": self.cut_short,
            "false_bid": self.false_bid,
        }
        return {name: value for name, value in values.items() if value}


def outcome_of(result: PaperResult, seating: Seating, rules: HouseRules) -> Outcome:
    """Raises RuleError for totals that no match could end on."""
    if result.winner is None and (result.false_bid or (result.marks is None and result.rams is None)):
        raise RuleError("winner", "required", gettext_noop("Give the winner, or the marks and rams."))
    if result.winner and result.marks is None and result.rams is None:
        return defeat(other(result.winner), "false_bid" if result.false_bid else "reported", rules)
    if result.marks is None or result.rams is None:
        missing = "marks" if result.marks is None else "rams"
        raise RuleError(missing, "required", gettext_noop("Give both the marks and the rams."))
    _check_totals(result.marks, result.rams, seating, rules)
    at_target = max(result.marks) >= rules.target_marks
    if result.winner and result.false_bid:
        if at_target:
            message = gettext_noop(
                "With %(target)d marks the match was over before any false bid could end it."
            )
            raise RuleError("marks", "impossible_totals", message, target=rules.target_marks)
        losers = other(result.winner)
        return defeat(losers, "false_bid", rules, result.rams.of(losers))
    if not at_target and not result.cut_short:
        message = gettext_noop("Neither side has %(target)d marks. If the match was cut short, say so.")
        raise RuleError("marks", "impossible_totals", message, target=rules.target_marks)
    outcome = decide(result.rams, result.marks, rules)
    if result.winner not in (None, outcome.winner):
        message = gettext_noop("The winner does not agree with the marks and rams.")
        raise RuleError("winner", "contradicts_totals", message)
    return outcome


def _check_totals(marks: BySide, rams: BySide, seating: Seating, rules: HouseRules) -> None:
    for name, totals in (("marks", marks), ("rams", rams)):
        if min(totals) < 0:
            raise RuleError(name, "impossible_totals", gettext_noop("A total cannot be below zero."))
    if min(rams):
        message = gettext_noop("Both sides cannot have standing rams: one side's strike out the other's.")
        raise RuleError("rams", "impossible_totals", message)
    if min(marks) >= rules.target_marks:
        message = gettext_noop(
            "Both sides cannot have %(target)d marks: the first to get there ends the match."
        )
        raise RuleError("marks", "impossible_totals", message, target=rules.target_marks)
    for side in SIDES:
        # Every side can lose 6 marks in a hand, so only larger totals need the search.
        if marks.of(side) > rules.target_marks + 5 and marks.of(side) > (
            most := _most_marks(side, seating, rules)
        ):
            message = gettext_noop("This side cannot end a match with more than %(most)d marks.")
            raise RuleError("marks", "impossible_totals", message, most=most)


def _most_marks(side: Side, seating: Seating, rules: HouseRules) -> int:
    penalties = (value_of(hand, seating, rules).penalty for hand in possible_hands())
    return rules.target_marks - 1 + max(p.marks for p in penalties if p and p.side == side)
