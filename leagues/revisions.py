"""Recording that tables are out of date, in the transaction that outdates them."""

from collections.abc import Iterable, Sequence
from typing import Any
from uuid import UUID

from django.db import transaction
from django.db.models import F, Value
from django.db.models.functions import Coalesce
from django.utils import timezone

from games.models import Event, Season
from leagues.models import Revision
from leagues.publishing import hold_tables
from leagues.tasks import queue_refresh
from leagues.topics import TOPICS
from players.changes import Notice, Type


def open_scopes(club_id: UUID, scopes: Iterable[UUID]) -> None:
    """Call this on creating a season or an event, so that its tables are published."""
    revisions = [
        Revision(club_id=club_id, scope=scope, topic=name)
        for scope in scopes
        for name in _topics(club_id, scope)
    ]
    Revision.objects.bulk_create(revisions, ignore_conflicts=True, batch_size=500)


def drop_scope(club_id: UUID, scope: UUID) -> None:
    """Call this last on deleting a season or an event."""
    hold_tables(club_id)
    Revision.objects.filter(scope=scope).delete()


def raise_revisions(notices: Sequence[Notice], **kwargs: Any) -> None:
    """Receives `recorded`. The club's counter is locked, so these rows may be taken in any order."""
    outdating = [notice for notice in notices if notice.results]
    if not outdating:
        return
    club_id = outdating[0].change.club_id
    events = [notice.change.event for notice in outdating if notice.change.event]
    scopes = [scope for notice in outdating for scope in _scopes(notice)]
    touched = list(dict.fromkeys([*events, *scopes, club_id]))
    due_since = Coalesce("due_since", Value(timezone.now()))
    Revision.objects.filter(scope__in=touched).update(number=F("number") + 1, due_since=due_since)
    # The smallest tables first, as they are the quickest and the most watched.
    transaction.on_commit(lambda: _queue(club_id, touched), robust=True)


def _scopes(notice: Notice) -> set[UUID]:
    change = notice.change
    if change.type not in (Type.CLUB_CHANGED, Type.RECORDS_CHANGED):
        return notice.also | set(filter(None, (change.event, change.season)))
    scopes = {
        id
        for model in (Season, Event)
        for id in model.objects.filter(club=change.club_id).values_list("id", flat=True)
    }
    open_scopes(change.club_id, [change.club_id, *sorted(scopes)])
    return scopes


def _queue(club_id: UUID, scopes: Iterable[UUID]) -> None:
    for scope in scopes:
        for topic in _topics(club_id, scope):
            queue_refresh(topic, scope)


def _topics(club_id: UUID, scope: UUID) -> list[str]:
    return [name for name, topic in TOPICS.items() if scope == club_id or not topic.club_only]
