"""What a match's history says. It holds players' ids, never their names."""

from collections.abc import Iterable
from datetime import UTC
from typing import Any

from common.documents import id_text
from games.models import HistoryEntry, Match
from scoring.hands import Hand


def entry(match: Match, actor: str, action: str, before: Any, after: Any) -> HistoryEntry:
    """The unsaved row for the change that gave the match its present version."""
    return HistoryEntry(
        match_id=match.id,
        version=match.version,
        at=match.changed_at,
        actor=actor,
        action=action,
        before=before,
        after=after,
    )


def first_entry(match: Match, actor: str, played: Iterable[Hand] = ()) -> HistoryEntry:
    hands = [hand.as_dict() for hand in played]
    after = {**particulars(match), "rules": match.rules, "result": match.result, "hands": hands}
    return entry(match, actor, "created", None, after | ({"ruling": match.ruling} if match.ruling else {}))


def who_sits(match: Match) -> dict[str, Any]:
    return {"sides": {side: [str(id) for id in ids] for side, ids in match.sides.items()}}


def particulars(match: Match) -> dict[str, Any]:
    return {
        **who_sits(match),
        "dealer": match.dealer,
        "played_at": match.played_at.astimezone(UTC).isoformat(),
        "table": id_text(match.table_id),
        "season": id_text(match.season_id),
    }
