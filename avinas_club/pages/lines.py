"""Matches as they appear in lists: who, where, and how it stands."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from uuid import UUID

from django.db.models import F, QuerySet
from django.utils import timezone
from django.utils.formats import date_format
from django.utils.translation import gettext

from avinas_club.pages.sheet.words import MatchData, say, side_name
from games.documents.matches import match_row
from games.models import Match, Status
from games.models.matches import BY_TABLE as BY_TABLE
from games.queries import names_at
from leagues.queries import dashboard
from scoring.seats import SIDES, Side

IN_ORDER_DRAWN = ("played_at", "created_at", *BY_TABLE)
TONES = {Status.PLAYING: "info", Status.UNCONFIRMED: "warning", Status.DISPUTED: "error"}
# The sheet does not show why these ended as they did.
EXPLAINED = ("forfeit", "double_forfeit", "awarded", "reported", "false_bid")


@dataclass(frozen=True)
class SideLine:
    """`pair_name` is empty unless the pair has a name of its own."""

    pair_id: UUID | None
    pair_name: str
    players: str
    seats: list[tuple[UUID, str]]
    marks: int
    rams: int
    won: bool
    has_cat: bool
    ahead: bool
    confirmed: bool
    disputes: bool

    @property
    def title(self) -> str:
        return self.pair_name or self.players

    @property
    def marks_text(self) -> str:
        return say("marks", n=self.marks)

    @property
    def rams_text(self) -> str:
        return say("rams", n=self.rams)


@dataclass(frozen=True)
class Line:
    match: Match
    names: Mapping[UUID, str]
    table: str
    event: str
    round: int | None
    round_starts_at: datetime | None
    waits: bool

    @cached_property
    def sides(self) -> list[SideLine]:
        return [_side_line(self.match, side, self.names) for side in SIDES]

    @cached_property
    def sheet(self) -> MatchData:
        """With stakes and notes, so not for the public."""
        return match_row(self.match, self.names, inside=True)

    @property
    def opponents(self) -> str:
        return gettext("%(a)s against %(b)s") % {"a": self.sides[0].players, "b": self.sides[1].players}

    @property
    def heading(self) -> str:
        return self.place or date_format(timezone.localdate(self.match.played_at))

    @property
    def place(self) -> str:
        """Where there are more matches than tables with cards, the rest go by their number in the draw."""
        if self.table or self.match.slot is None:
            return self.table
        return gettext("Match %(number)s") % {"number": self.match.slot + 1}

    @property
    def status(self) -> str:
        return gettext("Waits for a table") if self.waits else self.match.get_status_display()

    @property
    def moved(self) -> bool:
        """It has a time of its own, in a round that is dated."""
        return self.round_starts_at not in (None, self.match.played_at)

    @property
    def tone(self) -> str:
        return "warning" if self.waits else TONES.get(Status(self.match.status), "")

    @property
    def has_score(self) -> bool:
        match = self.match
        written = match.marks_a or match.marks_b or match.rams_a or match.rams_b or match.hands_played
        return bool(written) or match.status == Status.PLAYING

    @property
    def note(self) -> str:
        match = self.match
        if match.status == Status.VOID or not match.reason:
            return ""
        if not match.winner:
            return say(f"reason_{match.reason}")
        loser = next(side for side in self.sides if not side.won)
        return say(f"reason_{match.reason}", names=loser.title) if match.reason in EXPLAINED else ""

    @property
    def why(self) -> str:
        """How any result came about, for a list that does not show the sheet."""
        reasons = {
            "rams": gettext("Won on rams: standing rams lose, whatever the marks."),
            "marks": gettext("Won on fewer marks, with no rams standing."),
            "cat": gettext("Won with a cat: all the marks against none."),
        }
        return self.note or ("" if self.match.status == Status.VOID else reasons.get(self.match.reason, ""))

    @property
    def player_ids(self) -> str:
        return " ".join(str(id) for side in self.match.sides.values() for id in side)


def lines_of(matches: QuerySet[Match]) -> list[Line]:
    """Of one club, in two queries; in more if any has no table yet."""
    found = list(
        matches.annotate(
            table_name=F("table__name"),
            event_name=F("event__name"),
            round_number=F("round__number"),
            round_starts_at=F("round__starts_at"),
            pair_a_name=F("pair_a__name"),
            pair_b_name=F("pair_b__name"),
        )
    )
    names, waiting = names_at(found), set[UUID]()
    if any(match.awaits_table for match in found):
        waiting.update(dashboard.waiting(found[0].club).values_list("id", flat=True))
    return [
        Line(
            match,
            names,
            _table_title("" if match.away else match.table_name or ""),
            match.event_name or "",
            match.round_number,
            match.round_starts_at,
            match.id in waiting,
        )
        for match in found
    ]


def _table_title(name: str) -> str:
    """Beside a name or a round, a bare number reads as points."""
    return gettext("Table %(number)s") % {"number": name} if name.isdecimal() else name


def _side_line(match: Match, side: Side, names: Mapping[UUID, str]) -> SideLine:
    seated = {each: [names[id] for id in ids] for each, ids in match.sides.items()}
    counts = match.status != Status.VOID
    return SideLine(
        pair_id=getattr(match, f"pair_{side}_id"),
        pair_name=getattr(match, f"pair_{side}_name") or "",
        players=side_name({"names": seated}, side),
        seats=list(zip(match.sides[side], seated[side], strict=True)),
        marks=getattr(match, f"marks_{side}"),
        rams=getattr(match, f"rams_{side}"),
        won=counts and match.winner == side,
        has_cat=counts and match.reason == "cat" and match.winner != side,
        ahead=match.leader == side,
        confirmed=getattr(match, f"confirmed_{side}"),
        disputes=match.status == Status.DISPUTED and (match.dispute or {}).get("side") == side,
    )
