"""From a match's hands, paper result and rulings to the totals that are stored with it."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from decimal import Decimal
from typing import Any, NamedTuple

from games.models import EnteredHand, Match, Status
from scoring.hands import Hand
from scoring.outcomes import Outcome, defeat
from scoring.paper import PaperResult, outcome_of
from scoring.seats import BySide, other
from scoring.sheet import Line, Sheet, score


class ScoredMatch(NamedTuple):
    """A match with the hands on its sheet, one for each of the sheet's lines."""

    match: Match
    hands: Sequence[EnteredHand]
    sheet: Sheet


def replay(match: Match, hands: Iterable[Hand]) -> Sheet:
    """The sheet of these hands, as a paper result or a ruling leaves it. Raises RuleError."""
    rules, seating = match.house_rules, match.seating
    sheet = score(hands, seating, match.first_dealer, rules, cut_short=match.cut_short)
    if match.result:
        paper = PaperResult.from_dict(match.result)
        outcome = outcome_of(paper, seating, rules)
        lines = tuple(line._replace(counted=False, struck=0) for line in sheet.lines)
        rams, marks = paper.rams or BySide(), paper.marks or BySide()
        sheet = Sheet(lines, rams, BySide(), marks, None, outcome.winner, outcome)
    if match.ruling:
        ruled = _ruled_outcome(match)
        sheet = replace(sheet, outcome=ruled, next_dealer=None, leader=ruled.winner if ruled else None)
    return sheet


def _ruled_outcome(match: Match) -> Outcome | None:
    match match.ruling:
        case {"kind": "forfeit", "side": side}:
            return defeat(side, "forfeit", match.house_rules)
        case {"kind": "award", "side": side}:
            return defeat(other(side), "awarded", match.house_rules)
        case {"kind": "double_forfeit"}:
            return Outcome(None, "double_forfeit")
    return None


def totals_of(match: Match, sheet: Sheet) -> dict[str, Any]:
    """The value of each derived column of the match."""
    outcome = sheet.outcome
    counted = [line for line in sheet.lines if line.counted]
    winners = [_hand_winners(line) for line in counted]
    return {
        "status": _status(match, sheet),
        "winner": (outcome and outcome.winner) or "",
        "reason": outcome.reason if outcome else "",
        "stake": outcome.stake if outcome else Decimal("0.00"),
        "leader": sheet.leader or "",
        "next_dealer": sheet.next_dealer or "",
        "rams_a": sheet.rams.a,
        "rams_b": sheet.rams.b,
        "struck_a": sheet.rams_struck.a,
        "struck_b": sheet.rams_struck.b,
        "marks_a": sheet.marks.a,
        "marks_b": sheet.marks.b,
        "hands_played": len(counted),
        "hands_won_a": winners.count("a"),
        "hands_won_b": winners.count("b"),
        # Statistics read only decided matches, so a hand in mid-match is spared the work.
        "tally": _tally(counted) if outcome and counted else {},
    }


def _status(match: Match, sheet: Sheet) -> Status:
    if match.ruling:
        return Status.FINISHED if sheet.outcome else Status.VOID
    if sheet.outcome is None:
        return Status.SCHEDULED if match.round_id and not sheet.lines else Status.PLAYING
    if match.dispute:
        return Status.DISPUTED
    if match.needs_confirmation and not (match.confirmed_a and match.confirmed_b):
        return Status.UNCONFIRMED
    return Status.FINISHED


def _hand_winners(line: Line) -> str | None:
    result = line.valuation.result
    if result.declarers is None:
        return None
    return result.declarers if result.won else other(result.declarers)


def _tally(lines: Iterable[Line]) -> dict[str, Any]:
    """Counts for statistics: by declarer (a seat, or a side where none was given), and rams by side."""
    declarers: dict[str, dict[str, int]] = {}
    rams, largest = {"a": 0, "b": 0}, {"a": 0, "b": 0}
    for line in lines:
        result = line.valuation.result
        if line.hand.declarer:
            none = {"declared": 0, "won": 0, "knocks": 0, "knocks_lost": 0}
            counts = declarers.setdefault(line.hand.declarer, none)
            counts["declared"] += 1
            counts["won"] += result.won
            counts["knocks"] += result.knock != "none"
            counts["knocks_lost"] += result.knock != "none" and not result.won
        if penalty := line.penalty:
            rams[penalty.side] += penalty.rams
            largest[penalty.side] = max(largest[penalty.side], penalty.rams)
    return {"declarers": declarers, "rams_taken": rams, "most_rams_taken": largest}


def settle(match: Match, hands: Iterable[Hand]) -> Sheet:
    """Brings the totals of `match` up to date as of its `changed_at`, without saving."""
    sheet = replay(match, hands)
    for name, value in totals_of(match, sheet).items():
        setattr(match, name, value)
    match.began_at = None if match.status == Status.SCHEDULED else match.began_at or match.changed_at
    match.ended_at = None if match.undecided else match.ended_at or match.changed_at
    match.finished_at = match.finished_at or match.changed_at if match.counts else None
    return sheet
