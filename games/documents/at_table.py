"""What a phone at a table follows: the table's matches, and the rules that a friendly would begin with."""

from typing import Annotated, NotRequired, TypedDict
from uuid import UUID

from django.db.models import F, Q
from django.utils import timezone

from common.documents import Timestamp, timestamp
from games.building import rules_in
from games.documents.sheets import Rules
from games.keys import Keyed, seal_of
from games.models import Round, Status, Table
from games.queries import offered_match
from games.scopes import KEY_LIFE, within_reach

MOST_RECENT = 20


class TableDocument(Keyed):
    id: UUID
    name: str
    open: bool
    match: Annotated[UUID | None, "What its card opens: the match begun here, else tonight's next."]
    last_match: Annotated[UUID | None, "The last that began here."]
    code: NotRequired[Annotated[str, "To type in place of scanning. For organisers only."]]


class RoundClock(TypedDict):
    ends_at: Timestamp | None
    seconds_left: Annotated[int | None, "While the clock is paused."]


class FollowedTable(TableDocument):
    last_result: Annotated[UUID | None, "The last to end, while its key reaches it."]
    recent_matches: Annotated[list[UUID], "Those begun here in 48 hours, latest first; at most 20."]
    event_names: Annotated[dict[str, str], "By id, for the events of those and of `match`."]
    clock: Annotated[RoundClock | None, "Of the round of `match`, once it has been started."]
    rules: Annotated[Rules, "Of a friendly that begins now."]
    rules_seal: Annotated[str, "Lets the table's key start a friendly with them later."]


def table_row(table: Table) -> TableDocument:
    """For a table from `tables_of`."""
    return {
        "id": table.id,
        "name": table.name,
        "open": table.open,
        "match": offered_match(table),
        "last_match": vars(table)["last_match"],
    }


def table_document(table: Table) -> FollowedTable:
    row, rules = table_row(table), rules_in(table.club, None, {})
    offered = row["match"]
    lately = table.matches.filter(Q(began_at__gte=timezone.now() - KEY_LIFE) | Q(pk=offered))
    rows = lately.order_by(F("began_at").desc(nulls_first=True)).values_list(
        "id", "began_at", "event", "event__name"
    )[:MOST_RECENT]
    ended = within_reach(table).exclude(ended_at=None).exclude(status=Status.VOID, hands_played=0)
    return {
        **row,
        "last_result": ended.order_by("-ended_at").values_list("id", flat=True).first(),
        "recent_matches": [id for id, began_at, _, _ in rows if began_at],
        "event_names": {str(event): name for _, _, event, name in rows if event},
        "clock": _clock(offered) if offered else None,
        "rules": rules,
        "rules_seal": seal_of(table.club_id, rules),
    }


def _clock(match_id: UUID) -> RoundClock | None:
    timed = Round.objects.filter(matches=match_id).exclude(ends_at=None, seconds_left=None)
    round = timed.only("ends_at", "seconds_left").first()
    if round is None:
        return None
    return {"ends_at": timestamp(round.ends_at), "seconds_left": round.seconds_left}
