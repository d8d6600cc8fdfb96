"""Starting a match, and mending what was said of it."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, fields
from datetime import UTC, datetime
from typing import Any, Literal
from uuid import UUID, uuid4

from django.db import IntegrityError
from django.utils import timezone
from django.utils.translation import gettext

from common.prepared import insert
from common.refusals import Conflict, Invalid, rules_apply
from common.retries import create_once, id_reused
from games.access import key_reaches, require, require_open
from games.callers import Caller
from games.cards import Judged, as_sent, judge, require_dealer
from games.hands import MAX_HANDS, facts_of
from games.models import EnteredHand, Match, Season, Status, Table
from games.operations.changing import HeldMatch, holding, note_change
from games.operations.hands import Entry, too_many_hands
from games.operations.seats import Sides, checked_sides, credit_pairs, reseat, seat
from games.queries import last_match_at, scored_match
from games.totals import ScoredMatch, settle
from players.models import Club, Role
from players.signals import announce_results
from scoring.hands import Hand
from scoring.paper import PaperResult, outcome_of
from scoring.rules import HouseRules
from scoring.seats import Seat


@dataclass(frozen=True)
class NewMatch:
    """`after` is the table's last match as the sender knows it: None for none, "any" for no check."""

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

    def content(self) -> dict[str, Any]:
        """What a retry must repeat. Defaults are left out, so that a new field changes no fingerprint."""
        plain = NewMatch({})
        given = {f.name: getattr(self, f.name) for f in fields(self)}
        given["hands"] = tuple((entry.id, entry.fingerprint or as_sent(entry.hand)) for entry in self.hands)
        given["result"] = self.result and self.result.as_dict()
        given["played_at"] = self.played_at and self.played_at.astimezone(UTC)
        return {name: value for name, value in given.items() if value != getattr(plain, name)}


def start_match(caller: Caller, club: Club, new: NewMatch) -> tuple[ScoredMatch, bool]:
    """A table's key may start a friendly at its table; all else takes a scorer."""
    own = caller.table if caller.key_club_id == club.id else None
    friendly = new.content().keys() <= {"id", "sides", "dealer", "after", "table"}
    if not (own and friendly and new.table in (None, own.id)):
        require(caller, club, Role.SCORER)
    table_id = own.id if own else new.table

    def create(id: UUID, fingerprint: str) -> Match:
        require_open(own)
        match = Match(id=id, fingerprint=fingerprint, club=club, dealer=new.dealer)
        match.table = _table(club, table_id)
        if match.table and (own or new.after != "any"):
            _require_free(match.table, new.after)
        _store(caller, match, new.hands, _fill(match, new))
        return match

    match, created = create_once(Match, new.id, (club.id, new.content() | {"table": table_id}), create)
    if own and not key_reaches(caller, match):
        raise id_reused()
    return scored_match(match), created


def _table(club: Club, id: UUID | None) -> Table | None:
    table = club.tables.filter(pk=id).first() if id else None
    if id and table is None:
        raise Invalid("does_not_exist", gettext("This club has no such table."), "table")
    return table


def open_season(club: Club, id: UUID | None) -> Season | None:
    """The season that a request names, if matches may still be added to it. It stays open until the commit."""
    season = club.seasons.select_for_update(no_key=True).filter(pk=id).first() if id else None
    if id and season is None:
        raise Invalid("does_not_exist", gettext("This club has no such season."), "season")
    if season and season.closed:
        raise Conflict("season_closed", gettext("This season is closed."), "season")
    return season


def _require_free(table: Table, after: UUID | Literal["any"] | None) -> None:
    # Two phones may press "start" together.
    Table.objects.select_for_update(no_key=True).get(pk=table.pk)
    if table.matches.filter(status=Status.PLAYING).exists() or after not in ("any", last_match_at(table)):
        raise Conflict("table_busy", gettext("Another match has been started at this table."))


def _fill(match: Match, new: NewMatch) -> list[Judged]:
    club = match.club
    if new.hands and new.result:
        raise Invalid("invalid", gettext("Give the hands or a result, not both."), "result")
    if len(new.hands) > MAX_HANDS:
        raise Invalid("max_length", too_many_hands(), "hands")
    match.season = open_season(club, new.season)
    seat(match, checked_sides(club, new.sides))
    with rules_apply("rules"):
        rules = HouseRules.from_dict(club.rules, match.season.rules if match.season else {}, new.rules)
    match.rules = rules.as_dict()
    match.created_at = match.changed_at = timezone.now()
    match.played_at = new.played_at or match.created_at
    match.needs_confirmation = club.require_confirmation
    if new.result:
        with rules_apply("result"):
            outcome_of(new.result, match.seating, rules)
        match.result = new.result.as_dict()
    hands = [judge(match, entry.hand, f"hands.{n}.record") for n, entry in enumerate(new.hands)]
    with rules_apply():
        settle(match, (judged.hand for judged in hands))
    for index, judged in enumerate(hands):
        require_dealer(match, judged, index, f"hands.{index}.record")
    credit_pairs(match)
    return hands


def _store(caller: Caller, match: Match, entries: Sequence[Entry], judged: Sequence[Judged]) -> None:
    insert(match)
    hands = [
        EnteredHand(
            id=entry.id or uuid4(),
            fingerprint=entry.fingerprint,
            match=match,
            position=position,
            facts=facts_of(hand),
            record=record,
        )
        for position, (entry, (hand, record)) in enumerate(zip(entries, judged, strict=True), 1)
    ]
    try:
        EnteredHand.objects.bulk_create(hands)
    except IntegrityError:
        raise id_reused() from None
    note_change(caller, match, "created", None, as_created(match, (hand for hand, _ in judged)))
    if match.status == Status.FINISHED:
        announce_results(match.club_id, [match.season_id])


def as_created(match: Match, played: Iterable[Hand] = ()) -> dict[str, Any]:
    """What history's first row says of a match."""
    hands = [hand.as_dict() for hand in played]
    return {**_particulars(match), "rules": match.rules, "result": match.result, "hands": hands}


def _particulars(match: Match) -> dict[str, Any]:
    return {
        "sides": {side: [str(id) for id in ids] for side, ids in match.sides.items()},
        "dealer": match.dealer,
        "played_at": match.played_at.astimezone(UTC).isoformat(),
        "table": match.table_id and str(match.table_id),
        "season": match.season_id and str(match.season_id),
    }


def mend_match(caller: Caller, match_id: UUID, **changes: Any) -> ScoredMatch:
    """Takes any of `sides`, `dealer`, `played_at`, `table`, `season` and `locked`. Every hand is kept."""
    locked = changes.pop("locked", None)
    with holding(caller, match_id) as held:
        if locked is not None:
            held.require(Role.ORGANISER)
        if changes.keys() - {"sides", "dealer"}:
            held.require(Role.SCORER)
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
        held.match.locked = locked
        held.save("locked" if locked else "unlocked", {"locked": not locked}, {"locked": locked})


def _mend(held: HeldMatch, changes: Mapping[str, Any]) -> None:
    match = held.match
    before = _particulars(match)
    if "sides" in changes:
        _mend_sides(held, checked_sides(match.club, changes["sides"]))
    if "table" in changes:
        match.table = _table(match.club, changes["table"])
    if changes.get("season", match.season_id) != match.season_id:
        if match.event_id:
            raise Invalid("invalid", gettext("A drawn match belongs to its event's season."), "season")
        match.season = open_season(match.club, changes["season"])
    match.dealer = changes.get("dealer", match.dealer)
    match.played_at = changes.get("played_at", match.played_at)
    after = {name: value for name, value in _particulars(match).items() if value != before[name]}
    if after:
        # A smaller table may lack the dealer's seat, or one that declared.
        with rules_apply():
            save = held.correct if "sides" in after else held.save
            save("mended", {name: before[name] for name in after}, after)


def _mend_sides(held: HeldMatch, sides: Sides) -> None:
    match = held.match
    newcomers = {*sides["a"], *sides["b"]} != {*match.sides["a"], *match.sides["b"]}
    # A table chooses who plays its own friendlies; a substitute anywhere else is a scorer's call.
    if newcomers and not (held.caller.table and is_friendly(match)):
        held.require(Role.SCORER)
    reseat(match, sides)


def is_friendly(match: Match) -> bool:
    return match.season_id is None and match.event_id is None


def replace_match_key(caller: Caller, match_id: UUID) -> ScoredMatch:
    """Allowed on a locked match too: it changes who may read, not what was played."""
    with holding(caller, match_id) as held:
        held.require(Role.ORGANISER)
        held.match.key_counter += 1
        return held.save("key_replaced", None, None)
