"""Reading a club's record of changes, and how far back it reaches."""

import time
from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime, timedelta
from typing import Any
from uuid import UUID

from django.db import transaction
from django.db.models import BigIntegerField, OuterRef, Subquery, UUIDField
from django.db.models.functions import Greatest
from django.utils import timezone
from django.utils.translation import gettext

from common.prepared import Prepared, Slot
from common.refusals import Refusal
from common.wakes import wake
from players.changes import SYSTEM, Notice, Subject, Type, record
from players.models import Change, ChangeCounter, Club

KEPT = timedelta(days=90)
AT_ONCE = 1000

_COLUMNS = [field.attname for field in Change._meta.concrete_fields]
_from_number = Prepared(
    lambda: (
        Change.objects.filter(club=Slot("club", UUIDField), number__gte=Slot("number", BigIntegerField))
        .order_by("number")
        .values_list(*_COLUMNS)[: AT_ONCE + 2]
    )
)
_lost_through = Prepared(
    lambda: ChangeCounter.objects.filter(club=Slot("club", UUIDField)).values_list("lost_through")
)


class ChangesLost(Refusal):
    status = 410

    def __init__(self) -> None:
        detail = gettext(
            "The changes after this number are not known. Read everything afresh, and follow from now."
        )
        super().__init__("changes_lost", detail, "after")


def changes_after(club_id: UUID, after: int) -> tuple[list[Change], bool]:
    """The next of them, and whether there are more."""
    found = [Change.from_db("default", _COLUMNS, row) for row in _from_number(club=club_id, number=after)]
    # Read second, so that a deletion between the two is noticed.
    floor = next((number for (number,) in _lost_through(club=club_id)), 0)
    if found and found[0].number == after >= floor:
        del found[0]
    elif after != floor:
        raise ChangesLost
    return found[:AT_ONCE], len(found) > AT_ONCE


def wake_followers(notices: Sequence[Notice], **kwargs: Any) -> None:
    """Receives `recorded`."""
    transaction.on_commit(lambda: wake(notices[0].change.club_id), robust=True)


def forget_old_changes() -> None:
    """Club by club along the index of numbers, which spares every hand an index of times."""
    cutoff, oldest = timezone.now() - KEPT, Change.objects.filter(club=OuterRef("club")).order_by("number")
    counters = ChangeCounter.objects.annotate(since=Subquery(oldest.values("at")[:1])).filter(
        since__lt=cutoff
    )
    for club_id in list(counters.values_list("club", flat=True)):
        while _forget_some(club_id, cutoff):
            pass


@transaction.atomic
def _forget_some(club_id: UUID, cutoff: datetime) -> bool:
    changes, through = Change.objects.filter(club=club_id), 0
    for number, at in changes.order_by("number").values_list("number", "at")[:AT_ONCE]:
        if at >= cutoff:
            break
        through = number
    changes.filter(number__lte=through).delete()
    ChangeCounter.objects.filter(club=club_id).update(lost_through=Greatest("lost_through", through))
    return bool(through)


def last_numbers(clubs: Iterable[UUID] | None = None) -> dict[UUID, int]:
    counters = ChangeCounter.objects.all() if clubs is None else ChangeCounter.objects.filter(club__in=clubs)
    return dict(counters.values_list("club", "last"))


def number_on_after_restore(before: Mapping[UUID, int]) -> None:
    """So that no number is used twice. `before` is what `last_numbers` gave ahead of the restore."""
    for club_id in Club._base_manager.values_list("id", flat=True):
        counter = ChangeCounter.objects.get_or_create(club_id=club_id, defaults={"last": 0, "last_major": 0})[
            0
        ]
        if (issued := before.get(club_id, -1)) > counter.last:
            counter.last = counter.lost_through = issued
        elif issued < counter.last:
            # How far the lost database had got is unknown, but no club keeps up a change a millisecond.
            counter.last = max(counter.last, time.time_ns() // 10**6)
        counter.save()
        record(SYSTEM, Type.RECORDS_CHANGED, Subject(club_id), results=False)
