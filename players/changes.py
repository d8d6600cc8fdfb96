"""Every operation ends by recording what it changed. Revisions, page caches and followers go by that record."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import NamedTuple, Protocol
from uuid import UUID

from django.db import connection, transaction
from django.db.models import UUIDField
from django.dispatch import Signal

from common.bulk import insert
from common.prepared import Prepared, Slot
from players.models import Change, ChangeCounter, Club

Type = Change.Type
# Sent with the numbered `notices` of one club, last thing in their transaction, and whether it is `hooked`.
recorded = Signal()


class Author(Protocol):
    @property
    def id(self) -> str:
        """Such as "table:" and the table's id."""


class _System:
    id = "system"


# The author of what workers and commands do.
SYSTEM = _System()


class Subject(NamedTuple):
    """What changed, with the event and season that it belongs to. With no ids, it is the club."""

    club: UUID
    match: UUID | None = None
    round: UUID | None = None
    event: UUID | None = None
    season: UUID | None = None


@dataclass
class Notice:
    """A change, and what follows from it but is not stored."""

    change: Change
    # Whether a table of results shows it: the club's and the subject's, or for the club itself, all.
    results: bool
    # Further seasons and events whose tables do.
    also: set[UUID] = field(default_factory=set)


_pending: ContextVar[list[Notice] | None] = ContextVar("pending", default=None)


def record(
    author: Author,
    type: Type,
    subject: Subject,
    *,
    results: bool = True,
    also: Iterable[UUID | None] = (),
    minor: bool = False,
) -> None:
    """Within an `operation` the change waits for its end. Otherwise call this last in the transaction."""
    ids = subject._asdict()
    change = Change(club_id=ids.pop("club"), type=type, author=author.id, minor=minor, **ids)
    notice = Notice(change, results, set(filter(None, also)))
    if (pending := _pending.get()) is None:
        with transaction.atomic(savepoint=False):
            _write([notice])
    else:
        pending.append(notice)


@contextmanager
def operation() -> Iterator[None]:
    """One transaction. What it records, and what the operations inside it do, is written at its end."""
    outer, notices = _pending.get(), list[Notice]()
    token = _pending.set(notices)
    try:
        with transaction.atomic():
            yield
            if outer is not None:
                outer += notices
            elif notices:
                _write(_one_each(notices))
    finally:
        _pending.reset(token)


@contextmanager
def holding_club(club_id: UUID) -> Iterator[Club]:
    """An operation with the club locked and read afresh. Only scoring a match goes on beside it."""
    with operation():
        yield Club._base_manager.select_for_update(no_key=True).get(pk=club_id)


def _one_each(notices: Sequence[Notice]) -> list[Notice]:
    """One change for each subject, of the first type that fits."""
    kept: dict[object, Notice] = {}
    for notice in notices:
        change = notice.change
        first = kept.setdefault(change.subject_id, notice)
        if first is not notice:
            first.change.type = min(first.change.type, change.type, key=Type.values.index)
            first.results |= notice.results
            first.change.minor &= change.minor
            first.also |= notice.also | set(filter(None, [first.change.season]))
            first.change.season = change.season
    return list(kept.values())


def _write(notices: Sequence[Notice]) -> None:
    major = not all(notice.change.minor for notice in notices)
    last, hooked = take_numbers(notices[0].change.club_id, len(notices), major=major)
    for number, notice in enumerate(notices, last - len(notices) + 1):
        notice.change.number = number
    insert(*(notice.change for notice in notices))
    recorded.send(sender=Change, notices=notices, hooked=hooked)


# The ORM's upsert cannot add to a column, and this is on the path of every hand.
_TAKE = """
    INSERT INTO players_changecounter AS counter (club_id, last, last_major) VALUES (%s, %s, %s)
    ON CONFLICT (club_id) DO UPDATE SET last = counter.last + excluded.last,
        last_major = CASE WHEN %s THEN counter.last + excluded.last ELSE counter.last_major END
    RETURNING last, EXISTS (SELECT 1 FROM players_webhook WHERE players_webhook.club_id = %s AND paused = '')
"""


def take_numbers(club_id: UUID, count: int, *, major: bool = False) -> tuple[int, bool]:
    """Returns the last of them, and whether the club has a webhook. Taking none only locks the counter."""
    club = Club._meta.pk.get_db_prep_value(club_id, connection)
    with connection.cursor() as cursor:
        cursor.execute(_TAKE, [club, count, count, major, club])
        last, hooked = cursor.fetchone()
    return last, bool(hooked)


_counter = Prepared(
    lambda: ChangeCounter.objects.filter(club=Slot("club", UUIDField)).values_list("last", "last_major")
)


def last_change(club_id: UUID, *, minor: bool = True) -> int:
    """Without `minor`, hands in mid-match are passed over."""
    return next((last if minor else major for last, major in _counter(club=club_id)), 0)
