"""The matches that ratings and statistics count, read from their totals."""

from collections.abc import Iterator

from games.models.matches import IN_ORDER_PLAYED, Matches
from leagues.queries.keys import as_text, key_reader
from leagues.statistics.played import Played
from players.models import Club


def played(club: Club, matches: Matches) -> Iterator[Played]:
    """In the order played. A forfeit has a result, but was not played."""
    key = key_reader()
    rows = (
        matches.counted()
        .exclude(reason__in=("forfeit", "double_forfeit"))
        .order_by(*IN_ORDER_PLAYED)
        .values_list(*as_text("id", "a1", "a2", "b1", "b2"), "played_at", "winner", *Played._fields[5:])
    )
    for id, a1, a2, b1, b2, played_at, winner, *totals in rows.iterator(5000):
        a = (key(a1), key(a2)) if a2 else (key(a1),)
        b = (key(b1), key(b2)) if b2 else (key(b1),)
        yield Played(key(id), club.evening_of(played_at), a, b, winner or None, *totals)
