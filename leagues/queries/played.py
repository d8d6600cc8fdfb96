"""The matches that ratings and statistics count, read from their totals."""

from collections.abc import Iterator
from functools import cache
from uuid import UUID

from django.db.models import TextField
from django.db.models.functions import Cast

from games.models.matches import IN_ORDER_PLAYED, Matches
from leagues.statistics.played import Played
from players.models import Club


def as_text(*fields: str) -> list[Cast]:
    """Making a UUID object of each id would be most of the cost of reading a match."""
    return [Cast(field, TextField()) for field in fields]


def dashed(id: str) -> str:
    """SQLite keeps ids without their dashes."""
    return id if "-" in id else str(UUID(id))


def played(club: Club, matches: Matches) -> Iterator[Played]:
    """In the order played. A forfeit has a result, but was not played."""
    zone, player = club.zone, cache(dashed)
    rows = (
        matches.counted()
        .exclude(reason__in=("forfeit", "double_forfeit"))
        .order_by(*IN_ORDER_PLAYED)
        .values_list(*as_text("id", "a1", "a2", "b1", "b2"), "played_at", "winner", *Played._fields[5:])
    )
    for id, a1, a2, b1, b2, played_at, winner, *totals in rows.iterator(5000):
        a = (player(a1), player(a2)) if a2 else (player(a1),)
        b = (player(b1), player(b2)) if b2 else (player(b1),)
        yield Played(dashed(id), played_at.astimezone(zone).date(), a, b, winner or None, *totals)
