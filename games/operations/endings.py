"""Ending a match otherwise than by its last hand: a paper result, a ruling, or time."""

from typing import Literal
from uuid import UUID

from django.utils.translation import gettext

from common.refusals import Forbidden, Invalid, rules_apply
from games.callers import Caller
from games.models import Status
from games.operations.changing import HeldMatch, holding
from games.operations.hands import following, hand_conflict
from games.totals import ScoredMatch
from players.abilities import Ability
from scoring.paper import PaperResult, outcome_of
from scoring.seats import Side

RulingKind = Literal["forfeit", "double_forfeit", "award", "void", "time"]
RULING_KINDS: tuple[RulingKind, ...] = ("forfeit", "double_forfeit", "award", "void", "time")
MAX_NOTE = 1000


def set_result(caller: Caller, match_id: UUID, result: PaperResult | None) -> ScoredMatch:
    """While set, the totals from paper stand in place of any hands. None takes them away."""
    with holding(caller, match_id) as held:
        held.require(Ability.REPORT)
        match = held.match
        if result:
            with rules_apply():
                outcome_of(result, match.seating, match.house_rules)
        held.require_unlocked()
        before, match.result = match.result, result and result.as_dict()
        if before == match.result:
            return held.unchanged()
        return held.correct("result_set" if result else "result_removed", before, match.result)


def rule(
    caller: Caller, match_id: UUID, kind: RulingKind, side: Side | None = None, note: str = ""
) -> ScoredMatch:
    """`side` is the one that forfeits, or that the match is awarded to."""
    with holding(caller, match_id) as held:
        match, ruling = held.match, {"kind": kind, "side": side, "note": note}
        if not (kind == "void" and _table_may_void(held, repeated=match.ruling == ruling)):
            held.require(Ability.ORGANISE)
        if side is None and kind in ("forfeit", "award"):
            raise Invalid("required", gettext("Say which side."), "side")
        if side is not None and kind not in ("forfeit", "award"):
            raise Invalid("invalid", gettext("Only a forfeit or an award has a side."), "side")
        held.require_unlocked()
        if match.time_called if kind == "time" else match.ruling == ruling:
            return held.unchanged()
        if kind == "time":
            match.time_called = True
            return held.save("time_called", None, ruling)
        before, match.ruling = match.ruling, ruling
        return held.correct("ruling_set", before, ruling)


def _table_may_void(held: HeldMatch, *, repeated: bool) -> bool:
    in_play = held.match.status == Status.PLAYING or repeated
    return held.match.friendly and in_play and held.may(Ability.HOST)


def remove_ruling(caller: Caller, match_id: UUID) -> ScoredMatch:
    """Takes back the ruling, and the call of time."""
    with holding(caller, match_id) as held:
        held.require(Ability.ORGANISE)
        held.require_unlocked()
        match, before = held.match, held.match.ruling
        if not (before or match.time_called):
            return held.unchanged()
        match.ruling, match.time_called = None, False
        save = held.correct if before else held.save
        return save("ruling_removed", before or {"kind": "time"}, None)


def end_match(caller: Caller, match_id: UUID, after: UUID | Literal["end"] | None = "end") -> ScoredMatch:
    """Decides the sheet as it stands. `after` is the last hand that the sender has seen."""
    with holding(caller, match_id) as held:
        _require_time_called(held)
        if after != "end" and following(held, after):
            raise hand_conflict()
        return _set_cut_short(held, True)


def resume_match(caller: Caller, match_id: UUID) -> ScoredMatch:
    with holding(caller, match_id) as held:
        _require_time_called(held)
        return _set_cut_short(held, False)


def _require_time_called(held: HeldMatch) -> None:
    if not (held.match.time_called or held.may(Ability.ORGANISE)):
        message = gettext("A table may end its match early only once the organiser has called time.")
        raise Forbidden("time_not_called", message)
    held.require_unlocked()


def _set_cut_short(held: HeldMatch, cut_short: bool) -> ScoredMatch:
    if held.match.cut_short == cut_short:
        return held.unchanged()
    held.match.cut_short = cut_short
    # A match that had ended by itself has the same result, and keeps its confirmations.
    save = held.save if cut_short and not held.match.undecided else held.correct
    return save("ended" if cut_short else "resumed", {"cut_short": not cut_short}, {"cut_short": cut_short})
