"""Taking locks in their order (season, event, matches by id), and changing many matches at once."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any
from uuid import UUID

from django.db import transaction
from django.db.models import F, QuerySet
from django.utils import timezone
from django.utils.translation import gettext

from common.refusals import Conflict
from games.access import existing, require
from games.callers import Caller
from games.models import Change, Event, Match, Round, Season
from players.models import Role

BATCH = 500


@contextmanager
def holding_season(caller: Caller, season: Season) -> Iterator[Season]:
    """One transaction with the season locked and read afresh, for an organiser."""
    require(caller, season.club, Role.ORGANISER)
    with transaction.atomic():
        seasons = Season.objects.select_for_update(of=("self",), no_key=True).select_related("club")
        yield existing(caller, seasons.filter(pk=season.pk).first())


@contextmanager
def holding_event(caller: Caller, event: Event) -> Iterator[Event]:
    """One transaction with the event locked and read afresh, for an organiser."""
    require(caller, event.club, Role.ORGANISER)
    with transaction.atomic():
        # The season is not joined: after a wait for the lock, a join would show it as it was before.
        events = Event.objects.select_for_update(of=("self",), no_key=True).select_related("club")
        yield existing(caller, events.filter(pk=event.pk).first())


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


def for_update(matches: QuerySet[Match]) -> QuerySet[Match]:
    return matches.select_for_update(of=("self",), no_key=True).order_by("id")


def hold_matches(matches: QuerySet[Match]) -> None:
    list(for_update(matches).values_list("version"))


def change_matches(
    caller: Caller,
    matches: QuerySet[Match],
    values: Mapping[str, Any],
    action: str,
    before: Mapping[str, Any] | None,
    after: Mapping[str, Any] | None,
) -> None:
    """Sets columns that no total depends on, with a row of history for each match."""
    found, now = list(for_update(matches).values_list("id", "version")), timezone.now()
    noted = {"action": action, "actor": caller.actor, "at": now, "before": before, "after": after}
    for start in range(0, len(found), BATCH):
        batch = dict(found[start : start + BATCH])
        Match.objects.filter(pk__in=batch).update(**values, version=F("version") + 1, changed_at=now)
        Change.objects.bulk_create(Change(match_id=id, version=old + 1, **noted) for id, old in batch.items())


def lock_matches(caller: Caller, matches: QuerySet[Match], cause: str) -> None:
    """`cause` goes into the history, so that undoing it unlocks these matches and no others."""
    after = {"locked": True, "cause": cause}
    change_matches(caller, matches.filter(locked=False), {"locked": True}, "locked", {"locked": False}, after)


def unlock_matches(caller: Caller, matches: QuerySet[Match], cause: str | None = None) -> None:
    locked = matches.filter(locked=True)
    batches = [locked]
    if cause:
        hold_matches(locked)
        locks = Change.objects.filter(match__in=locked, action="locked").order_by("version")
        latest: dict[UUID, Any] = dict(locks.values_list("match", "after"))
        ids = [id for id, after in latest.items() if after.get("cause") == cause]
        batches = [locked.filter(pk__in=ids[start : start + BATCH]) for start in range(0, len(ids), BATCH)]
    for batch in batches:
        change_matches(caller, batch, {"locked": False}, "unlocked", {"locked": True}, {"locked": False})
