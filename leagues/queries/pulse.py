"""One cheap query whose answer changes whenever a club's results or open matches do."""

from collections.abc import Sequence
from uuid import UUID

from django.db import connection

from common.prepared import preparing_cursor
from games.models import Status
from players.models import Club

AWAITING = (Status.UNCONFIRMED, Status.DISPUTED)
# A change to a finished match, a season or an event raises a revision, so the bulk of the matches is never read.
NOT_FINISHED = (Status.SCHEDULED, Status.PLAYING, *AWAITING, Status.VOID)

# Sums as well as times, since transactions do not commit in the order of their clocks.
# Written out, because building it with the ORM costs more than the rest of a 304.
_PULSE = """
    SELECT * FROM
    (SELECT SUM(number + published), MAX(computed_at) FROM leagues_revision WHERE club_id = %s) AS revisions,
    (SELECT COUNT(*), SUM(version), MAX(changed_at) FROM games_match
     WHERE club_id = %s AND status IN ({statuses})) AS matches
"""


def club_pulse(club_id: UUID, statuses: Sequence[Status] = NOT_FINISHED) -> tuple[object, ...]:
    """Follows the club's published tables, and the matches that have one of `statuses`."""
    club = Club._meta.pk.get_db_prep_value(club_id, connection)
    with preparing_cursor() as cursor:
        # Written in, so that the plan allows for how few matches have them.
        cursor.execute(_PULSE.format(statuses=", ".join(f"'{status}'" for status in statuses)), [club] * 2)
        return tuple(cursor.fetchone())
