"""A round's clock, and calling time."""

from contextlib import suppress
from datetime import datetime, timedelta
from typing import Literal

from django.utils import timezone
from django.utils.translation import gettext

from common.refusals import Conflict
from games.callers import Caller, system
from games.models import Round
from games.operations.batches import change_matches
from leagues.operations.holding import holding_round
from players.changes import Type, holding_club, record


def call_time(caller: Caller, round: Round, called: bool = True) -> None:
    """Each table still playing may finish its hand and end its match. False takes the call back."""
    with holding_round(caller, round) as round:
        playing = round.matches.undecided().filter(locked=False, time_called=not called)
        ruling = {"kind": "time", "side": None, "note": ""}
        noted = ("time_called", None, ruling) if called else ("ruling_removed", {"kind": "time"}, None)
        if change_matches(caller, playing, {"time_called": called}, *noted):
            record(caller, Type.ROUND_CHANGED, round.subject, results=False)


def set_clock(
    caller: Caller,
    round: Round,
    ends_at: datetime | Literal["same"] | None = "same",
    paused: bool | None = None,
    add_minutes: int = 0,
) -> None:
    """`ends_at` sets or stops the clock. A paused one keeps the seconds that it has left."""
    with holding_round(caller, round) as round:
        now, before = timezone.now(), (round.ends_at, round.seconds_left)
        if ends_at != "same":
            round.ends_at, round.seconds_left = ends_at, None
        if (paused is not None or add_minutes) and round.ends_at is None and round.seconds_left is None:
            raise Conflict("clock_stopped", gettext("The clock of this round has not been started."))
        if add_minutes and round.ends_at:
            round.ends_at = max(round.ends_at, now) + timedelta(minutes=add_minutes)
        elif add_minutes:
            round.seconds_left = (round.seconds_left or 0) + 60 * add_minutes
        if paused and round.ends_at and round.ends_at > now:
            round.seconds_left, round.ends_at = int((round.ends_at - now).total_seconds()), None
        elif paused is False and round.seconds_left is not None:
            round.ends_at, round.seconds_left = now + timedelta(seconds=round.seconds_left), None
        if (round.ends_at, round.seconds_left) != before:
            round.rang = bool(round.ends_at and round.ends_at <= now)
            round.save(update_fields=["ends_at", "seconds_left", "rang"])
            if round.ends_at:
                call_time(caller, round, round.rang)
            record(caller, Type.ROUND_CHANGED, round.subject, results=False)


def sweep_clocks() -> None:
    due = Round.objects.filter(rang=False, ends_at__lte=timezone.now())
    for round in due.select_related("event__club"):
        with holding_club(round.event.club_id):
            # The clock may have been set again meanwhile, or its event closed.
            if due.filter(pk=round.pk).update(rang=True):
                with suppress(Conflict):
                    call_time(system("clock"), round)
