"""The sides agreeing to a result, or not."""

from typing import cast
from uuid import UUID

from django.utils.translation import gettext

from common.refusals import Conflict, Forbidden, Invalid
from games.access import require
from games.callers import Caller
from games.models import Status
from games.operations.changing import HeldMatch, holding
from games.totals import ScoredMatch
from players.abilities import Ability
from players.changes import holding_club
from players.models import Club
from scoring.seats import Side


def confirm(caller: Caller, match_id: UUID, side: Side | None, winner: Side | None) -> ScoredMatch:
    """An organiser confirms for both sides. A dispute ends once both have confirmed."""
    with holding(caller, match_id) as held:
        match, for_both = held.match, held.may(Ability.ORGANISE)
        if side is None and not for_both:
            raise Invalid("required", gettext("Say which side."), "side")
        _require_result(held, side, winner)
        before = {"a": match.confirmed_a, "b": match.confirmed_b}
        after = {name: done or for_both or name == side for name, done in before.items()}
        if after == before and (match.upheld or not for_both):
            return held.unchanged()
        match.confirmed_a, match.confirmed_b = after["a"], after["b"]
        match.upheld = match.upheld or for_both
        if all(after.values()):
            match.dispute = None
        return held.save("confirmed", before, after)


def confirm_waiting(caller: Caller, club: Club) -> int:
    """Confirms every result that waits for its sides, but none that is disputed or locked. Returns how many."""
    require(caller, club, Ability.ORGANISE)
    with holding_club(club.id):
        waiting = list(club.matches.filter(status=Status.UNCONFIRMED, locked=False).held())
        for match in waiting:
            confirm(caller, match.id, None, cast(Side, match.winner) or None)
        return len(waiting)


def dispute(caller: Caller, match_id: UUID, side: Side, winner: Side | None, note: str = "") -> ScoredMatch:
    with holding(caller, match_id) as held:
        match = held.match
        _require_result(held, side, winner)
        if match.ruling or match.upheld:
            raise Conflict("ruled", gettext("The organiser has ruled on this match. Speak to them."))
        before, match.dispute = match.dispute, {"side": side, "note": note}
        if before == match.dispute:
            return held.unchanged()
        setattr(match, f"confirmed_{side}", False)
        return held.save("disputed", before, match.dispute)


def _require_result(held: HeldMatch, side: Side | None, winner: Side | None) -> None:
    if side and held.caller.scope and not held.caller.scope.speaks_for(side):
        raise Forbidden("permission_denied", gettext("A captain speaks only for their own side."), "side")
    held.require_unlocked()
    if not held.match.reason or held.match.winner != (winner or ""):
        message = gettext("The result is no longer the one that you saw. Look at the sheet again.")
        raise Conflict("result_changed", message)
