"""Holding the club for an organiser, and changing many matches at once."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any
from uuid import UUID

from django.db.models import F
from django.utils import timezone
from django.utils.translation import gettext

from common.refusals import Conflict
from games.access import existing, require
from games.callers import Caller
from games.models import Event, HistoryEntry, Match, Round, Season
from games.models.matches import Matches
from players.abilities import Ability
from players.changes import Type, holding_club, record

BATCH = 500


@contextmanager
def holding_season(caller: Caller, season: Season) -> Iterator[Season]:
    """An organiser's operation, with the club locked and the season read afresh."""
    require(caller, season.club, Ability.ORGANISE)
    with holding_club(season.club_id) as club:
        yield existing(caller, club.seasons.filter(pk=season.pk).first())


@contextmanager
def holding_event(caller: Caller, event: Event) -> Iterator[Event]:
    require(caller, event.club, Ability.ORGANISE)
    with holding_club(event.club_id) as club:
        yield existing(caller, club.events.select_related("season").filter(pk=event.pk).first())


def record_competition(caller: Caller, competition: Season | Event, *also: UUID | None) -> None:
    type = Type.SEASON_CHANGED if isinstance(competition, Season) else Type.EVENT_CHANGED
    record(caller, type, competition.subject, also=also)


@contextmanager
def holding_round(caller: Caller, round: Round) -> Iterator[Round]:
    with holding_event(caller, round.event) as event:
        require_not_closed(event)
        yield existing(caller, event.rounds.filter(pk=round.pk).first())


def require_not_closed(competition: Season | Event) -> None:
    season = competition if isinstance(competition, Season) else competition.season
    if season and season.closed:
        raise Conflict("season_closed", gettext("This season is closed."))
    if competition.closed:
        raise Conflict("event_closed", gettext("This event is closed."))


def hold_matches(matches: Matches) -> None:
    list(matches.held().values_list("version"))


def change_matches(
    caller: Caller,
    matches: Matches,
    values: Mapping[str, Any],
    action: str,
    before: Mapping[str, Any] | None,
    after: Mapping[str, Any] | None,
) -> int:
    """Sets columns that no total depends on, with a row of history for each match. Returns how many."""
    found, now = list(matches.held().values_list("id", "version")), timezone.now()
    noted = {"action": action, "actor": caller.actor, "at": now, "before": before, "after": after}
    for start in range(0, len(found), BATCH):
        batch = dict(found[start : start + BATCH])
        Match.objects.filter(pk__in=batch).update(**values, version=F("version") + 1, changed_at=now)
        HistoryEntry.objects.bulk_create(
            HistoryEntry(match_id=id, version=old + 1, **noted) for id, old in batch.items()
        )
    return len(found)


def lock_matches(caller: Caller, matches: Matches, cause: str) -> int:
    """`cause` goes into the history, so that undoing it unlocks these matches and no others."""
    after = {"locked": True, "cause": cause}
    return change_matches(
        caller, matches.filter(locked=False), {"locked": True}, "locked", {"locked": False}, after
    )


def unlock_matches(caller: Caller, matches: Matches, cause: str | None = None) -> int:
    locked = matches.filter(locked=True)
    batches = [locked]
    if cause:
        hold_matches(locked)
        locks = HistoryEntry.objects.filter(match__in=locked, action="locked").order_by("version")
        latest: dict[UUID, Any] = dict(locks.values_list("match", "after"))
        ids = [id for id, after in latest.items() if after.get("cause") == cause]
        batches = [locked.filter(pk__in=ids[start : start + BATCH]) for start in range(0, len(ids), BATCH)]
    return sum(
        change_matches(caller, batch, {"locked": False}, "unlocked", {"locked": True}, {"locked": False})
        for batch in batches
    )
