"""What a phone at a table follows: the table's matches, and the rules that a friendly would begin with."""

from uuid import UUID

from django.db.models import F, Q
from django.utils import timezone

from games.building import rules_in
from games.documents import Document, timestamp
from games.keys import seal_of
from games.models import Round, Status, Table
from games.queries import offered_match
from games.scopes import KEY_LIFE, within_reach

MOST_RECENT = 20


def table_document(table: Table) -> Document:
    """For a table from `tables_of`."""
    offered, rules = offered_match(table), rules_in(table.club, None, {})
    lately = table.matches.filter(Q(began_at__gte=timezone.now() - KEY_LIFE) | Q(pk=offered))
    rows = lately.order_by(F("began_at").desc(nulls_first=True)).values_list(
        "id", "began_at", "event", "event__name"
    )[:MOST_RECENT]
    ended = within_reach(table).exclude(ended_at=None).exclude(status=Status.VOID, hands_played=0)
    return {
        "id": table.id,
        "name": table.name,
        "open": table.open,
        "match": offered,
        "last_match": vars(table)["last_match"],
        "last_result": ended.order_by("-ended_at").values_list("id", flat=True).first(),
        "recent_matches": [id for id, began_at, _, _ in rows if began_at],
        "event_names": {str(event): name for _, _, event, name in rows if event},
        "clock": _clock(offered) if offered else None,
        "rules": rules,
        "rules_seal": seal_of(table.club_id, rules),
    }


def _clock(match_id: UUID) -> Document | None:
    timed = Round.objects.filter(matches=match_id).exclude(ends_at=None, seconds_left=None)
    round = timed.only("ends_at", "seconds_left").first()
    if round is None:
        return None
    return {"ends_at": round.ends_at and timestamp(round.ends_at), "seconds_left": round.seconds_left}
