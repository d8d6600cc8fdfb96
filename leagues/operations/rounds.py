"""What an organiser does to a round once it is drawn."""

from collections.abc import Sequence
from datetime import UTC, datetime
from uuid import UUID

from django.db.models import QuerySet
from django.utils.translation import gettext

from common.refusals import Conflict, Invalid
from games.callers import Caller
from games.models import Match, Round, Status
from games.models.matches import UNDECIDED
from games.operations.matches import mend_match
from leagues.operations.holding import (
    change_matches,
    for_update,
    hold_matches,
    holding_round,
    lock_matches,
    unlock_matches,
)
from players.signals import announce_results


def take_back(caller: Caller, round: Round) -> None:
    """Removes the last round while nothing is entered in it, and unlocks what its draw locked."""
    with holding_round(caller, round) as round:
        event = round.event
        if event.rounds.filter(number__gt=round.number).exists():
            raise Conflict("round_followed", gettext("Only the last round can be taken back."))
        hold_matches(event.matches.filter(round__number__gte=round.number - 1))
        remove_unplayed(round.matches.all())
        unlock_matches(caller, event.matches.filter(round__number=round.number - 1), "next_round")
        round.delete()
        announce_results(event.club_id, [event.id, event.season_id])


def remove_unplayed(matches: QuerySet[Match]) -> None:
    held = for_update(matches).values_list("status", "hands_played", "result")
    if any(
        status not in (Status.SCHEDULED, Status.VOID) or hands or result for status, hands, result in held
    ):
        message = gettext("A hand, a result or a forfeit has been entered, so the draw stands.")
        raise Conflict("round_begun", message)
    if matches.filter(locked=True).exists():
        raise Conflict("locked", gettext("This match is locked. An organiser can unlock it."))
    matches.delete()


def lock_round(caller: Caller, round: Round, locked: bool = True) -> None:
    with holding_round(caller, round) as round:
        if locked:
            lock_matches(caller, round.matches.all(), "round_locked")
        else:
            unlock_matches(caller, round.matches.all())


def call_time(caller: Caller, round: Round, called: bool = True) -> None:
    """Each table still playing may finish its hand and end its match. False takes the call back."""
    with holding_round(caller, round) as round:
        playing = round.matches.filter(status__in=UNDECIDED, locked=False, time_called=not called)
        ruling = {"kind": "time", "side": None, "note": ""}
        noted = ("time_called", None, ruling) if called else ("ruling_removed", {"kind": "time"}, None)
        change_matches(caller, playing, {"time_called": called}, *noted)


def reschedule(caller: Caller, round: Round, starts_at: datetime) -> None:
    """Moves the round, and with it the matches that have not begun."""
    with holding_round(caller, round) as round:
        unplayed = round.matches.filter(status=Status.SCHEDULED, locked=False).exclude(played_at=starts_at)
        for old in set(for_update(unplayed).values_list("played_at", flat=True)):
            before, after = ({"played_at": at.astimezone(UTC).isoformat()} for at in (old, starts_at))
            change_matches(
                caller, unplayed.filter(played_at=old), {"played_at": starts_at}, "mended", before, after
            )
        round.starts_at = starts_at
        round.save(update_fields=["starts_at"])
        announce_results(round.event.club_id, [round.event_id, round.event.season_id])


def change_round(
    caller: Caller,
    round: Round,
    *,
    starts_at: datetime | None = None,
    time_called: bool | None = None,
    locked: bool | None = None,
) -> None:
    """Several of the above in one transaction."""
    with holding_round(caller, round) as round:
        hold_matches(round.matches.all())
        if locked is False:
            lock_round(caller, round, False)
        if time_called is not None:
            call_time(caller, round, time_called)
        if starts_at:
            reschedule(caller, round, starts_at)
        if locked:
            lock_round(caller, round)


def swap_tables(caller: Caller, round: Round, matches: Sequence[UUID]) -> None:
    """Two matches of the round change tables, with any hands that they have. One may have had no table."""
    with holding_round(caller, round) as round:
        tables = dict(for_update(round.matches.filter(pk__in=matches)).values_list("id", "table"))
        if len(tables) != 2 or len(matches) != 2:
            raise Invalid("invalid", gettext("Choose two different matches of this round."), "matches")
        for match, other in (matches, matches[::-1]):
            mend_match(caller, match, table=tables[other])
