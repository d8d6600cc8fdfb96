"""Hands entered card by card: whether a record fits its match, and how it is kept and read back."""

import json
from collections.abc import Mapping
from typing import Any, NamedTuple
from uuid import UUID

from django.utils.translation import gettext

from common.refusals import Invalid, NotFound, rules_apply
from games.facts import facts_of
from games.models import EnteredHand, Match
from games.totals import ScoredMatch
from scoring.cards import Game, Record, referee
from scoring.hands import Hand, result_of
from scoring.penalties import value_of
from scoring.seats import side_of
from scoring.sheet import Line

RECORD_VERSION = 1

# A hand is reported by its result, or by its cards in the shape of `Record.as_dict()`.
Report = Hand | Mapping[str, Any]


def as_sent(report: Report) -> object:
    """What a retry must repeat."""
    return facts_of(report) if isinstance(report, Hand) else report


def kept(record: Record) -> dict[str, Any]:
    """It names its own dealer, table and pack, so it replays whatever becomes of the sheet around it."""
    return {"version": RECORD_VERSION, **record.as_dict()}


def judge(match: Match, report: Report, within: str = "") -> EnteredHand:
    """The row to store. A record is refereed at the match's table and by its rules. See also `require_dealer`."""
    if isinstance(report, Hand):
        with rules_apply(within):
            value_of(report, match.seating, match.house_rules)
        return EnteredHand(match=match, facts=facts_of(report))
    place = f"{within}.record" if within else "record"
    players = {"a": match.seating.a, "b": match.seating.b}
    if report.get("players", players) != players:
        message = gettext("This match is played by %(a)d against %(b)d.") % players
        raise Invalid("wrong_table", message, f"{place}.players")
    rules = match.house_rules.as_dict()
    for name, value in report.get("rules", {}).items():
        if value != rules[name]:
            message = gettext("In this match that house rule is %(value)s.")
            raise Invalid(
                "wrong_rules", message % {"value": json.dumps(rules[name])}, f"{place}.rules.{name}"
            )
    with rules_apply(place):
        game = referee(Record.from_dict({**report, "players": players, "rules": rules}))
    return EnteredHand(match=match, facts=facts_of(game.hand()), record=kept(Record.of(game)))


def require_dealer(match: Match, row: EnteredHand, index: int, place: str = "record") -> None:
    """`index` is the hand's place on the sheet, from 0."""
    if row.record is None:
        return
    due = match.seating.after(match.first_dealer, index)
    if row.record["dealer"] != due:
        message = gettext(
            "Hand %(number)d of this match is dealt by %(due)s, not %(seat)s. "
            "Is a hand missing, or is the first dealer wrong?"
        )
        values = {"number": index + 1, "due": due, "seat": row.record["dealer"]}
        raise Invalid("wrong_dealer", message % values, f"{place}.dealer")


def replayed(record: Any) -> Game:
    """A kept record's game. One from a club's file may be anything, so any fault is an Invalid."""
    try:
        if record["version"] == RECORD_VERSION:
            with rules_apply("record"):
                return referee(Record.from_dict(record))
    except (LookupError, TypeError, AttributeError, ArithmeticError):
        pass
    raise Invalid("invalid", gettext("The cards kept with this hand cannot be read."), "record")


def bears_out(game: Game, hand: Hand) -> bool:
    """Whether `hand` says nothing that the cards deny. It may say less than they do."""
    derived, table = game.hand(), (game.deal.seating, game.deal.rules)
    facts = derived.as_dict() | {"false_bid": bool(derived.false_bid)}
    if derived.declarer and hand.declarer == side_of(derived.declarer):
        facts["declarer"] = hand.declarer
    return hand.as_dict().items() <= facts.items() and result_of(hand, *table) == result_of(derived, *table)


class RecordedHand(NamedTuple):
    """`fits` is false once a correction has given the hand's line another dealer or table."""

    line: Line
    game: Game
    fits: bool


def recorded_hand(scored: ScoredMatch, hand_id: UUID) -> RecordedHand:
    for row, line in zip(scored.hands, scored.sheet.lines, strict=True):
        if row.id == hand_id and row.record is not None:
            game = replayed(row.record)
            fits = (game.deal.dealer, game.deal.seating) == (line.dealer, scored.match.seating)
            return RecordedHand(line, game, fits)
    raise NotFound(gettext("No cards are kept for this hand."))
