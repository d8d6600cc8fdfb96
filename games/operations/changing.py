"""What every change to a match goes through: the lock, the replay, history and the record."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from uuid import UUID

from django.db import transaction
from django.dispatch import Signal
from django.utils import timezone
from django.utils.translation import gettext

from common.bulk import insert
from common.prepared import PreparedRow, by_id
from common.refusals import Conflict
from games import history
from games.access import existing, require, require_not_closed, require_scoring
from games.callers import Caller
from games.hands import hand_rows, on_the_sheet
from games.models import EnteredHand, Match, Status
from games.models.matches import UNDECIDED
from games.operations.beginning import note_when_and_where
from games.queries import find_match
from games.totals import ScoredMatch, replay, settle
from players.abilities import Ability
from players.changes import Type, holding_club, operation, record

COLUMNS = [field.attname for field in Match._meta.concrete_fields]
WHO = {"a1_id", "a2_id", "b1_id", "b2_id", "pair_a_id", "pair_b_id"}
# A change to these corrects a result.
RESULT = WHO | {"winner", "reason", "rams_a", "rams_b", "marks_a", "marks_b"}
# A change to these sends a player elsewhere, so it is never minor.
WHO_WHEN_WHERE = WHO | {"played_at", "table_id", "awaits_table", "away"}
# What standings, ratings and statistics read of a match that counts.
SHOWN_IN_RESULTS = RESULT | {
    *("status", "stand_ins", "played_at", "season_id", "tally", "hands_played", "hands_won_a", "hands_won_b")
}
RESULT_OF_TIE = {"status", "winner", "reason", "pair_a_id"}
AMENDS = ("hand_corrected", "hand_inserted", "hand_removed")
# These leave the table's own result standing, which the organiser has said nothing of.
TAKES_BACK = ("ruling_removed", "result_removed")
# Sent with the `caller` and the `match`, and the club held, so that the rest of a bracket can follow.
tie_changed = Signal()


class HeldMatch:
    """A match whose row is locked. Change `match` and `rows`, then call `save`."""

    def __init__(self, caller: Caller, match: Match, and_hand: UUID | None = None) -> None:
        self.caller = caller
        self.match = match
        self.rows: list[EnteredHand] = []
        self.strangers: list[EnteredHand] = []
        for row in hand_rows(match.id, and_hand):
            (self.rows if row.match_id == match.id else self.strangers).append(row)
        self._stored = self._columns()

    @property
    def hands(self) -> list[EnteredHand]:
        return on_the_sheet(self.rows)

    def may(self, ability: Ability) -> bool:
        return self.caller.may(ability, self.match)

    def require(self, ability: Ability) -> None:
        require(self.caller, self.match, ability)

    def require_unlocked(self) -> None:
        match = self.match
        if match.locked and not (match.correctable and self.may(Ability.OVERRULE)):
            raise Conflict("locked", gettext("This match is locked. An organiser can unlock it."))
        # Release 1.0 let a match be unlocked after the closing.
        if match.locked or not match.undecided:
            self.require_not_closed()

    def require_not_closed(self) -> None:
        if competition := self.match.event or self.match.season:
            require_not_closed(competition)

    def unchanged(self) -> ScoredMatch:
        hands = self.hands
        return ScoredMatch(self.match, hands, replay(self.match, (row.hand for row in hands)))

    def correct(self, action: str, before: Any, after: Any) -> ScoredMatch:
        """Saves a change to what the sheet says, which must then be confirmed anew unless an organiser amends it."""
        match = self.match
        amends = action in AMENDS or not (match.undecided or action in TAKES_BACK)
        match.upheld = amends and self.may(Ability.ORGANISE)
        match.needs_confirmation = match.club.require_confirmation
        match.confirmed_a = match.confirmed_b = match.upheld and match.needs_confirmation
        match.dispute = None
        return self.save(action, before, after)

    def save(self, action: str, before: Any, after: Any) -> ScoredMatch:
        match, stored, hands = self.match, self._stored, self.hands
        match.version += 1
        match.changed_at = timezone.now()
        sheet = settle(match, (row.hand for row in hands))
        if match.undecided and match.upheld:
            match.upheld = match.confirmed_a = match.confirmed_b = False
        note_when_and_where(self.caller, match, stored["status"])
        self._stored = self._columns()
        changed = {name for name, value in self._stored.items() if value != stored[name]}
        match.save(update_fields=changed)
        insert(history.entry(match, self.caller.actor, action, before, after))
        counted = stored["status"] == Status.FINISHED
        record(
            self.caller,
            _type_of_change(counted, match.counts, changed),
            match.subject,
            results=(counted or match.counts) and not SHOWN_IN_RESULTS.isdisjoint(changed),
            also=[stored["season_id"]],
            minor=match.undecided and stored["status"] in UNDECIDED and changed.isdisjoint(WHO_WHEN_WHERE),
        )
        if match.tie is not None and not changed.isdisjoint(RESULT_OF_TIE):
            tie_changed.send(sender=Match, caller=self.caller, match=match)
        return ScoredMatch(match, hands, sheet)

    def _columns(self) -> dict[str, Any]:
        return {name: getattr(self.match, name) for name in COLUMNS}


def _type_of_change(counted: bool, counts: bool, changed: set[str]) -> Type:
    if counts != counted:
        return Type.MATCH_FINISHED if counts else Type.MATCH_WITHDRAWN
    return Type.MATCH_CORRECTED if counts and changed & RESULT else Type.MATCH_CHANGED


_locked_match = PreparedRow(
    Match,
    lambda matches: by_id(matches).select_for_update(of=("self",), no_key=True),
    related=("club", "round"),
)


@contextmanager
def holding(
    caller: Caller, match_id: UUID, *, and_hand: UUID | None = None, and_club: bool = False
) -> Iterator[HeldMatch]:
    """An operation with the match locked, for a caller who may score it.

    `and_hand` is fetched with the match's own hands, whichever match it belongs to. As that hand
    may be a retry, a closed table is then let in, and `require_open` is left to the caller.
    `and_club` is for a change that names the club's players, tables or seasons.
    """
    for with_club in (and_club, True):
        with holding_club(find_match(caller, match_id).club_id) if with_club else operation():
            match = existing(caller, _locked_match(id=match_id))
            if with_club or match.tie is None:
                require_scoring(caller, match, even_if_closed=and_hand is not None)
                yield HeldMatch(caller, match, and_hand)
                return
            # Its result bears on other matches, and the club must be locked first.
            transaction.set_rollback(True)
