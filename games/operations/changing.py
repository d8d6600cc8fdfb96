"""What every change to a match goes through: the lock, the replay, history and the announcement."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from uuid import UUID

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext

from common.prepared import PreparedRow, by_id, insert, update
from common.refusals import Conflict
from games.access import existing, require, require_scoring
from games.callers import Caller
from games.hands import HandRow, hand_rows, on_the_sheet
from games.models import Change, Match, Status
from games.totals import ScoredMatch, replay, settle
from players.models import Role
from players.signals import announce_results

COLUMNS = [field.attname for field in Match._meta.concrete_fields]
# What standings, ratings, statistics and lists of results read of a finished match.
SHOWN_IN_RESULTS = {
    *("status", "winner", "reason", "played_at", "season_id", "table_id", "tally"),
    *("a1_id", "a2_id", "b1_id", "b2_id", "pair_a_id", "pair_b_id"),
    *("rams_a", "rams_b", "marks_a", "marks_b", "hands_played", "hands_won_a", "hands_won_b"),
}


class HeldMatch:
    """A match whose row is locked. Change `match` and `rows`, then call `save`."""

    def __init__(self, caller: Caller, match: Match, rows: list[HandRow]) -> None:
        self.caller = caller
        self.match = match
        self.rows = rows
        self._stored = self._columns()

    @property
    def hands(self) -> list[HandRow]:
        return on_the_sheet(self.rows)

    def may(self, role: Role) -> bool:
        return self.caller.has_role(self.match.club_id, role)

    def require(self, role: Role) -> None:
        require(self.caller, self.match.club, role)

    def require_unlocked(self) -> None:
        if self.match.locked:
            raise Conflict("locked", gettext("This match is locked. An organiser can unlock it."))

    def unchanged(self) -> ScoredMatch:
        hands = self.hands
        return ScoredMatch(self.match, hands, replay(self.match, (row.hand for row in hands)))

    def correct(self, action: str, before: Any, after: Any) -> ScoredMatch:
        """Saves a change to what the sheet says, which must then be confirmed anew."""
        match = self.match
        match.needs_confirmation = match.club.require_confirmation
        match.confirmed_a = match.confirmed_b = False
        match.dispute = None
        return self.save(action, before, after)

    def save(self, action: str, before: Any, after: Any) -> ScoredMatch:
        match, stored, hands = self.match, self._stored, self.hands
        match.version += 1
        match.changed_at = timezone.now()
        sheet = settle(match, (row.hand for row in hands))
        self._stored = self._columns()
        changed = [name for name, value in self._stored.items() if value != stored[name]]
        update(match, changed)
        note_change(self.caller, match, action, before, after)
        if Status.FINISHED in (stored["status"], match.status) and not SHOWN_IN_RESULTS.isdisjoint(changed):
            announce_results(match.club_id, [stored["season_id"], match.season_id, match.event_id])
        return ScoredMatch(match, hands, sheet)

    def _columns(self) -> dict[str, Any]:
        return {name: getattr(self.match, name) for name in COLUMNS}


def note_change(caller: Caller, match: Match, action: str, before: Any, after: Any) -> None:
    change = Change(
        match=match,
        version=match.version,
        action=action,
        actor=caller.actor,
        at=match.changed_at,
        before=before,
        after=after,
    )
    insert(change)


_locked_match = PreparedRow(
    Match,
    lambda matches: by_id(matches).select_for_update(of=("self",), no_key=True),
    related=("club", "round"),
)


@contextmanager
def holding(caller: Caller, match_id: UUID, *, and_hand: UUID | None = None) -> Iterator[HeldMatch]:
    """One transaction with the match locked, for a caller who may score it.

    `and_hand` is fetched with the match's own hands, whichever match it belongs to. As that hand
    may be a retry, a closed table is then let in, and `require_open` is left to the caller.
    """
    with transaction.atomic():
        match = existing(caller, _locked_match(id=match_id))
        require_scoring(caller, match, even_if_closed=and_hand is not None)
        yield HeldMatch(caller, match, hand_rows(match.id, and_hand))
