"""A match's hands as they are stored."""

import json
from collections.abc import Iterable, Sequence
from datetime import datetime
from functools import lru_cache
from typing import Any, NamedTuple
from uuid import UUID

from django.db.models import BooleanField, ExpressionWrapper, Q, QuerySet, UUIDField

from common.prepared import Prepared, Slot
from games.models import EnteredHand
from scoring.hands import Hand

MAX_HANDS = 500


def facts_of(hand: Hand) -> str:
    """One text for each report, defaults spelled alike, so that equal reports compare equal."""
    facts = hand.as_dict()
    if hand.knock == "none":
        del facts["knock"]
    if hand.false_bid is False:
        del facts["false_bid"]
    return json.dumps(facts, separators=(",", ":"))


@lru_cache(maxsize=8192)
def hand_of(facts: str) -> Hand:
    return Hand(**json.loads(facts))


class HandRow(NamedTuple):
    """An EnteredHand without its record: a sheet is read whole for every entry, and models are dear."""

    id: UUID
    position: int | None
    facts: str
    fingerprint: str
    entered_at: datetime
    version: int = 1
    inserted: bool = False
    removed: bool = False
    duplicate_of: UUID | None = None
    has_record: bool = False
    elsewhere: bool = False

    @property
    def hand(self) -> Hand:
        return hand_of(self.facts)


def _select(own: Q, also: Q, *first: str) -> QuerySet[EnteredHand, Any]:
    return (
        EnteredHand.objects.filter(own | also)
        .annotate(has_record=ExpressionWrapper(Q(record__isnull=False), BooleanField()))
        .annotate(elsewhere=ExpressionWrapper(~own, BooleanField()))
        .order_by("position")
        .values_list(*first, *HandRow._fields)
    )


_rows = Prepared(lambda: _select(Q(match=Slot("match", UUIDField)), Q(pk=Slot("also", UUIDField))))


def hand_rows(match_id: UUID, also: UUID | None = None) -> list[HandRow]:
    """The match's rows in order, and with them the hand `also`, even if it lies `elsewhere`."""
    return list(map(HandRow._make, _rows(match=match_id, also=also)))


def on_the_sheet(rows: Iterable[HandRow]) -> list[HandRow]:
    return [row for row in rows if row.position is not None and not (row.removed or row.elsewhere)]


def hands_of(match_ids: Sequence[UUID]) -> dict[UUID, list[HandRow]]:
    """The hands on each match's sheet, in one query."""
    hands: dict[UUID, list[HandRow]] = {id: [] for id in match_ids}
    for match_id, *row in _select(Q(match__in=match_ids), Q(), "match"):
        hands[match_id].append(HandRow._make(row))
    return {id: on_the_sheet(rows) for id, rows in hands.items()}
