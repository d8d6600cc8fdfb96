"""What the lower layers announce to those above."""

from collections.abc import Iterable
from uuid import UUID

from django.dispatch import Signal

results_changed = Signal()


def announce_results(club_id: UUID, scopes: Iterable[UUID | None] | None = None) -> None:
    """Says that something shown in a table of results has changed. Call it last in the transaction.

    `scopes` are the seasons and events touched besides the club; None means all of them.
    """
    touched = None if scopes is None else {scope for scope in scopes if scope}
    results_changed.send(sender=None, club_id=club_id, scopes=touched)
