"""Importing a table of results, or a list of players."""

from datetime import UTC, datetime, time
from functools import lru_cache
from itertools import islice
from typing import Any, NamedTuple
from uuid import UUID

from django.utils import timezone

from games.building import build_match
from games.documents import Document
from games.history import first_entry
from games.models import Match, Season
from games.totals import settle
from players.models import Club, Pair, Player
from records.importing.leases import Lease
from records.importing.matching import NO_TOTALS, Identity, compare, identity, stored_matches
from records.importing.people import People, find_people
from records.importing.reports import MATCHES_SHOWN, Report
from records.importing.staging import ClubChanged, Stage, ids_in_order
from records.reading.contents import Contents, MatchRow, read_contents
from records.reading.files import Table, open_as_answered
from records.reading.problems import Problem, Unreadable, quoted
from scoring.errors import gettext_noop
from scoring.rules import HouseRules

ACTOR = "system:import"
# Noon stays on its day in every time zone that the club's matches may be read in.
NO_TIME_GIVEN = time(12)
# How much of the progress bar is used up when each step ends.
READ, COMPARED, WRITTEN = 15, 20, 95


class NewMatch(NamedTuple):
    source: MatchRow
    played_at: datetime
    a: list[UUID]
    b: list[UUID]


class ResultsImport:
    """Reads and checks the file when made; `stage` and then `switch` take it in."""

    def __init__(self, lease: Lease, club: Club, data: bytes, limited: bool) -> None:
        self.lease, self.club, answers = lease, club, lease.job.answers
        self.season = club.seasons.filter(pk=lease.job.season_id).first() if lease.job.season_id else None
        if self.season and self.season.closed:
            raise Unreadable("season_closed", gettext_noop("This season is closed."))
        table = open_as_answered(data, answers, limited=limited)
        rules = HouseRules.from_dict(club.rules, self.season.rules if self.season else {})
        contents = read_contents(
            table, rules, answers.get("date_order"), lambda share: lease.report(share * READ)
        )
        self.report = Report(
            table.header.kind, contents.errors, contents.warnings, table=_as_read(table, contents)
        )
        self.people = find_people(club, contents.names, answers.get("players", {}), self.report)
        self.matches = self._new_matches(contents)
        if self.report.kind == "players":
            self.report.known = len(contents.names) - len(self.people.new)
        self.report.new_matches = len(self.matches)
        self.report.matches = [_sample(match, contents) for match in self.matches[:MATCHES_SHOWN]]
        self._warn_of_dates(table.header.title("date"))

    def _new_matches(self, contents: Contents) -> list[NewMatch]:
        ids, zone = self.people.ids, self.club.zone
        matches: list[NewMatch] = []
        identities: list[Identity] = []
        for row in contents.matches:
            self.lease.report(READ)
            if not all(key in ids for key in (*row.a, *row.b)):
                continue
            a, b = [ids[key] for key in row.a], [ids[key] for key in row.b]
            if len({*a, *b}) < len(a) + len(b):
                message = gettext_noop("Two names in this row stand for the same player.")
                self.report.errors.add(Problem("seated_twice", message, row=row.row))
                continue
            clock = row.when.clock or NO_TIME_GIVEN
            played_at = datetime.combine(contents.day_of(row), clock, clock.tzinfo or zone).astimezone(zone)
            outcome, totals = row.ending.outcome, row.ending.totals
            result = outcome.winner or "", outcome.reason, (*totals[0], *totals[1]) if totals else NO_TOTALS
            matches.append(NewMatch(row, played_at, a, b))
            identities.append(identity(played_at.date(), a, b, result))
        if not matches:
            return []
        days = [known.day for known in identities]
        self.lease.update()
        stored = list(stored_matches(self.club, min(days), max(days)))
        self.lease.update(progress=COMPARED)
        new, resembles = compare(identities, stored)
        self.report.known = len(matches) - len(new)
        message = gettext_noop(
            "This row looks like a changed copy of a match that the club has. It is added as another match."
        )
        for place, id in sorted(resembles.items()):
            row_number = matches[place].source.row
            self.report.warnings.add(
                Problem("changed_copy", message, row=row_number, about={"match": str(id)})
            )
        return [matches[place] for place in new]

    def _warn_of_dates(self, column: str) -> None:
        today, season = timezone.localdate(timezone=self.club.zone), self.season
        for match in self.matches:
            if (day := match.played_at.date()) > today:
                code, message = "future_date", gettext_noop("This date is in the future.")
            elif season and not season.starts_on <= day <= season.ends_on:
                code, message = "outside_season", gettext_noop("This date is outside the season.")
            else:
                continue
            self.report.warnings.add(Problem(code, message, row=match.source.row, column=column))

    def stage(self, stage: Stage) -> None:
        tag, now = self.lease.job.tag, timezone.now()
        for id, name in self.people.new.items():
            player = Player(id=id, fingerprint=tag, club=stage.club, created_at=now)
            player.set_name(name, self.club.language)
            stage.add(player)
        pairs = self._stage_pairs(stage, self.people)
        count = len(self.matches)
        ids = zip(ids_in_order(count), ids_in_order(count), strict=True)
        for done, (new, (id, change_id)) in enumerate(zip(self.matches, ids, strict=True)):
            match = _built(new, pairs, now, id=id, fingerprint=tag, club_id=stage.club.id)
            first = first_entry(match, ACTOR)
            first.id, first.after = change_id, first.after | {"season": self.season and str(self.season.id)}
            stage.add(match, first)
            self.lease.report(COMPARED + (WRITTEN - COMPARED) * done / count)

    def _stage_pairs(self, stage: Stage, people: People) -> dict[tuple[UUID, ...], UUID]:
        stored = self.club.pairs.filter(merged_into=None).values_list("first", "second", "id")
        pairs: dict[tuple[UUID, ...], UUID] = {(first, second): id for first, second, id in stored}
        sides = (
            tuple(sorted(side)) for match in self.matches for side in (match.a, match.b) if len(side) == 2
        )
        needed = [side for side in dict.fromkeys(sides) if side not in pairs]
        for (first, second), id in zip(needed, ids_in_order(len(needed)), strict=True):
            # A table may seat two known players together at any moment, and must then find their pair.
            club = stage.club if first in people.new or second in people.new else self.club
            stage.add(
                Pair(id=id, fingerprint=self.lease.job.tag, club=club, first_id=first, second_id=second)
            )
            pairs[first, second] = id
        return pairs

    def switch(self, stage: Stage) -> None:
        if self.season and not Season.objects.filter(pk=self.season.pk, closed=False).exists():
            raise ClubChanged
        stage.move_to(self.club, Player)
        stage.move_to(self.club, Pair)
        # The season is set only now, since its standings find their matches by it alone.
        stage.move_to(self.club, Match, **({"season": self.season} if self.season else {}))


def _built(new: NewMatch, pairs: dict[tuple[UUID, ...], UUID], now: datetime, **columns: Any) -> Match:
    ending = new.source.ending
    match = build_match(
        {"a": new.a, "b": new.b},
        _stored_rules(ending.rules),
        now,
        pair_a_id=pairs.get(tuple(sorted(new.a))),
        pair_b_id=pairs.get(tuple(sorted(new.b))),
        played_at=new.played_at.astimezone(UTC),
        result=ending.result and ending.result.as_dict(),
        ruling=ending.ruling and {"kind": ending.ruling, "side": ending.side, "note": ""},
        confirmed_a=True,
        confirmed_b=True,
        **columns,
    )
    settle(match, ())
    return match


_stored_rules = lru_cache(maxsize=64)(HouseRules.as_dict)


def _as_read(table: Table, contents: Contents) -> Document:
    header = table.header
    return {
        "sheets": [name for name in (table.sheet.name, *table.rivals) if name],
        "header_row": header.row,
        "first_row": [quoted(cell) for _, cells in islice(table.rows(), 1) for cell in cells],
        "titles": list(header.titles),
        "columns": {column: place + 1 for column, place in header.places.items()},
        "unused": header.unused,
        "date_order": contents.date_order
        if any(it.when.dmy != it.when.mdy for it in contents.matches)
        else None,
    }


def _sample(match: NewMatch, contents: Contents) -> Document:
    row = match.source
    marks, rams = row.ending.totals or (None, None)
    return {
        "row": row.row,
        "date": str(match.played_at.date()),
        "names": {
            side: [contents.names[key].text for key in keys] for side, keys in (("a", row.a), ("b", row.b))
        },
        "winner": row.ending.outcome.winner,
        "reason": row.ending.outcome.reason,
        "marks": marks and marks._asdict(),
        "rams": rams and rams._asdict(),
    }
