"""Reading a match's hands."""

from collections.abc import Iterable, Sequence
from uuid import UUID

from django.db.models import Q, UUIDField

from common.prepared import PreparedRow, Slot
from games.models import EnteredHand

MAX_HANDS = 500

_rows = PreparedRow(
    EnteredHand,
    lambda hands: hands.filter(Q(match=Slot("match", UUIDField)) | Q(pk=Slot("also", UUIDField))).order_by(
        "position"
    ),
)


def hand_rows(match_id: UUID, also: UUID | None = None) -> list[EnteredHand]:
    """The match's rows in order, and with them the hand `also`, even if it is another match's."""
    return _rows.all(match=match_id, also=also)


def on_the_sheet(rows: Iterable[EnteredHand]) -> list[EnteredHand]:
    return [row for row in rows if row.on_the_sheet]


def hands_of(match_ids: Sequence[UUID]) -> dict[UUID, list[EnteredHand]]:
    """The hands on each match's sheet, in one query."""
    hands: dict[UUID, list[EnteredHand]] = {id: [] for id in match_ids}
    rows = EnteredHand.objects.filter(match__in=match_ids).order_by("position") if match_ids else ()
    for row in on_the_sheet(rows):
        hands[row.match_id].append(row)
    return hands
