"""A match, with or without its hands."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Annotated, Any, NotRequired, TypedDict
from uuid import UUID

from common.documents import Document, IdText, Timestamp, id_text, timestamp, with_fields_of
from games.documents.sheets import Counts, Rules, SeatText, SheetLine, Totals, outcome_document, sheet_lines
from games.explanations import explain_reason
from games.models import Match, Status
from games.operations.endings import RulingKind
from games.operations.seats import Sides
from games.queries import names_at, names_in, scored_matches
from games.totals import ScoredMatch
from scoring.hands import Hand
from scoring.paper import PaperResult
from scoring.rules import STAKE_RULES
from scoring.seats import Side

Note = Annotated[str, "Not shown outside the club."]


class SideNames(TypedDict):
    a: list[str]
    b: list[str]


class CreditedPairs(TypedDict):
    a: IdText | None
    b: IdText | None


class Confirmations(TypedDict):
    a: bool
    b: bool


class Dispute(TypedDict):
    side: Side
    note: NotRequired[Note]


class Ruling(TypedDict):
    kind: RulingKind
    side: Side | None
    note: NotRequired[Note]


class MatchRow(Totals):
    id: IdText
    status: Annotated[str, Status]
    sides: Annotated[Document, Sides]
    names: SideNames
    players: Annotated[Counts, "How many play on each side."]
    pairs: CreditedPairs
    played_at: Timestamp
    table: IdText | None
    season: IdText | None
    event: IdText | None
    round: int | None
    rules: Rules
    dealer: Annotated[SeatText, "Of the first hand."]
    hands_played: int
    result: Annotated[Document, PaperResult] | None
    ruling: Ruling | None
    dispute: Dispute | None
    confirmed: Confirmations
    time_called: bool
    cut_short: Annotated[bool, "Whether it was ended as it stood."]
    locked: bool
    version: Annotated[int, "Rises with every change."]
    changed_at: Timestamp
    finished_at: Annotated[Timestamp | None, "When it began to count."]


@with_fields_of(Hand)
class MatchHand(SheetLine):
    id: IdText
    version: int
    entered_at: Timestamp
    has_record: Annotated[bool, "Whether its cards are kept."]


class MatchDocument(MatchRow):
    hands: list[MatchHand]


def shown_rules(rules: Mapping[str, Any], *, inside: bool) -> Rules:
    return {name: value for name, value in rules.items() if inside or name not in STAKE_RULES}


def _noted(statement: Mapping[str, Any] | None, inside: bool) -> Any:
    return (
        {name: value for name, value in statement.items() if inside or name != "note"} if statement else None
    )


def match_row(match: Match, names: Mapping[UUID, str], *, inside: bool) -> MatchRow:
    """A match without its hands. Stakes and notes are for those `inside` the club."""
    sides, stake = match.sides, match.stake if inside else None
    return {
        "id": str(match.id),
        "status": str(match.status),
        "sides": {side: [str(id) for id in ids] for side, ids in sides.items()},
        "names": {"a": [names[id] for id in sides["a"]], "b": [names[id] for id in sides["b"]]},
        "players": {side: len(ids) for side, ids in sides.items()},
        "pairs": {"a": id_text(match.pair_a_id), "b": id_text(match.pair_b_id)},
        "played_at": timestamp(match.played_at),
        "table": id_text(match.table_id),
        "season": id_text(match.season_id),
        "event": id_text(match.event_id),
        "round": match.round.number if match.round else None,
        "rules": shown_rules(match.rules, inside=inside),
        "dealer": match.dealer,
        "rams": {"a": match.rams_a, "b": match.rams_b},
        "rams_struck": {"a": match.struck_a, "b": match.struck_b},
        "marks": {"a": match.marks_a, "b": match.marks_b},
        "next_dealer": match.next_dealer or None,
        "leader": match.leader or None,
        "outcome": outcome_document(match.winner, match.reason, stake) if match.reason else None,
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
        "finished_at": timestamp(match.finished_at),
    }


def match_rows(matches: Iterable[Match], *, inside: bool) -> list[MatchRow]:
    """Select the matches with `round` related, and this costs one more query."""
    matches = list(matches)
    names = names_at(matches)
    return [match_row(match, names, inside=inside) for match in matches]


def match_documents(matches: Sequence[Match], *, inside: bool) -> list[MatchDocument]:
    """Whole matches, hands and all, in two queries."""
    names = names_at(matches)
    return [match_document(scored, inside=inside, names=names) for scored in scored_matches(matches)]


def match_document(
    scored: ScoredMatch, *, inside: bool, names: Mapping[UUID, str] | None = None
) -> MatchDocument:
    hands: list[MatchHand] = [
        {
            **line,
            "id": str(row.id),
            "version": row.version,
            "entered_at": timestamp(row.entered_at),
            "has_record": row.record is not None,
        }
        for line, row in zip(sheet_lines(scored.sheet.lines), scored.hands, strict=True)
    ]
    return {**match_row(scored.match, names or names_in(scored.match), inside=inside), "hands": hands}
