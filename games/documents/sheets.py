"""A score sheet, and the value of every possible hand."""

from collections.abc import Iterable
from decimal import Decimal
from functools import lru_cache
from typing import Annotated, Any, NotRequired, TypedDict

from django.utils.translation import get_language

from common.documents import Document, with_fields_of
from games.explanations import explain_hand, explain_reason
from scoring.cards.pack import RANK_POINTS
from scoring.hands import LEAST_POINTS, POINTS_TO_WIN, Hand, Margin
from scoring.outcomes import Reason
from scoring.penalties import Factor, Penalty, Valuation, possible_hands, value_of
from scoring.rules import HouseRules
from scoring.seats import BySide, Seat, Seating, Side
from scoring.sheet import Line, Sheet

SideText = Annotated[str, Side]
SeatText = Annotated[str, Seat]
Counts = Annotated[dict[str, int], BySide]
Facts = Annotated[Document, Hand]
Rules = Annotated[Document, HouseRules]


class PenaltyDocument(TypedDict):
    side: Side
    rams: int
    marks: int


class Valued(TypedDict):
    counted: Annotated[bool, "False after the end of the match, and under a paper result: it writes nothing."]
    penalty: Annotated[PenaltyDocument | None, "The full value, before striking out; null if it has none."]
    factors: Annotated[list[Annotated[Document, Factor]], "Their product is the penalty."]
    explanation: str


@with_fields_of(Hand)
class SheetLine(Valued):
    number: int
    dealer: Seat
    struck: Annotated[int, "How many of the winners' rams it struck out."]


class OutcomeDocument(TypedDict):
    winner: SideText | None
    reason: Annotated[str, Reason]
    stake: NotRequired[Annotated[str, "Not shown outside the club."]]


class Totals(TypedDict):
    rams: Annotated[Counts, "Those standing."]
    rams_struck: Counts
    marks: Counts
    next_dealer: Annotated[SeatText | None, "Null once there is an outcome."]
    leader: Annotated[SideText | None, "Who would win if time were called now."]
    outcome: OutcomeDocument | None
    explanation: Annotated[str | None, "Of the outcome."]


class SheetDocument(Totals):
    hands: list[SheetLine]


class HandValue(TypedDict):
    hand: Facts
    penalty: PenaltyDocument | None
    loses_match: Side | None
    explanation: str


class Penalties(TypedDict):
    results: list[HandValue]
    points_to_win: int
    margins: Annotated[dict[Margin, int], "The losers' least points."]
    card_points: dict[str, int]


def _penalty(penalty: Penalty | None) -> PenaltyDocument | None:
    return {"side": penalty.side, "rams": penalty.rams, "marks": penalty.marks} if penalty else None


@lru_cache(maxsize=8192)
def _hand(hand: Hand, valuation: Valuation, counted: bool, language: str | None) -> Valued:
    """The facts as entered, filled out with the result that they amount to."""
    result, penalty = valuation.result, valuation.penalty if counted else None
    facts: Any = hand.as_dict()
    if result.kind == "sevens":
        facts |= {"knock": result.knock, "won": result.won}
    elif result.margin:
        facts |= {"won": result.won, "margin": result.margin}
    return {
        **facts,
        "counted": counted,
        "penalty": _penalty(penalty),
        "factors": [factor._asdict() for factor in penalty.factors] if penalty else [],
        "explanation": explain_hand(valuation, counted=counted),
    }


def sheet_lines(lines: Iterable[Line]) -> list[SheetLine]:
    language = get_language()
    return [
        {
            "number": line.number,
            "dealer": line.dealer,
            "struck": line.struck,
            **_hand(line.hand, line.valuation, line.counted, language),
        }
        for line in lines
    ]


def outcome_document(winner: str | None, reason: str, stake: Decimal | None) -> OutcomeDocument:
    outcome: OutcomeDocument = {"winner": winner or None, "reason": reason}
    return outcome if stake is None else outcome | {"stake": f"{stake:.2f}"}


def sheet_document(sheet: Sheet) -> SheetDocument:
    outcome = sheet.outcome
    return {
        "rams": sheet.rams._asdict(),
        "rams_struck": sheet.rams_struck._asdict(),
        "marks": sheet.marks._asdict(),
        "next_dealer": sheet.next_dealer,
        "leader": sheet.leader,
        "outcome": outcome_document(outcome.winner, outcome.reason, outcome.stake) if outcome else None,
        "explanation": explain_reason(outcome.reason) if outcome else None,
        "hands": sheet_lines(sheet.lines),
    }


def penalties_document(seating: Seating, rules: HouseRules) -> Penalties:
    """All that a client needs to keep a sheet offline without a copy of the penalty rules."""
    valuations = ((hand, value_of(hand, seating, rules)) for hand in possible_hands())
    return {
        "results": [
            {
                "hand": hand.as_dict(),
                "penalty": _penalty(valuation.penalty),
                "loses_match": valuation.loses_match,
                "explanation": explain_hand(valuation),
            }
            for hand, valuation in valuations
        ],
        "points_to_win": POINTS_TO_WIN,
        "margins": LEAST_POINTS,
        "card_points": RANK_POINTS,
    }
