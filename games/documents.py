"""Sheets and matches as the JSON-ready dictionaries that the API serves and the pages draw."""

from collections.abc import Iterable, Mapping, Sequence
from datetime import UTC, datetime
from decimal import Decimal
from functools import lru_cache
from typing import Any
from uuid import UUID

from django.utils.translation import get_language

from games.explanations import explain_hand, explain_reason
from games.models import Match
from games.queries import names_at, names_in, scored_matches
from games.totals import ScoredMatch
from scoring.cards.pack import RANK_POINTS
from scoring.hands import LEAST_POINTS, POINTS_TO_WIN, Hand
from scoring.penalties import Penalty, Valuation, possible_hands, value_of
from scoring.rules import STAKE_RULES, HouseRules
from scoring.seats import Seating
from scoring.sheet import Line, Sheet

Document = dict[str, Any]


def timestamp(moment: datetime) -> str:
    return moment.astimezone(UTC).isoformat()[:-6] + "Z"


def _id(id: UUID | None) -> str | None:
    return str(id) if id else None


def _penalty(penalty: Penalty | None) -> Document | None:
    return {"side": penalty.side, "rams": penalty.rams, "marks": penalty.marks} if penalty else None


@lru_cache(maxsize=8192)
def _hand(hand: Hand, valuation: Valuation, counted: bool, language: str | None) -> Document:
    """The facts as entered, filled out with the result that they amount to."""
    result, penalty = valuation.result, valuation.penalty if counted else None
    document = hand.as_dict()
    if result.kind == "sevens":
        document |= {"knock": result.knock, "won": result.won}
    elif result.margin:
        document |= {"won": result.won, "margin": result.margin}
    return document | {
        "counted": counted,
        "penalty": _penalty(penalty),
        "factors": [factor._asdict() for factor in penalty.factors] if penalty else [],
        "explanation": explain_hand(valuation, counted=counted),
    }


def _lines(lines: Iterable[Line]) -> list[Document]:
    language = get_language()
    return [
        {"number": line.number, "dealer": line.dealer, "struck": line.struck}
        | _hand(line.hand, line.valuation, line.counted, language)
        for line in lines
    ]


def _outcome(winner: str | None, reason: str, stake: Decimal | None) -> Document:
    outcome = {"winner": winner or None, "reason": reason}
    return outcome if stake is None else outcome | {"stake": f"{stake:.2f}"}


def sheet_document(sheet: Sheet) -> Document:
    outcome = sheet.outcome
    return {
        "rams": sheet.rams._asdict(),
        "rams_struck": sheet.rams_struck._asdict(),
        "marks": sheet.marks._asdict(),
        "next_dealer": sheet.next_dealer,
        "leader": sheet.leader,
        "outcome": outcome and _outcome(outcome.winner, outcome.reason, outcome.stake),
        "explanation": outcome and explain_reason(outcome.reason),
        "hands": _lines(sheet.lines),
    }


def shown_rules(rules: Mapping[str, Any], *, inside: bool) -> Document:
    return {name: value for name, value in rules.items() if inside or name not in STAKE_RULES}


def _noted(statement: Mapping[str, Any] | None, inside: bool) -> Document | None:
    return (
        {name: value for name, value in statement.items() if inside or name != "note"} if statement else None
    )


def match_row(match: Match, names: Mapping[UUID, str], *, inside: bool) -> Document:
    """A match without its hands. Stakes and notes are for those `inside` the club."""
    sides, stake = match.sides, match.stake if inside else None
    return {
        "id": str(match.id),
        "status": str(match.status),
        "sides": {side: [str(id) for id in ids] for side, ids in sides.items()},
        "names": {side: [names[id] for id in ids] for side, ids in sides.items()},
        "players": {side: len(ids) for side, ids in sides.items()},
        "pairs": {"a": _id(match.pair_a_id), "b": _id(match.pair_b_id)},
        "played_at": timestamp(match.played_at),
        "table": _id(match.table_id),
        "season": _id(match.season_id),
        "event": _id(match.event_id),
        "round": match.round.number if match.round else None,
        "rules": shown_rules(match.rules, inside=inside),
        "dealer": match.dealer,
        "rams": {"a": match.rams_a, "b": match.rams_b},
        "rams_struck": {"a": match.struck_a, "b": match.struck_b},
        "marks": {"a": match.marks_a, "b": match.marks_b},
        "next_dealer": match.next_dealer or None,
        "leader": match.leader or None,
        "outcome": _outcome(match.winner, match.reason, stake) if match.reason else None,
        "explanation": explain_reason(match.reason) if match.reason else None,
        "hands_played": match.hands_played,
        "result": match.result,
        "ruling": _noted(match.ruling, inside),
        "dispute": _noted(match.dispute, inside),
        "confirmed": {"a": match.confirmed_a, "b": match.confirmed_b},
        "time_called": match.time_called,
        "cut_short": match.cut_short,
        "locked": match.locked,
        "version": match.version,
        "changed_at": timestamp(match.changed_at),
        "finished_at": match.finished_at and timestamp(match.finished_at),
    }


def match_rows(matches: Iterable[Match], *, inside: bool) -> list[Document]:
    """Select the matches with `round` related, and this costs one more query."""
    matches = list(matches)
    names = names_at(matches)
    return [match_row(match, names, inside=inside) for match in matches]


def match_documents(matches: Sequence[Match], *, inside: bool) -> list[Document]:
    """Whole matches, hands and all, in two queries."""
    names = names_at(matches)
    return [match_document(scored, inside=inside, names=names) for scored in scored_matches(matches)]


def match_document(scored: ScoredMatch, *, inside: bool, names: Mapping[UUID, str] | None = None) -> Document:
    hands = _lines(scored.sheet.lines)
    for hand, row in zip(hands, scored.hands, strict=True):
        hand.update(
            id=str(row.id),
            version=row.version,
            entered_at=timestamp(row.entered_at),
            has_record=row.record is not None,
        )
    return match_row(scored.match, names or names_in(scored.match), inside=inside) | {"hands": hands}


def penalties_document(seating: Seating, rules: HouseRules) -> Document:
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
