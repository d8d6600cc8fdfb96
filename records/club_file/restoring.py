"""Importing a club's file into an empty club."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any
from uuid import UUID, uuid4

from django.db import IntegrityError
from django.db.models import Model
from django.utils.translation import gettext

from avinas_club.api.sheets import hand_in
from common.refusals import Refusal, rules_apply
from common.retries import Retryable
from games.facts import facts_of, hand_of
from games.keys import new_code_start
from games.models import EnteredHand, Event, HistoryEntry, Match, Season, Table
from games.totals import settle
from games.verification import record_fault
from players.changes import SYSTEM, Subject, Type, operation, record
from players.models import Club, Player
from players.names import ALPHABETS, clean_name
from players.operations.clubs import change_club, time_zones
from records.club_file.checking import checked, wrong
from records.club_file.reading import ClubFile, damaged
from records.club_file.sections import (
    EVENTS,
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
from records.importing.staging import Stage, hold_unchanged, ids_in_order
from records.reading.problems import Unreadable, not_a_table
from scoring.errors import gettext_noop

AN_ID = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}")
# The club keeps its own name and address, and an import never makes it public.
SETTINGS_TAKEN = ("time_zone", "language", "rules", "require_confirmation")
READ, WRITTEN = 10, 95


def is_empty(club: Club) -> bool:
    return not (club.players.exists() or club.seasons.exists() or club.events.exists())


class ClubImport:
    def __init__(self, lease: Lease, club: Club, data: bytes) -> None:
        self.lease, self.club, self.report = lease, club, Report("club")
        self.listed: dict[str, list[str]] = defaultdict(list)
        self.merged: set[str] = set()
        self.file = ClubFile(data, self._note)
        self.settings = self._read_head()
        _require_empty(club)
        # New ids in the order of the old, since ids break ties between matches and order a pair's players.
        old = sorted(id for ids in self.listed.values() for id in ids)
        self.ids = dict(zip(old, ids_in_order(len(old)), strict=True))
        if len(self.ids) < len(old):
            raise wrong("id", gettext("Two rows have the same id."))
        self.model_of = {id: section.model for section in SECTIONS for id in self.listed[section.name]}
        self.report.new_players = len(set(self.listed["players"]) - self.merged)
        self.report.new_matches = len(self.listed["matches"])
        if lease.job.dry_run:
            for _ in self._rows(club):
                pass

    def _note(self, name: str, row: Any) -> None:
        self.lease.report(0)
        if isinstance(row, dict) and isinstance(id := row.get("id"), str):
            self.listed[name].append(id.lower())
            if row.get("merged_into"):
                self.merged.add(id.lower())

    def _read_head(self) -> dict[str, Any]:
        values = self.file.values
        if values.get("format") != FORMAT:
            raise not_a_table()
        unknown = self.file.lists.keys() - {section.name for section in SECTIONS}
        if values.get("version") != VERSION or unknown:
            message = gettext_noop(
                "This club file is from a newer version of Avinas Club. Upgrade this server."
            )
            raise Unreadable("newer_version", message)
        if misshapen := values.keys() & {section.name for section in SECTIONS}:
            raise wrong(min(misshapen), gettext("This must be a list."))
        given = checked(SETTINGS, values.get("club"), "club")
        settings = {name: given.get(name, getattr(self.club, name)) for name in SETTINGS_TAKEN}
        for name, allowed in (("time_zone", time_zones()), ("language", ALPHABETS)):
            if settings[name] not in allowed:
                raise wrong(f"club.{name}", gettext("This server does not know this value."))
        return settings

    def _rows(self, owner: Club) -> Iterator[list[Model]]:
        done = 0
        for section in SECTIONS:
            made: list[Model] = []
            rows: Any = enumerate(self.file.rows(section.name))
            if "merged_into" in section.fields:
                rows = sorted(
                    rows, key=lambda row: isinstance(row[1], dict) and bool(row[1].get("merged_into"))
                )
            for number, row in rows:
                place = f"{section.name}.{number}"
                with _refusals_at(place):
                    if section is MATCHES:
                        made += self._match(row, place, owner)
                    else:
                        made.append(self._row(section, row, place, owner))
                # An event may be seeded from a later one, so they are written together.
                if section is not EVENTS:
                    yield made
                    made = []
                done += 1
                self.lease.report(READ + (WRITTEN - READ) * done / len(self.ids))
            yield made

    def _row(self, section: Section, row: Any, place: str, owner: Club) -> Any:
        values = checked(section, row, place)
        columns = {"id": self.ids[str(values.pop("id"))]}
        for name, value in values.items():
            column: Any = section.model._meta.get_field(name)
            if column.is_relation and value:
                # Only a merged pair may still refer to a merged player.
                gone = str(value) in self.merged and (name == "merged_into" or not values.get("merged_into"))
                if gone or self.model_of.get(str(value)) is not column.related_model:
                    raise wrong(f"{place}.{name}", gettext("The file has no such row."))
                value = self.ids[str(value)]
            columns[column.attname] = value
        made = section.model(**columns, **({"club_id": owner.id} if section.owner == "club" else {}))
        if isinstance(made, Retryable):
            made.fingerprint = self.lease.job.tag
        if isinstance(made, Season | Event) and made.tie_breaks:
            made.tie_breaks = [name for name in dict.fromkeys(made.tie_breaks) if name != "points"]
        if isinstance(made, Player):
            made.set_name(clean_name(made.name), self.settings["language"])
        elif isinstance(made, Table):
            made.code_start = new_code_start()
        return made

    def _match(self, row: Any, place: str, owner: Club) -> list[Model]:
        row = dict(row) if isinstance(row, dict) else {}
        row.pop("totals", None)
        hand_values, history = (_within(section, row, place) for section in (HANDS, HISTORY))
        match: Match = self._row(MATCHES, row, place, owner)
        match.rules = match.house_rules.as_dict()
        if match.ruling and (match.ruling["side"] is None) == (match.ruling["kind"] in ("forfeit", "award")):
            raise wrong(f"{place}.ruling.side", gettext("Only a forfeit or an award has a side."))
        if any(change["version"] > match.version for change in history):
            raise wrong(f"{place}.version", gettext("The history is newer than its match."))
        drawn = (match.event_id, match.round_id, match.slot)
        if None in drawn and drawn != (None, None, None):
            raise wrong(f"{place}.round", gettext("A drawn match has an event, a round and a slot."))
        own_ids = {str(values["id"]): uuid4() for values in hand_values}
        hands = [_hand(values, match, own_ids) for values in hand_values]
        for number, hand in enumerate(hands):
            if hand.record is not None and (fault := record_fault(hand.record, hand.facts)):
                raise wrong(f"{place}.hands.{number}.record", fault)
        on_sheet = sorted(
            (hand for hand in hands if hand.position is not None and not hand.removed), key=_position
        )
        match.finished_at = match.finished_at or match.ended_at
        settle(match, (hand_of(hand.facts) for hand in on_sheet))
        for change in history:
            change |= {name: self._with_new_ids(change.get(name), own_ids) for name in ("before", "after")}
        return [match, *hands, *(HistoryEntry(match_id=match.id, **change) for change in history)]

    def _with_new_ids(self, document: Any, own_ids: Mapping[str, UUID]) -> Any:
        def new(old: re.Match[str]) -> str:
            return str(own_ids.get(old[0]) or self.ids.get(old[0]) or old[0])

        return json.loads(AN_ID.sub(new, json.dumps(document)))

    def stage(self, stage: Stage) -> None:
        try:
            for rows in self._rows(stage.club):
                stage.add(*rows)
            stage.write()
        except IntegrityError as error:
            raise damaged(str(error).splitlines()[0]) from None

    def switch(self, stage: Stage) -> None:
        hold_unchanged(self.club)
        _require_empty(self.club)
        Club.objects.filter(pk=self.club.pk).update(rules={})
        for model in OWNED_BY_THE_CLUB:
            stage.move_to(self.club, model)
        with operation():
            change_club(SYSTEM, self.club, **self.settings)
            record(SYSTEM, Type.RECORDS_CHANGED, Subject(self.club.id))


def _require_empty(club: Club) -> None:
    if not is_empty(club):
        message = gettext_noop(
            "A club file can go only into a club that has no players, seasons or events yet."
        )
        raise Unreadable("club_not_empty", message)


@contextmanager
def _refusals_at(place: str) -> Iterator[None]:
    try:
        with rules_apply():
            yield
    except Refusal as refusal:
        raise wrong(f"{place}.{refusal.attr}", refusal.detail) from None


def _within(section: Section, match: dict[str, Any], place: str) -> list[dict[str, Any]]:
    rows = match.pop(section.name, [])
    if not isinstance(rows, list):
        raise wrong(f"{place}.{section.name}", gettext("This must be a list."))
    return [checked(section, row, f"{place}.{section.name}.{number}") for number, row in enumerate(rows)]


def _hand(values: dict[str, Any], match: Match, own_ids: Mapping[str, UUID]) -> EnteredHand:
    hand = EnteredHand(
        **values | {"id": own_ids[str(values["id"])], "facts": facts_of(hand_in(values["facts"]))}
    )
    hand.match_id, hand.duplicate_of = match.id, own_ids.get(str(hand.duplicate_of))
    return hand


def _position(hand: EnteredHand) -> int:
    return hand.position or 0
