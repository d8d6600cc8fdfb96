"""Starting a match, and mending what was said of it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from datetime import UTC, datetime
from typing import Any, Literal
from uuid import UUID

from django.db import IntegrityError
from django.utils import timezone
from django.utils.crypto import constant_time_compare
from django.utils.translation import gettext

from common.refusals import Conflict, Invalid, rules_apply
from common.retries import create_once, id_reused
from games.access import named_among, require, require_open
from games.building import build_match, rules_in
from games.callers import Caller
from games.cards import as_sent, require_dealer
from games.facts import facts_of
from games.hands import MAX_HANDS
from games.history import first_entry, particulars
from games.keys import seal_of
from games.models import EnteredHand, Match, Season, Status, Table
from games.operations.changing import HeldMatch, holding
from games.operations.hands import Entry, too_many_hands
from games.operations.seats import Sides, add_guests, checked_sides, credit_pairs, reseat, seats_moved
from games.queries import last_match_at, scored_match
from games.totals import ScoredMatch, settle
from players.abilities import Ability
from players.changes import Type, holding_club, record
from players.models import Club
from scoring.paper import PaperResult, outcome_of
from scoring.seats import Seat


@dataclass(frozen=True)
class NewMatch:
    """`after` is the table's last match as the sender knows it: None for none, "any" for no check.

    `rules_seal` lets a table use the club's `rules` as its phone showed them. `guests` are names by id.
    """

    sides: Sides
    id: UUID | None = None
    dealer: Seat = "a1"
    rules: Mapping[str, Any] = field(default_factory=dict)
    played_at: datetime | None = None
    table: UUID | None = None
    after: UUID | Literal["any"] | None = "any"
    season: UUID | None = None
    hands: Sequence[Entry] = ()
    result: PaperResult | None = None
    rules_seal: str = ""
    guests: Mapping[UUID, str] = field(default_factory=dict)

    def content(self) -> dict[str, Any]:
        """What a retry must repeat. Defaults are left out, so that a new field changes no fingerprint."""
        plain = NewMatch({})
        given = {f.name: getattr(self, f.name) for f in fields(self)}
        given["hands"] = tuple((entry.id, entry.fingerprint or as_sent(entry.hand)) for entry in self.hands)
        given["guests"] = {str(id): name for id, name in self.guests.items()}
        given["result"] = self.result and self.result.as_dict()
        given["played_at"] = self.played_at and self.played_at.astimezone(UTC)
        return {name: value for name, value in given.items() if value != getattr(plain, name)}


def start_match(caller: Caller, club: Club, new: NewMatch) -> tuple[ScoredMatch, bool]:
    """A table may start a friendly at itself; all else takes a scorer."""
    own = caller.table
    sealed = new.rules_seal and (
        constant_time_compare(new.rules_seal, seal_of(club.id, new.rules))
        or new.rules == rules_in(club, None, {})
    )
    asked = new.content().keys() - ({"rules", "rules_seal"} if sealed else set())
    friendly = asked <= {"id", "sides", "dealer", "after", "table", "guests"}
    at_own_table = own and friendly and new.table in (None, own.id)
    require(caller, club, Ability.HOST if at_own_table else Ability.KEEP_BOOKS)
    table_id = own.id if own else new.table

    def create(id: UUID, fingerprint: str) -> Match:
        require_open(own)
        table = _table(club, table_id)
        if table and (own or new.after != "any"):
            _require_free(table, new.after)
        add_guests(caller, club, new.sides, new.guests)
        match = _build(club, new, id=id, fingerprint=fingerprint, table=table)
        _store(caller, match, _hands(match, new))
        return match

    with holding_club(club.id) as club:
        match, created = create_once(Match, new.id, (club.id, new.content() | {"table": table_id}), create)
    if not caller.may(Ability.SCORE, match):
        raise id_reused()
    return scored_match(match), created


def _table(club: Club, id: UUID | None) -> Table | None:
    return named_among(club.tables.all(), id, "table", gettext("This club has no such table."))


def open_season(club: Club, id: UUID | None) -> Season | None:
    """The season that a request names, if matches may still be added to it."""
    season = named_among(club.seasons.all(), id, "season", gettext("This club has no such season."))
    if season and season.closed:
        raise Conflict("season_closed", gettext("This season is closed."), "season")
    return season


def _require_free(table: Table, after: UUID | Literal["any"] | None) -> None:
    if table.matches.in_play().filter(away=False).exists() or after not in ("any", last_match_at(table)):
        raise Conflict("table_busy", gettext("Another match has been started at this table."))


def _build(club: Club, new: NewMatch, **columns: Any) -> Match:
    if new.hands and new.result:
        raise Invalid("invalid", gettext("Give the hands or a result, not both."), "result")
    if len(new.hands) > MAX_HANDS:
        raise Invalid("max_length", too_many_hands(), "hands")
    season, sides = open_season(club, new.season), checked_sides(club, new.sides)
    with rules_apply("rules"):
        rules = rules_in(club, season, new.rules)
    match = build_match(sides, rules, timezone.now(), club=club, season=season, dealer=new.dealer, **columns)
    match.played_at = new.played_at or match.played_at
    match.needs_confirmation = club.require_confirmation
    if new.result:
        with rules_apply("result"):
            outcome_of(new.result, match.seating, match.house_rules)
        match.result = new.result.as_dict()
    return match


def _hands(match: Match, new: NewMatch) -> list[EnteredHand]:
    hands = [entry.row_in(match, f"hands.{index}") for index, entry in enumerate(new.hands)]
    with rules_apply():
        settle(match, (row.hand for row in hands))
    for index, row in enumerate(hands):
        row.position = index + 1
        require_dealer(match, row, index, f"hands.{index}.record")
    return hands


def _store(caller: Caller, match: Match, hands: Sequence[EnteredHand]) -> None:
    credit_pairs(match)
    match.save(force_insert=True)
    try:
        EnteredHand.objects.bulk_create(hands)
    except IntegrityError:
        raise id_reused() from None
    first_entry(match, caller.actor, (row.hand for row in hands)).save(force_insert=True)
    type = Type.MATCH_FINISHED if match.counts else Type.MATCH_CHANGED
    record(caller, type, match.subject, results=match.counts)


def take_back_match(caller: Caller, match_id: UUID) -> None:
    """Deletes a friendly that was started by mistake."""
    with holding(caller, match_id, and_club=True) as held:
        match = held.match
        held.require(Ability.HOST)
        held.require_unlocked()
        if held.rows or not (match.friendly and match.undecided):
            message = gettext("Only a friendly in which nothing has been entered can be taken back.")
            raise Conflict("match_begun", message)
        record(caller, Type.MATCH_CHANGED, match.subject, results=False)
        match.delete()


def mend_match(caller: Caller, match_id: UUID, **changes: Any) -> ScoredMatch:
    """Takes any of `sides`, `dealer`, `played_at`, `table`, `season` and `locked`. Every hand is kept.

    With `sides` may go `guests`, and `hands_follow`: the "seats", or the "names" of those who declared.
    `awaits_table` says whether a drawn match that is left with no table, and has not begun, gets the next.
    """
    locked = changes.pop("locked", None)
    with holding(caller, match_id, and_club=True) as held:
        if locked is not None:
            held.require(Ability.ORGANISE)
        if changes.keys() - {"sides", "dealer", "guests", "hands_follow"}:
            held.require(Ability.KEEP_BOOKS)
        if locked is False:
            _set_lock(held, False)
        if changes:
            held.require_unlocked()
            _mend(held, changes)
        if locked:
            _set_lock(held, True)
        return held.unchanged()


def _set_lock(held: HeldMatch, locked: bool) -> None:
    if held.match.locked != locked:
        if not locked:
            held.require_not_closed()
        if held.match.replayed:
            raise Conflict("replayed", gettext("This match was played again, and stays void."))
        held.match.locked = locked
        held.save("locked" if locked else "unlocked", {"locked": not locked}, {"locked": locked})


def _mendable(match: Match) -> dict[str, Any]:
    return particulars(match) | {"awaits_table": match.awaits_table}


def _mend(held: HeldMatch, changes: Mapping[str, Any]) -> None:
    match = held.match
    before = _mendable(match)
    if "sides" in changes:
        old = match.sides
        add_guests(held.caller, match.club, changes["sides"], changes.get("guests", {}))
        _mend_sides(held, checked_sides(match.club, changes["sides"]))
        if changes.get("hands_follow") == "names":
            _move_hands(held, seats_moved(old, match.sides))
    if "table" in changes:
        match.table = _table(match.club, changes["table"])
        if match.table_id and str(match.table_id) != before["table"]:
            match.away = match.awaits_table = False
    if match.round_id and match.status == Status.SCHEDULED and not match.table_id:
        match.awaits_table = changes.get("awaits_table", match.awaits_table)
    if changes.get("season", match.season_id) != match.season_id:
        if match.event_id:
            raise Invalid("invalid", gettext("A drawn match belongs to its event's season."), "season")
        match.season = open_season(match.club, changes["season"])
    match.dealer = changes.get("dealer", match.dealer)
    if "played_at" in changes:
        match.played_at, match.set_for = changes["played_at"], None
    after = {name: value for name, value in _mendable(match).items() if value != before[name]}
    if after:
        # A smaller table may lack the dealer's seat, or one that declared.
        with rules_apply():
            save = held.correct if "sides" in after else held.save
            save("mended", {name: before[name] for name in after}, after)


def _mend_sides(held: HeldMatch, sides: Sides) -> None:
    match = held.match
    newcomers = {*sides["a"], *sides["b"]} != {*match.sides["a"], *match.sides["b"]}
    # A table chooses who plays its own friendlies; a substitute anywhere else is a scorer's or a captain's call.
    if newcomers and not (held.caller.scope and held.caller.scope.seats(match, sides)):
        held.require(Ability.HOST if match.friendly else Ability.KEEP_BOOKS)
    reseat(match, sides)


def _move_hands(held: HeldMatch, moved: Mapping[Any, Any]) -> None:
    for row in held.hands:
        declarer = moved.get(row.hand.declarer, row.hand.declarer)
        if declarer != row.hand.declarer:
            if row.record:
                message = gettext("Hands that were entered card by card cannot leave their seats.")
                raise Conflict("has_record", message, "hands_follow")
            row.facts, row.version = facts_of(replace(row.hand, declarer=declarer)), row.version + 1
            row.save(update_fields=["facts", "version"])


def replace_match_key(caller: Caller, match_id: UUID) -> ScoredMatch:
    """Allowed on a locked match too: it changes who may read, not what was played."""
    with holding(caller, match_id) as held:
        held.require(Ability.ORGANISE)
        held.match.key_counter += 1
        return held.save("key_replaced", None, None)
