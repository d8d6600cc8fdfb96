"""Matches as the organiser watches them: the score, and how long each table has been silent."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any
from uuid import UUID

from django.db.models import F, OuterRef, QuerySet, Subquery
from django.utils import timezone
from django.utils.translation import gettext, ngettext

from avinas_club.pages.organiser.night.history import opponents_in, ruling_text
from avinas_club.pages.sheet.words import MatchData, side_name
from games.documents import match_rows
from games.models import EnteredHand, Match, Status
from scoring.seats import SIDES

# A hand takes a few minutes, so a longer silence is worth a walk to the table.
QUIET_MINUTES = 10
TONES = {
    Status.PLAYING: "info",
    Status.UNCONFIRMED: "warning",
    Status.DISPUTED: "error",
    Status.FINISHED: "success",
}
BY_TABLE = (F("table__created_at").asc(nulls_last=True), "table_id", "slot", "id")
RULINGS = ("forfeit:a", "forfeit:b", "double_forfeit:", "award:a", "award:b", "void:")


def ruling_choices(sheet: MatchData) -> list[tuple[str, str]]:
    rulings = (dict(zip(("kind", "side"), value.split(":"), strict=True)) for value in RULINGS)
    return [(value, ruling_text(sheet, ruling)) for value, ruling in zip(RULINGS, rulings, strict=True)]


@dataclass(frozen=True)
class Card:
    match: Match
    sheet: MatchData

    @property
    def stamp(self) -> tuple[object, ...]:
        """Changes whenever the card would look different."""
        match = self.match
        places = (self.table, self.pair_names, match.event and match.event.name)
        return self.sheet, places, match.status == Status.PLAYING and self.silence

    @property
    def last_hand(self) -> UUID | None:
        id: UUID | None = vars(self.match)["last_hand"]
        return id

    @property
    def table(self) -> str:
        """As on the printed seating, a drawn match without one goes by its number in the draw."""
        match = self.match
        if match.table:
            return match.table.name
        if match.slot is None:
            return str(timezone.localdate(match.played_at))
        return gettext("Match %(number)s") % {"number": match.slot + 1}

    @property
    def pair_names(self) -> list[str]:
        return [pair.name if pair else "" for pair in (self.match.pair_a, self.match.pair_b)]

    @property
    def opponents(self) -> str:
        return opponents_in(self.sheet)

    @property
    def tone(self) -> str:
        return TONES.get(Status(self.match.status), "")

    @property
    def waiting(self) -> bool:
        return self.match.status in (Status.UNCONFIRMED, Status.DISPUTED)

    @property
    def sides(self) -> list[dict[str, Any]]:
        sheet, match = self.sheet, self.match
        totals_known = match.hands_played or "marks" in (match.result or {})
        return [
            {
                "pair": pair,
                "names": side_name(sheet, side),
                "marks": sheet["marks"][side] if totals_known else "–",
                "rams": sheet["rams"][side] if totals_known else "–",
                "ahead": match.leader == side,
                "confirmed": self.waiting and sheet["confirmed"][side],
                "disputes": match.status == Status.DISPUTED and sheet["dispute"]["side"] == side,
            }
            for side, pair in zip(SIDES, self.pair_names, strict=True)
        ]

    @property
    def silent_minutes(self) -> int:
        last = vars(self.match)["last_entry"] or self.match.began_at or self.match.created_at
        return max(0, int((timezone.now() - last).total_seconds() // 60))

    @property
    def quiet(self) -> bool:
        return self.match.status == Status.PLAYING and self.silent_minutes >= QUIET_MINUTES

    @property
    def silence(self) -> str:
        minutes = self.silent_minutes
        hours, days = minutes // 60, minutes // (60 * 24)
        if days > 1:
            return ngettext("last entry %(n)d day ago", "last entry %(n)d days ago", days) % {"n": days}
        if hours > 1:
            return gettext("last entry %(n)d h ago") % {"n": hours}
        if minutes:
            return gettext("last entry %(n)d min ago") % {"n": minutes}
        return gettext("last entry just now")

    @property
    def ruling(self) -> str:
        return ruling_text(self.sheet, self.match.ruling) if self.match.ruling else ""

    @property
    def rulings(self) -> list[tuple[str, str]]:
        return ruling_choices(self.sheet)


def watched(matches: QuerySet[Match]) -> QuerySet[Match]:
    """With all that a Card needs."""
    hands = EnteredHand.objects.filter(match=OuterRef("pk"), removed=False, duplicate_of=None)
    return matches.select_related("round", "table", "event", "pair_a", "pair_b").annotate(
        last_hand=Subquery(hands.order_by("-position").values("id")[:1]),
        last_entry=Subquery(hands.order_by("-entered_at").values("entered_at")[:1]),
    )


def cards_of(matches: Iterable[Match]) -> list[Card]:
    matches = list(matches)
    return [Card(*both) for both in zip(matches, match_rows(matches, inside=True), strict=True)]
