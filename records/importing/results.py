"""Importing a table of results, or a list of players."""

from collections import defaultdict
from datetime import UTC, date, datetime, time, timedelta
from functools import lru_cache
from itertools import islice
from typing import Any, NamedTuple
from uuid import UUID

from django.utils import timezone

from common.documents import Document
from games.building import build_match
from games.history import first_entry
from games.models import Match, Season
from games.totals import settle
from players.models import Club, Pair, Player
from records.importing.leases import Lease
from records.importing.matching import (
    NO_TOTALS,
    Comparison,
    Identity,
    compare,
    identity,
    stored_matches,
    surely_alike,
)
from records.importing.people import find_people
from records.importing.replacing import described, earlier_version, players_going, rows_had
from records.importing.reports import MATCHES_SHOWN, Report
from records.importing.staging import ClubChanged, Stage, ids_in_order
from records.importing.undoing import leaving, require_replaceable, take_out
from records.models import Claim, Import
from records.reading.cells import name_key
from records.reading.contents import read_contents
from records.reading.files import Table, open_as_answered
from records.reading.problems import Problem, Unreadable, quoted
from records.reading.rows import Contents, MatchRow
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
        self.contents = contents = read_contents(
            table,
            rules,
            answers.get("date_order"),
            lambda share: lease.report(share * READ),
            score=answers.get("score"),
            alone=answers.get("alone"),
        )
        self.report = report = Report(
            table.header.kind, contents.errors, contents.warnings, table=_as_read(table, contents)
        )
        self.people = find_people(club, contents.names, answers.get("players", {}), report)
        self.rows, self.identities = self._placed(contents)
        days = [known.day for known in self.identities]
        lease.update()
        self.stored = stored_matches(club, min(days), max(days)) if days else {}
        lease.update(progress=COMPARED)
        self.same, resembles = self._compared()
        self.matches = [row for place, row in enumerate(self.rows) if place not in self.same]
        report.known = len(self.same) if self.rows else len(self.people.ids) - len(self.people.new)
        report.new_matches = len(self.matches)
        report.matches = [_sample(match, contents) for match in self.matches[:MATCHES_SHOWN]]
        message = gettext_noop(
            "This row looks like a changed copy of a match that the club has. It is added as another match."
        )
        for place, id in sorted(resembles.items()):
            report.warnings.add(
                Problem("changed_copy", message, row=self.rows[place].source.row, about={"match": str(id)})
            )
        self._warn_of_dates(table.header.title("date"))

    def _placed(self, contents: Contents) -> tuple[list[NewMatch], list[Identity]]:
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
        return matches, identities

    def _compared(self) -> Comparison:
        """With the club as it will be. If the file is another version of an earlier one, the report says so."""
        old, report = self.lease.job.replaces, self.report
        if report.errors:
            return compare(self.identities, self.stored)
        had = rows_had(self.club, report.kind)
        if old:
            if old.kind != report.kind or not self.contents.names:
                raise Unreadable(
                    "cannot_replace", gettext_noop("This file is not of the kind that it should replace.")
                )
            return self._in_place_of(old, had.get(old, set()))
        beside = compare(self.identities, self.stored)
        rows, stored = self.identities, self.stored
        alike = (id for at, id in beside.resembles.items() if surely_alike(rows[at], stored[id].identity))
        shared = {*beside.same.values(), *alike} if self.rows else set(self.people.ids.values())
        if old := earlier_version(had, shared, len(self.rows or self.people.ids)):
            self._in_place_of(old, had[old])
        return beside

    def _in_place_of(self, old: Import, had: set[UUID]) -> Comparison:
        own, named = set(leaving(old).values_list("id", flat=True)), set(self.people.ids.values())
        same, resembles = compare(self.identities, self.stored, own)
        kept = had & (set(same.values()) if self.rows else named)
        changed = {place: id for place, id in sorted(resembles.items()) if id in own}
        removed, was = own - kept - set(changed.values()), described(self.club, changed.values())
        players = players_going(old, named, own - kept)
        self.report.replacement = {
            "replaces": str(old.id),
            "file_name": old.file_name,
            "kept": len(kept),
            "added": len(self.rows) - len(same) - len(changed) if self.rows else len(self.people.new),
            "changed": len(changed),
            "removed": len(removed) if self.rows else len(players),
            "held": len(had - kept - own) if self.rows else 0,
            "changes": [
                {"was": was[id], "now": _sample(self.rows[place], self.contents)}
                for place, id in changed.items()
                if id in was
            ],
            "removals": list(described(self.club, removed).values()),
            "players": list(players.values()),
        }
        if self.lease.job.replaces_id:
            gone, warnings = set(map(str, players)), self.report.warnings
            warnings.drop(lambda problem: problem.about.get("similar") in gone)
        return Comparison(same, {place: id for place, id in resembles.items() if place not in changed})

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
        job, self.now = self.lease.job, timezone.now()
        tag, now = job.tag, self.now
        for id, name in self.people.new.items():
            player = Player(id=id, fingerprint=tag, club=stage.club, created_at=now)
            player.set_name(name, self.club.language)
            stage.add(player)
        pairs = self._stage_pairs(stage)
        count = len(self.matches)
        ids = zip(ids_in_order(count), ids_in_order(count), strict=True)
        places = (place for place in range(len(self.rows)) if place not in self.same)
        for done, (place, (id, change_id)) in enumerate(zip(places, ids, strict=True)):
            columns = {"id": id, "fingerprint": tag, "club_id": stage.club.id}
            match = _built(self.rows[place], pairs, self._created_at(place), **columns)
            first = first_entry(match, ACTOR)
            first.id, first.after = change_id, first.after | {"season": self.season and str(self.season.id)}
            stage.add(match, first)
            self.lease.report(COMPARED + (WRITTEN - COMPARED) * done / count)
        for key, id in self.people.ids.items():
            stage.add(
                Claim(job_id=job.id, subject=id, spelling=name_key(self.contents.names[key].text) or key)
            )
        for id, subject in zip(ids_in_order(len(self.same)), self.same.values(), strict=True):
            stage.add(Claim(id=id, job_id=job.id, subject=subject))

    def _created_at(self, place: int) -> datetime:
        """It orders the matches of one day and time, and a replacement's must fall between those that stay."""
        return self.now + timedelta(microseconds=place) if self.lease.job.replaces_id else self.now

    def _retimed(self, old: Import) -> list[tuple[datetime, datetime, UUID]]:
        """The old import's matches that stay, on the days whose times or order this file changes."""
        days: dict[date, list[int]] = defaultdict(list)
        for place, row in enumerate(self.rows):
            days[row.played_at.date()].append(place)
        retimed = []
        for places in days.values():
            kept = [
                (self.rows[at].played_at, at, self.stored[self.same[at]]) for at in places if at in self.same
            ]
            order = [stored.place for _, _, stored in sorted(kept)]
            moved = any(played_at != stored.played_at for played_at, _, stored in kept)
            if moved or len(kept) < len(places) or order != sorted(order):
                retimed += [
                    (played_at, self._created_at(place), self.same[place])
                    for played_at, place, stored in kept
                    if stored.fingerprint == old.tag
                ]
        return retimed

    def _stage_pairs(self, stage: Stage) -> dict[tuple[UUID, ...], UUID]:
        stored = self.club.pairs.filter(merged_into=None).values_list("first", "second", "id")
        pairs: dict[tuple[UUID, ...], UUID] = {(first, second): id for first, second, id in stored}
        sides = (
            tuple(sorted(side)) for match in self.matches for side in (match.a, match.b) if len(side) == 2
        )
        needed = [side for side in dict.fromkeys(sides) if side not in pairs]
        for (first, second), id in zip(needed, ids_in_order(len(needed)), strict=True):
            # A table may seat two known players together at any moment, and must then find their pair.
            club = stage.club if first in self.people.new or second in self.people.new else self.club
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
        if old := self.lease.job.replaces:
            old.refresh_from_db(fields=["undone_at", "hidden_club"])
            require_replaceable(old, force=self.lease.job.answers.get("force", False))
            stage.update(Match, ("played_at", "created_at"), self._retimed(old))
            take_out(old, self.lease.job)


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
    header, order_matters = table.header, any(it.when.dmy != it.when.mdy for it in contents.matches)
    return {
        "sheets": [name for name in (table.sheet.name, *table.rivals) if name],
        "header_row": header.row,
        "first_row": [quoted(cell) for _, cells in islice(table.rows(), 1) for cell in cells],
        "titles": list(header.titles),
        "columns": {column: place + 1 for column, place in header.places.items()},
        "unused": header.unused,
        "score": contents.score,
        "kind": "" if header.of_no_known_kind else header.kind,
        "date_order": contents.date_order if order_matters else None,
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
