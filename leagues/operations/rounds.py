"""What an organiser does to a round once it is drawn."""

from collections.abc import Sequence
from datetime import UTC, datetime
from typing import Any
from uuid import UUID

from django.utils.translation import gettext

from common.refusals import Conflict, Invalid
from games.callers import Caller
from games.models import Round, Status
from games.models.matches import Matches
from games.operations.batches import change_matches, hold_matches, lock_matches, unlock_matches
from games.operations.matches import mend_match
from games.operations.table_plan import at_tables, free_tables, move_to_table, seat_waiting
from leagues.formats.base import progress_of
from leagues.operations.clock import call_time, set_clock
from leagues.operations.holding import holding_round
from players.changes import Type, record
from players.operations.people import forget_unused_draws


def take_back(caller: Caller, round: Round) -> None:
    """Removes the last round while nothing is entered in it, and unlocks what its draw locked."""
    with holding_round(caller, round) as round:
        event = round.event
        if event.rounds.filter(number__gt=round.number).exists():
            raise Conflict("round_followed", gettext("Only the last round can be taken back."))
        remove_unplayed(round.matches.all())
        before = event.rounds.filter(number=round.number - 1).first()
        # A play-off's draw locks the whole of a round robin.
        whole_stage = before and before.stage != round.stage and progress_of(event).draws_ahead
        unlock_matches(
            caller, event.matches.all() if whole_stage else event.matches.filter(round=before), "next_round"
        )
        record(caller, Type.ROUND_CHANGED, round.subject)
        round.delete()
        if round.number == 1:
            event.entrants.filter(group_drawn=True).update(group="", group_drawn=False)
        for entrant in event.entrants.exclude(stands_in=[]):
            entrant.stands_in = [number for number in entrant.stands_in if number != round.number]
            entrant.save(update_fields=["stands_in"])
        forget_unused_draws(event.club)
        seat_waiting(event.club)


def remove_unplayed(matches: Matches) -> None:
    held = matches.held().values_list("status", "hands_played", "result")
    unplayed = (Status.SCHEDULED, Status.VOID)
    if any(status not in unplayed or hands or result for status, hands, result in held):
        message = gettext("A hand, a result or a forfeit has been entered, so the draw stands.")
        raise Conflict("round_begun", message)
    if matches.filter(locked=True).exists():
        raise Conflict("locked", gettext("This match is locked. An organiser can unlock it."))
    matches.delete()


def lock_round(caller: Caller, round: Round, locked: bool = True) -> None:
    with holding_round(caller, round) as round:
        matches = round.matches.all()
        if lock_matches(caller, matches, "round_locked") if locked else unlock_matches(caller, matches):
            record(caller, Type.ROUND_CHANGED, round.subject, results=False)


def reschedule(caller: Caller, round: Round, starts_at: datetime) -> None:
    """Moves the round, and with it the matches that have not begun."""
    with holding_round(caller, round) as round:
        unplayed = round.matches.scheduled().filter(locked=False).exclude(played_at=starts_at)
        moved = set(unplayed.held().values_list("played_at", flat=True))
        for old in moved:
            before, after = ({"played_at": at.astimezone(UTC).isoformat()} for at in (old, starts_at))
            change_matches(
                caller, unplayed.filter(played_at=old), {"played_at": starts_at}, "mended", before, after
            )
        if moved or round.starts_at != starts_at:
            round.starts_at = starts_at
            round.save(update_fields=["starts_at"])
            record(caller, Type.ROUND_CHANGED, round.subject)
            _leave_taken_tables(caller, round, starts_at)


def _leave_taken_tables(caller: Caller, round: Round, starts_at: datetime) -> None:
    """On its new evening, another event may have them."""
    club, own = round.club, round.matches.scheduled().filter(locked=False)
    evening = club.evening_of(starts_at)
    taken = at_tables(club, evening).exclude(event=round.event).values("table")
    in_use = set(round.matches.undecided().values_list("table", flat=True))
    free = (table for table in free_tables(club, evening, round.event) if table not in in_use)
    for match in own.filter(table__in=taken).order_by("slot"):
        move_to_table(caller, match, next(free, None))
    seat_waiting(club)


def change_round(
    caller: Caller,
    round: Round,
    *,
    starts_at: datetime | None = None,
    time_called: bool | None = None,
    locked: bool | None = None,
    **clock: Any,
) -> None:
    """Several of the above, and what `set_clock` takes, in one transaction."""
    with holding_round(caller, round) as round:
        hold_matches(round.matches.all())
        if locked is False:
            lock_round(caller, round, False)
        if clock:
            set_clock(caller, round, **clock)
        if time_called is not None:
            call_time(caller, round, time_called)
        if starts_at:
            reschedule(caller, round, starts_at)
        if locked:
            lock_round(caller, round)


def swap_tables(caller: Caller, round: Round, matches: Sequence[UUID]) -> None:
    """Two matches of the round change tables, with any hands that they have. One left with none waits."""
    with holding_round(caller, round) as round:
        tables = dict(round.matches.filter(pk__in=matches).held().values_list("id", "table"))
        if len(tables) != 2 or len(matches) != 2:
            raise Invalid("invalid", gettext("Choose two different matches of this round."), "matches")
        for match, other in (matches, matches[::-1]):
            mend_match(caller, match, table=tables[other], awaits_table=True)
