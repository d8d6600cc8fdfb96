"""Changing many matches at once, with the club held. The caller records one change for them all."""

from collections.abc import Mapping
from typing import Any
from uuid import UUID

from django.db.models import F
from django.utils import timezone

from common.bulk import insert
from games.callers import Caller
from games.models import HistoryEntry, Match
from games.models.matches import Matches

BATCH = 500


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
    insert(*(HistoryEntry(match_id=id, version=old + 1, **noted) for id, old in found))
    for start in range(0, len(found), BATCH):
        batch = [id for id, _ in found[start : start + BATCH]]
        Match.objects.filter(pk__in=batch).update(**values, version=F("version") + 1, changed_at=now)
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
