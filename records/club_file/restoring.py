"""Importing a club's file into an empty club."""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import lru_cache
from typing import Any
from uuid import UUID, uuid4

from django.db import IntegrityError
from django.db.models import Model
from django.utils import timezone
from django.utils.translation import gettext

from common.refusals import Refusal, rules_apply
from common.retries import Retryable
from games.building import build_match
from games.facts import facts_of, hand_of
from games.keys import new_code_start
from games.models import EnteredHand, Event, HistoryEntry, Match, Season, Table
from games.totals import settle
from games.verification import record_fault
from leagues.upgrades import from_1_0
from players.changes import SYSTEM
from players.models import Club, Pair, Player
from players.names import ALPHABETS, clean_name
from players.operations.clubs import change_club, time_zones
from records.club_file.checking import Wrong, a_list, at, list_of
from records.club_file.reading import ClubFile, damaged
from records.club_file.sections import (
    FORMAT,
    HANDS,
    HISTORY,
    MATCHES,
    OWNED_BY_THE_CLUB,
    SECTIONS,
    SETTINGS,
    VERSION,
    Section,
)
from records.importing.leases import Lease
from records.importing.reports import Report
from records.importing.staging import Stage, ids_in_order
from records.reading.cells import name_key
from records.reading.problems import Unreadable, not_a_table, quoted
from records.references import mend_merges, move_references
from scoring.errors import gettext_noop
from scoring.hands import Hand
from scoring.rules import HouseRules
from scoring.seats import SIDES

# The club keeps its own name and address, and an import never makes it public.
SETTINGS_TAKEN = ("time_zone", "language", "rules", "require_confirmation")
READ, WRITTEN = 10, 95
# What an uploaded file may unpack to. Only the rows' ids are held in memory.
MOST_LETTERS, MOST_ROWS = 2 << 30, 500_000


class ClubImport:
    def __init__(self, lease: Lease, club: Club, data: bytes, limited: bool) -> None:
        self.lease, self.club, self.limited, self.report = lease, club, limited, Report("club")
        self.list_of: dict[str, str] = {}
        self.merged: set[str] = set()
        self.file = ClubFile(data, self._note, MOST_LETTERS if limited else float("inf"))
        self.settings = self._read_head()
        _require_empty(club)
        # New ids in the order of the old, since ids break ties between matches and order a pair's players.
        self.ids = dict(zip(sorted(self.list_of), ids_in_order(len(self.list_of)), strict=True))
        self.lists = {section.model: section.name for section in SECTIONS}
        # A table of the same name stands for the file's, so that its printed card goes on working.
        self.tables = {name_key(table.name): table for table in club.tables.order_by("-created_at")}
        self.twins: dict[UUID, Table] = {}
        if lease.job.dry_run:
            for _ in self._rows(club):
                pass

    def _note(self, name: str, row: Any) -> None:
        self.lease.report(0)
        if isinstance(row, dict) and isinstance(id := row.get("id"), str):
            id = id[:36].lower()
            if id in self.list_of:
                raise _wrong("id", gettext("Two rows have the same id."))
            if self.limited and len(self.list_of) >= MOST_ROWS:
                message = gettext_noop(
                    "This club is too large to upload. Use the command “avinas import_results”."
                )
                raise Unreadable("too_many_rows", message)
            self.list_of[id] = name
            if row.get("merged_into"):
                self.merged.add(id)
            self.report.new_players += name == "players" and id not in self.merged
            self.report.new_matches += name == "matches"

    def _read_head(self) -> dict[str, Any]:
        values, known = self.file.values, {section.name for section in SECTIONS}
        if values.get("format") != FORMAT:
            raise not_a_table()
        if values.get("version") != VERSION or self.file.lists.keys() - known:
            message = gettext_noop(
                "This club file is from a newer version of Avinas Club. Upgrade this server."
            )
            raise Unreadable("newer_version", message)
        for name in values.keys() & known:
            with _faults_at(name):
                a_list(values[name])
        with _faults_at("club"):
            given = SETTINGS.check(values.get("club"))
            settings = {name: given.get(name, getattr(self.club, name)) for name in SETTINGS_TAKEN}
            HouseRules.from_dict(settings["rules"])
            for name, allowed in (("time_zone", time_zones()), ("language", ALPHABETS)):
                if settings[name] not in allowed:
                    raise Wrong(gettext("This server does not know this value."), name)
        return settings

    def _rows(self, owner: Club) -> Iterator[list[Model]]:
        done = 0
        for section in SECTIONS:
            made: list[Model] = []
            # Rows that may refer to later ones of their own list are written together.
            together = any(column.related_model is section.model for column in section.columns.values())
            for number, row in enumerate(self.file.rows(section.name)):
                with _faults_at(f"{section.name}.{number}"):
                    made += (
                        self._match(row, owner) if section is MATCHES else [self._row(section, row, owner)]
                    )
                if not together:
                    yield made
                    made = []
                done += 1
                self.lease.report(READ + (WRITTEN - READ) * done / len(self.ids))
            yield made

    def _columns(self, section: Section, row: Any, owner: Club) -> dict[str, Any]:
        columns: dict[str, Any] = {"club_id": owner.id} if section.owner == "club" else {}
        if issubclass(section.model, Retryable):
            columns["fingerprint"] = self.lease.job.tag
        for name, value in section.check(row).items():
            column = section.columns[name]
            if value and (column.is_relation or column.primary_key):
                model = column.related_model or section.model
                if self.list_of.get(value) != self.lists[model] or (
                    name == "merged_into" and value in self.merged
                ):
                    raise Wrong(gettext("The file has no such row."), name)
                value = self.ids[value]
            columns[column.attname] = value
        return columns

    def _row(self, section: Section, row: Any, owner: Club) -> Model:
        made = section.model(**self._columns(section, row, owner))
        if isinstance(made, Season | Event):
            HouseRules.from_dict(made.rules)
            made.tie_breaks = made.tie_breaks and [
                it for it in dict.fromkeys(made.tie_breaks) if it != "points"
            ]
        elif isinstance(made, Player):
            made.set_name(clean_name(made.name), self.settings["language"])
        elif isinstance(made, Table):
            made.code_start = new_code_start()
            if twin := self.tables.pop(name_key(made.name), None):
                self.twins[made.id] = twin
        return made

    def _match(self, row: Any, owner: Club) -> list[Model]:
        row = dict(row) if isinstance(row, dict) else {}
        row.pop("totals", None)
        entered, history = (at(it.name, list_of(it.check), row.pop(it.name, [])) for it in (HANDS, HISTORY))
        columns = self._columns(MATCHES, row, owner)
        sides = {side: [id for n in "12" if (id := columns.get(f"{side}{n}_id"))] for side in SIDES}
        rules = HouseRules.from_dict(columns.pop("rules")).as_dict()
        created_at, changed_at = (columns.pop(name, timezone.now()) for name in ("created_at", "changed_at"))
        match = build_match(sides, rules, created_at, **columns)
        match.changed_at = changed_at
        if match.ruling and (match.ruling["side"] is None) == (match.ruling["kind"] in ("forfeit", "award")):
            raise Wrong(gettext("Only a forfeit or an award has a side."), "ruling.side")
        if any(entry["version"] > match.version for entry in history):
            raise Wrong(gettext("The history is newer than its match."), "version")
        drawn = (match.event_id, match.round_id, match.slot)
        if None in drawn and drawn != (None, None, None):
            raise Wrong(gettext("A drawn match has an event, a round and a slot."), "round")
        own_ids = {values["id"]: uuid4() for values in entered}
        hands = [_hand(values, match, own_ids) for values in entered]
        for number, hand in enumerate(hands):
            if hand.record is not None and (fault := record_fault(hand.record, hand.facts)):
                raise Wrong(fault, "hands", number, "record")
        match.finished_at = match.finished_at or match.ended_at
        on_sheet = sorted((hand.position, hand.facts) for hand in hands if hand.on_the_sheet)
        settle(match, (hand_of(facts) for _, facts in on_sheet))
        entries = (HistoryEntry(match_id=match.id, **self._with_new_ids(it, own_ids)) for it in history)
        return [match, *hands, *entries]

    def _with_new_ids(self, value: Any, own_ids: Mapping[str, UUID]) -> Any:
        if type(value) is dict:
            return {name: self._with_new_ids(part, own_ids) for name, part in value.items()}
        if type(value) is list:
            return [self._with_new_ids(part, own_ids) for part in value]
        if type(value) is str and (new := own_ids.get(value) or self.ids.get(value)):
            return str(self.twins[new].id if new in self.twins else new)
        return value

    def stage(self, stage: Stage) -> None:
        try:
            for rows in self._rows(stage.club):
                stage.add(*rows)
            stage.write()
        except IntegrityError as error:
            raise damaged(str(error).splitlines()[0]) from None
        with self.lease.writing():
            mend_merges(Player.objects.filter(club=stage.club), Pair.objects.filter(club=stage.club))
            if "teams" not in self.file.lists.keys() | self.file.values.keys():
                from_1_0(*(model.objects.filter(club=stage.club) for model in (Season, Event, Match, Pair)))

    def switch(self, stage: Stage) -> None:
        _require_empty(club := self.club)
        for id, twin in self.twins.items():
            move_references(staged := Table.objects.get(pk=id), twin)
            staged.delete()
        for model in OWNED_BY_THE_CLUB:
            stage.move_to(club, model)
        Club.objects.filter(pk=club.pk).update(rules={})
        change_club(SYSTEM, club, **self.settings)
        self.lease.update(
            settings={name: [getattr(club, name), value] for name, value in self.settings.items()}
        )


def _require_empty(club: Club) -> None:
    if club.players.exists() or club.seasons.exists() or club.events.exists():
        message = gettext_noop(
            "A club file can go only into a club that has no players, seasons or events yet."
        )
        raise Unreadable("club_not_empty", message)


def _wrong(place: str, cause: str) -> Unreadable:
    message = gettext_noop("The club file cannot be imported. %(place)s: %(cause)s")
    return Unreadable("invalid_club_file", message, column=quoted(place), place=quoted(place), cause=cause)


@contextmanager
def _faults_at(place: str) -> Iterator[None]:
    try:
        with rules_apply():
            yield
    except Refusal as refusal:
        field = re.sub(r"^hands\.\d+", r"\g<0>.facts", refusal.attr or "")
        raise _wrong(f"{place}.{field}", refusal.detail) from None
    except Wrong as wrong:
        raise _wrong(".".join(map(str, (place, *wrong.place))), wrong.cause) from None


@lru_cache(maxsize=4096)
def _facts(**facts: Any) -> str:
    return facts_of(Hand(**facts))


def _hand(values: dict[str, Any], match: Match, own_ids: Mapping[str, UUID]) -> EnteredHand:
    ids = {"id": own_ids[values["id"]], "duplicate_of": own_ids.get(values.get("duplicate_of", ""))}
    return EnteredHand(**values | ids | {"match_id": match.id, "facts": _facts(**values["facts"])})
