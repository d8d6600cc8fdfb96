"""Which earlier import a file is another version of, and what taking its place would change."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from typing import Any
from uuid import UUID

from common.documents import Document
from common.references import unreferenced
from games.models import Match
from games.queries import sat_by
from players.models import Club
from records.importing.reports import MATCHES_SHOWN, NAMES_SHOWN
from records.importing.undoing import claimed_by_others
from records.models import Claim, Import
from records.references import MEMBERS, SEATS, of_player


def rows_had(club: Club, kind: str) -> dict[Import, set[UUID]]:
    """For each import of this kind that stands, the matches, or the players, that its file had."""
    jobs = {job.tag: job for job in club.imports.standing().filter(kind=kind).defer("report")}
    had: dict[Import, set[UUID]] = defaultdict(set)
    made: Any = club.players if kind == "players" else club.matches
    for tag, id in made.filter(fingerprint__in=jobs).values_list("fingerprint", "id").iterator():
        had[jobs[tag]].add(id)
    claims = Claim.objects.filter(job__in=jobs.values())
    claims = claims if kind == "players" else claims.filter(spelling="")
    for job_id, id in claims.values_list("job", "subject").iterator():
        had[jobs[job_id.hex]].add(id)
    return had


def earlier_version(had: Mapping[Import, set[UUID]], shared: set[UUID], rows: int) -> Import | None:
    """The import that shares the most with a file of so many rows, if that is most of either."""
    best = max(had, key=lambda job: (len(had[job] & shared), job.created_at), default=None)
    return best if best and 2 * len(had[best] & shared) > min(rows, len(had[best])) else None


def players_going(old: Import, named: Collection[UUID], matches_going: set[UUID]) -> dict[UUID, str]:
    """Those whom only the old file's leaving rows need: misspellings, mostly."""
    club, going = old.club, dict[UUID, str]()
    own = club.players.filter(fingerprint=old.tag, merged_into=None).exclude(pk__in=claimed_by_others(old))
    for player in unreferenced(own, *SEATS, *MEMBERS).order_by("sort_key"):
        if player.id not in named and len(going) < NAMES_SHOWN:
            pairs = club.pairs.filter(of_player(club.pairs.model, player))
            kept = pairs.exclude(pk__in=unreferenced(pairs.filter(name=""), "pair_a", "pair_b").values("pk"))
            played = club.matches.filter(sat_by(player.id)).values_list("id", flat=True)
            if matches_going.issuperset(played) and not kept.exists():
                going[player.id] = player.name
    return going


def described(club: Club, ids: Collection[UUID]) -> dict[UUID, Document]:
    """The first few of these matches, as a preview shows a file's rows."""
    found = club.matches.filter(pk__in=list(ids)[:MATCHES_SHOWN]).select_related(*SEATS).order_by("played_at")
    return {match.id: _as_a_row(match, club) for match in found}


def _as_a_row(match: Match, club: Club) -> Document:
    known = "marks" in (match.result or {})
    seats = {"a": (match.a1, match.a2), "b": (match.b1, match.b2)}
    return {
        "date": str(match.played_at.astimezone(club.zone).date()),
        "names": {side: [player.name for player in players if player] for side, players in seats.items()},
        "winner": match.winner or None,
        "reason": match.reason,
        "marks": {"a": match.marks_a, "b": match.marks_b} if known else None,
        "rams": {"a": match.rams_a, "b": match.rams_b} if known else None,
    }
