"""Recording that tables are out of date, in the transaction that outdates them."""

from collections.abc import Iterable
from typing import Any
from uuid import UUID

from django.db import transaction
from django.db.models import F, Value
from django.db.models.functions import Coalesce
from django.utils import timezone

from games.models import Event, Season
from leagues.models import Revision
from leagues.tasks import queue_refresh
from leagues.topics import STANDINGS, TOPICS


def open_scopes(club_id: UUID, scopes: Iterable[UUID]) -> None:
    """Call this on creating a season or an event, so that its tables are published."""
    revisions = [
        Revision(club_id=club_id, scope=scope, topic=name)
        for scope in scopes
        for name in _topics(club_id, scope)
    ]
    Revision.objects.bulk_create(revisions, ignore_conflicts=True, batch_size=500)


def raise_revisions(club_id: UUID, scopes: set[UUID] | None, **kwargs: Any) -> None:
    """Receives `results_changed`."""
    if scopes is None:
        seasons = Season.objects.filter(club=club_id).values_list("id", flat=True)
        scopes = {*seasons, *Event.objects.filter(club=club_id).values_list("id", flat=True)}
        open_scopes(club_id, [club_id, *sorted(scopes)])
    touched = [club_id, *scopes]
    raised = {"number": F("number") + 1, "due_since": Coalesce("due_since", Value(timezone.now()))}
    # The club's standings go first and alone: whoever holds that row may take the others in any order.
    gate = {"scope": club_id, "topic": STANDINGS}
    Revision.objects.filter(**gate).update(**raised)
    Revision.objects.filter(scope__in=touched).exclude(**gate).update(**raised)
    # The smallest tables first, as they are the quickest and the most watched.
    transaction.on_commit(lambda: _queue(club_id, touched[::-1]), robust=True)


def _queue(club_id: UUID, scopes: Iterable[UUID]) -> None:
    for scope in scopes:
        for topic in _topics(club_id, scope):
            queue_refresh(topic, scope)


def _topics(club_id: UUID, scope: UUID) -> list[str]:
    return [name for name, topic in TOPICS.items() if scope == club_id or not topic.club_only]
