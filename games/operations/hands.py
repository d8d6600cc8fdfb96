"""Entering, correcting and removing hands."""

from contextlib import suppress
from dataclasses import dataclass
from datetime import timedelta
from typing import Any, Literal, NamedTuple
from uuid import UUID

from django.db import IntegrityError
from django.db.models import F
from django.utils import timezone
from django.utils.translation import gettext

from common.bulk import insert
from common.refusals import Conflict, Invalid, NotFound, rules_apply
from common.retries import fingerprint_of, id_reused
from games.access import require_open
from games.callers import Caller
from games.cards import Report, as_sent, bears_out, judge, replayed, require_dealer
from games.hands import MAX_HANDS
from games.models import EnteredHand, Match
from games.operations.changing import HeldMatch, holding
from games.operations.seats import Sides
from games.totals import ScoredMatch
from scoring.hands import Hand
from scoring.penalties import Valuation, value_of


@dataclass(frozen=True)
class Entry:
    """A hand and its place. `after` is the sender's last hand, None for none, or "end" for wherever that is.

    `age` is the seconds since it was tapped, and `sides` who sat where on the sender's sheet.
    """

    hand: Report
    id: UUID | None = None
    after: UUID | Literal["end"] | None = "end"
    before: UUID | None = None
    age: float | None = None
    sides: Sides | None = None

    @property
    def fingerprint(self) -> str:
        return fingerprint_of(as_sent(self.hand), self.after, self.before) if self.id else ""

    def row_in(self, match: Match, within: str = "") -> EnteredHand:
        """Refereed, but with no position yet."""
        row = judge(match, self.hand, within)
        row.id, row.fingerprint, row.inserted = self.id or row.id, self.fingerprint, self.before is not None
        row.entered_at = timezone.now() - timedelta(seconds=self.age or 0)
        return row


class Entered(NamedTuple):
    scored: ScoredMatch
    created: bool
    duplicate_of: UUID | None = None


def hand_conflict() -> Conflict:
    message = gettext("The sheet has changed since this phone saw it. Compare the two and choose.")
    return Conflict("hand_conflict", message)


def too_many_hands() -> str:
    return gettext("A match may have at most %(limit)d hands.") % {"limit": MAX_HANDS}


def enter_hand(caller: Caller, match_id: UUID, entry: Entry) -> Entered:
    """Settles retries and clashes between phones, in the order that docs/api.md gives."""
    with holding(caller, match_id, and_hand=entry.id) as held:
        if entry.before and entry.after != "end":
            raise Invalid("invalid", gettext("Give “after” or “before”, not both."), "before")
        earlier = next((row for row in held.rows if row.id == entry.id), None)
        # Before the hand is checked: the table may have been mended since it was accepted.
        if earlier and earlier.fingerprint == entry.fingerprint:
            return Entered(held.unchanged(), False, earlier.duplicate_of)
        require_open(caller.table)
        row = entry.row_in(held.match)
        valuation = value_in(held.match, row.hand)
        if earlier or held.strangers:
            raise id_reused()
        held.require_unlocked()
        if entry.sides not in (None, held.match.sides):
            raise hand_conflict()
        rival = _rival(held, entry)
        if rival and valuation.same_entry_as(value_in(held.match, rival.hand)):
            if entry.id:
                row.duplicate_of = rival.id
                store(held, row)
            return Entered(held.unchanged(), False, rival.id)
        if rival and not entry.before:
            raise hand_conflict()
        if not held.match.undecided and not entry.before:
            raise Conflict("match_over", gettext("This match has ended. A hand can still be corrected."))
        if len(held.hands) >= MAX_HANDS:
            raise Conflict("too_many_hands", too_many_hands())
        row.position = make_room(held, entry.before)
        store(held, row)
        after = described(held, row)
        require_dealer(held.match, row, after["number"] - 1)
        action = "hand_inserted" if entry.before else "hand_entered"
        return Entered(held.correct(action, None, after), True)


def correct_hand(
    caller: Caller, match_id: UUID, hand_id: UUID, hand: Report, version: int | None = None
) -> ScoredMatch:
    """`version` is the one that the sender saw, if it wants to be told of another's correction."""
    with holding(caller, match_id) as held:
        row = _addressed(held, hand_id)
        judged = judge(held.match, hand)
        held.require_unlocked()
        record = judged.record or _still_true(row.record, judged.hand)
        same = (judged.facts, record) == (row.facts, row.record)
        if row.removed or (not same and version not in (None, row.version)):
            raise hand_conflict()
        if same:
            return held.unchanged()
        require_dealer(held.match, judged, held.hands.index(row))
        before = described(held, row)
        if row.record and record != row.record:
            # History is then the only place that has the old cards.
            before["record"] = row.record
        row.facts, row.record, row.version = judged.facts, record, row.version + 1
        row.save(update_fields=["facts", "record", "version"])
        return held.correct("hand_corrected", before, described(held, row))


def remove_hand(caller: Caller, match_id: UUID, hand_id: UUID) -> ScoredMatch:
    with holding(caller, match_id) as held:
        row = _addressed(held, hand_id)
        held.require_unlocked()
        if row.removed:
            return held.unchanged()
        return held.correct("hand_removed", strike(held, row), None)


def strike(held: HeldMatch, row: EnteredHand) -> dict[str, Any]:
    """Takes a hand off the sheet. Returns what history keeps of it."""
    before = described(held, row) | ({"record": row.record} if row.record else {})
    row.removed, row.version = True, row.version + 1
    row.save(update_fields=["removed", "version"])
    return before


def named(held: HeldMatch, id: UUID) -> EnteredHand | None:
    """The hand that this id names: its own, or the one that it was found to duplicate."""
    row = next((row for row in held.rows if row.id == id), None)
    return named(held, row.duplicate_of) if row and row.duplicate_of else row


def following(held: HeldMatch, after: UUID | None) -> EnteredHand | None:
    """The hand on the sheet that comes next after `after`, which must be known."""
    place = position_of(held, after) if after else 0
    return next((row for row in held.hands if (row.position or 0) > place), None)


def value_in(match: Match, hand: Hand) -> Valuation:
    with rules_apply():
        return value_of(hand, match.seating, match.house_rules)


def _still_true(record: dict[str, Any] | None, hand: Hand) -> dict[str, Any] | None:
    """A correction in words keeps the cards unless it contradicts them."""
    with suppress(Invalid):
        if record and bears_out(replayed(record), hand):
            return record
    return None


def _addressed(held: HeldMatch, id: UUID) -> EnteredHand:
    if row := named(held, id):
        return row
    raise NotFound


def position_of(held: HeldMatch, id: UUID) -> int:
    row = named(held, id)
    if row is None or row.position is None:
        raise hand_conflict()
    return row.position


def _rival(held: HeldMatch, entry: Entry) -> EnteredHand | None:
    """The hand that somebody else has already put in the place that this entry asks for."""
    if entry.before:
        place = position_of(held, entry.before)
        earlier = [row for row in held.hands if (row.position or 0) < place]
        return earlier[-1] if earlier and earlier[-1].inserted else None
    return None if entry.after == "end" else following(held, entry.after)


def make_room(held: HeldMatch, before: UUID | None) -> int:
    if before is None:
        return max((row.position or 0 for row in held.rows), default=0) + 1
    place = position_of(held, before)
    # In two steps, by way of negative numbers: positions are checked for uniqueness row by row.
    hands = EnteredHand.objects.filter(match=held.match)
    hands.filter(position__gte=place).update(position=-F("position") - 1)
    hands.filter(position__lt=0).update(position=-F("position"))
    for row in held.rows:
        if row.position and row.position >= place:
            row.position += 1
    return place


def store(held: HeldMatch, row: EnteredHand) -> None:
    try:
        insert(row)
    except IntegrityError:
        # The match is locked, so only an id taken just now in another match can clash.
        raise id_reused() from None
    held.rows = sorted([*held.rows, row], key=lambda row: row.position or 0)


def described(held: HeldMatch, row: EnteredHand) -> dict[str, Any]:
    number = [hand.id for hand in held.hands].index(row.id) + 1
    return {"id": str(row.id), "number": number, **row.hand.as_dict()}
