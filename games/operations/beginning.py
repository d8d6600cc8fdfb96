"""A drawn match is not always played when and where it was drawn for."""

from datetime import timedelta

from games.callers import Caller
from games.models import Match, Status

# Hands that a phone sends on the day after may have waited for a signal.
POSTPONED = timedelta(days=2)


def note_when_and_where(caller: Caller, match: Match, status_before: str) -> None:
    """Call it once the totals are settled."""
    round, club, now = match.round, match.club, match.changed_at
    if round is None:
        return
    if caller.table or match.status == Status.SCHEDULED:
        match.away = False
    if match.status == Status.SCHEDULED and match.set_for:
        match.played_at, match.set_for = match.set_for, None
    if match.status == Status.SCHEDULED and status_before != Status.SCHEDULED:
        match.awaits_table = match.table_id is None
    if status_before != Status.SCHEDULED or match.status == Status.SCHEDULED:
        return
    dated = round.starts_at is not None or match.played_at != match.created_at
    late_by = club.evening_of(now) - club.evening_of(match.played_at)
    due_tonight = not late_by or (not dated and round.event.starts_on == club.evening_of(now))
    match.awaits_table = False
    match.away = not caller.table and (not due_tonight or (dated and caller.scope is not None))
    # A scorer may be copying an old paper sheet, but a table or a link scores as it plays.
    played_late = match.hands_played and (due_tonight or (caller.scope and late_by >= POSTPONED))
    if match.status != Status.VOID and (match.played_at > now or (late_by and played_late)):
        match.played_at, match.set_for = now, match.played_at
