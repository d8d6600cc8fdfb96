"""A hand as the table reports it, and the result that the report amounts to."""

from dataclasses import dataclass, fields
from typing import Any, Literal

from scoring.errors import RuleError, gettext_noop
from scoring.rules import HouseRules
from scoring.seats import SIDES, Seat, Seating, Side, side_of

Kind = Literal["sevens", "auction", "passed"]
Knock = Literal["none", "knock", "counter"]
Margin = Literal["normal", "under_31", "no_points"]
Suit = Literal["C", "S", "H", "D"]

KINDS: tuple[Kind, ...] = ("sevens", "auction", "passed")
KNOCKS: tuple[Knock, ...] = ("none", "knock", "counter")
MARGINS: tuple[Margin, ...] = ("normal", "under_31", "no_points")
SUITS: tuple[Suit, ...] = ("C", "S", "H", "D")

PACK_POINTS = 120
POINTS_TO_WIN = 61
# No card is worth one point, so neither one point nor all but one can be taken.
UNREACHABLE_TOTALS = (1, 119)
LEAST_POINTS: dict[Margin, int] = {"normal": 31, "under_31": 2, "no_points": 0}

_POINTS = ("declarer_points", "defender_points")
_FIELDS_OF_KIND = {
    "sevens": {"kind", "declarer", "sevens", "knock", "won", "trump", *_POINTS},
    "auction": {"kind", "declarer", "won", "margin", "false_bid", "bid", "trump", *_POINTS},
    "passed": {"kind"},
}


@dataclass(frozen=True, slots=True)
class Hand:
    """The facts as entered: the result in words, in points, or both. None is "not given"."""

    kind: Kind
    declarer: Seat | Side | None = None
    sevens: int | None = None
    knock: Knock | None = None
    won: bool | None = None
    margin: Margin | None = None
    declarer_points: int | None = None
    defender_points: int | None = None
    false_bid: bool | None = None
    bid: int | None = None
    trump: Suit | None = None

    def as_dict(self) -> dict[str, Any]:
        return {name: value for name in HAND_FIELDS if (value := getattr(self, name)) is not None}


HAND_FIELDS = tuple(field.name for field in fields(Hand))


@dataclass(frozen=True, slots=True)
class HandResult:
    """All that the penalty depends on."""

    kind: Kind
    declarers: Side | None = None
    won: bool = False
    sevens: int = 0
    knock: Knock = "none"
    margin: Margin | None = None
    false_bid: bool = False


def margin_of(losers_points: int) -> Margin:
    return next(margin for margin, least in LEAST_POINTS.items() if losers_points >= least)


def result_of(hand: Hand, seating: Seating, rules: HouseRules) -> HandResult:
    """Raises RuleError for a report that is incomplete, impossible or at odds with itself."""
    _check_fields(hand)
    if hand.kind == "passed":
        return HandResult("passed")
    if hand.declarer is None:
        raise RuleError("declarer", "required", gettext_noop("Say who declared."))
    if hand.declarer not in SIDES:
        seating.check_seat(hand.declarer, "declarer")
    _check_points(hand)
    if hand.kind == "sevens":
        return _sevens_result(hand, side_of(hand.declarer))
    if hand.declarer == seating.dummy:
        raise RuleError("declarer", "dummy_declares", gettext_noop("The dummy does not bid in an auction."))
    if hand.bid is not None and not 1 <= hand.bid <= rules.cards_in_hand:
        message = gettext_noop("A bid counts the trumps held: from 1 to %(most)d.")
        raise RuleError("bid", "impossible_bid", message, most=rules.cards_in_hand)
    return _auction_result(hand, side_of(hand.declarer))


def _check_fields(hand: Hand) -> None:
    choices = {"kind": KINDS, "knock": KNOCKS, "margin": MARGINS, "trump": SUITS}
    for name, value in hand.as_dict().items():
        if name in choices and value not in choices[name]:
            message = gettext_noop("This must be one of: %(choices)s.")
            raise RuleError(name, "invalid_choice", message, choices=", ".join(choices[name]))
        if name not in _FIELDS_OF_KIND[hand.kind]:
            message = gettext_noop("A hand of the kind “%(kind)s” has no “%(name)s”.")
            raise RuleError(name, "not_in_kind", message, kind=hand.kind, name=name)


def _check_points(hand: Hand) -> None:
    given = [(name, points) for name in _POINTS if (points := getattr(hand, name)) is not None]
    for name, points in given:
        if not 0 <= points <= PACK_POINTS or points in UNREACHABLE_TOTALS:
            message = gettext_noop("No cards of the pack add up to %(points)d points.")
            raise RuleError(name, "impossible_points", message, points=points)
    together = sum(points for _, points in given)
    if together > PACK_POINTS or together in UNREACHABLE_TOTALS:
        message = gettext_noop("The two sides cannot have %(points)d points together: the pack holds 120.")
        raise RuleError("defender_points", "impossible_points", message, points=together)


def _contradiction(field: str) -> RuleError:
    return RuleError(field, "contradicts_points", gettext_noop("The result does not agree with the points."))


def _sevens_result(hand: Hand, declarers: Side) -> HandResult:
    if hand.sevens is None:
        raise RuleError("sevens", "required", gettext_noop("Say how many sevens were shown."))
    if not 1 <= hand.sevens <= len(SUITS):
        raise RuleError("sevens", "impossible_sevens", gettext_noop("One to four sevens can be shown."))
    knock = hand.knock or "none"
    won = _won_on_points(hand) if knock == "none" else _won_every_trick(hand)
    return HandResult("sevens", declarers, won, hand.sevens, knock)


def _won_on_points(hand: Hand) -> bool:
    points = hand.declarer_points
    if hand.defender_points is not None:
        if points not in (None, PACK_POINTS - hand.defender_points):
            message = gettext_noop("Every trick is played, so the two totals must add up to 120.")
            raise RuleError("defender_points", "impossible_points", message)
        points = PACK_POINTS - hand.defender_points
    if points is None:
        if hand.won is None:
            raise RuleError(
                "won", "required", gettext_noop("Say whether the declarers won, or give the points.")
            )
        return hand.won
    won = points >= POINTS_TO_WIN
    if hand.won not in (None, won):
        raise _contradiction("won")
    return won


def _won_every_trick(hand: Hand) -> bool:
    if hand.won is None:
        message = gettext_noop(
            "After a knock points cannot decide: say whether the declarers took every trick."
        )
        raise RuleError("won", "required", message)
    if hand.won:
        for name, only in zip(_POINTS, (PACK_POINTS, 0), strict=True):
            if getattr(hand, name) not in (None, only):
                message = gettext_noop("A knock is won with every trick, and so with all 120 points.")
                raise RuleError(name, "impossible_points", message)
    return hand.won


def _auction_result(hand: Hand, declarers: Side) -> HandResult:
    if hand.false_bid:
        for name in ("won", "margin", *_POINTS):
            if getattr(hand, name) is not None:
                raise RuleError(name, "not_with_false_bid", gettext_noop("A false bid has no other result."))
        return HandResult("auction", declarers, false_bid=True)
    won = _won_auction(hand)
    return HandResult("auction", declarers, won, margin=_margin(hand, won))


def _won_auction(hand: Hand) -> bool:
    if hand.declarer_points is not None:
        won = hand.declarer_points >= POINTS_TO_WIN
        if hand.won not in (None, won):
            raise _contradiction("won")
        return won
    if hand.won is None:
        message = gettext_noop("Say whether the declarers won, or give the declarers' points.")
        raise RuleError("won", "required", message)
    if hand.won and (hand.defender_points or 0) > PACK_POINTS - POINTS_TO_WIN:
        raise _contradiction("won")
    return hand.won


def _margin(hand: Hand, won: bool) -> Margin:
    points = (hand.declarer_points, hand.defender_points)
    winners_points, losers_points = points if won else points[::-1]
    if hand.margin is None:
        if losers_points is None or hand.declarer_points is None:
            message = gettext_noop("Give the margin, or both sides' points: play may have stopped early.")
            raise RuleError("margin", "required", message)
        return margin_of(losers_points)
    if losers_points is not None and margin_of(losers_points) != hand.margin:
        raise _contradiction("margin")
    if (winners_points or 0) + LEAST_POINTS[hand.margin] > PACK_POINTS:
        raise _contradiction("margin")
    return hand.margin
