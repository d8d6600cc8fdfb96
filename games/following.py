"""Which of a club's changes a follower gets: those that it may read, narrowed to those that it asks for."""

from collections.abc import Collection
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal
from uuid import UUID

from django.utils.translation import gettext

from common.refusals import Invalid
from games.callers import Caller
from games.models import Match
from games.scopes import MatchScope, Scope, TableScope
from players.abilities import Ability
from players.changes import Type
from players.feed import changes_after
from players.models import Change, Club

CLUB_WIDE = (Type.CLUB_CHANGED, Type.RECORDS_CHANGED)
PUBLISHED = (Type.STANDINGS_PUBLISHED, Type.RATINGS_PUBLISHED)
# These may bring matches to a table, or take them away.
SEATING = (Type.ROUND_DRAWN, Type.ROUND_CHANGED, Type.RECORDS_CHANGED)


class Batch:
    """The next changes of a club, read once for all who have got as far."""

    def __init__(self, club_id: UUID, after: int) -> None:
        self.changes, self.more = changes_after(club_id, after)
        self.last = self.changes[-1].number if self.changes else after

    @cached_property
    def matches(self) -> dict[UUID, Match]:
        ids = {change.match for change in self.changes if change.match}
        return Match.objects.only("table_id").in_bulk(ids)


class Watch:
    """The matches of a scope, with the rounds, events and seasons whose changes are theirs too."""

    def __init__(
        self, scope: Scope, *, club_wide: bool, for_good: bool = False, event: UUID | None = None
    ) -> None:
        """Of an `event` that the scope plays in, it also has every round, and the standings if it may read them."""
        self.scope, self.club_wide, self.for_good = scope, club_wide, for_good
        self.ids = self._look()
        self.event = event if event in self.ids else None
        self.standings = bool(self.event and scope.follows(self.event))

    def _look(self) -> set[UUID]:
        matches = self.scope.owned() if self.for_good else self.scope.within_reach()
        return {id for row in matches.values_list("id", "round", "event", "season") for id in row if id}

    def narrow(self, batch: Batch) -> list[Change]:
        """A change that takes a match out of reach is the last of it that is passed."""
        ids = self.ids
        if any(self._moves(change, batch) for change in batch.changes):
            self.ids = self._look()
            ids = ids | self.ids
        return [change for change in batch.changes if self._concerns(change, ids, batch)]

    def _moves(self, change: Change, batch: Batch) -> bool:
        if not change.match:
            return change.type in SEATING
        match = batch.matches.get(change.match)
        return (change.match in self.ids) != bool(match and self.scope.owns(match))

    def _concerns(self, change: Change, ids: set[UUID], batch: Batch) -> bool:
        if change.type in CLUB_WIDE:
            return self.club_wide
        if self.event and self.event == change.event and not change.match:
            return self.standings or change.type not in PUBLISHED
        if change.match and not change.event and change.match not in batch.matches:
            # Nothing says any more at which table a friendly was taken back, and its id names nothing.
            return change.match in ids or isinstance(self.scope, TableScope)
        return change.subject_id in ids and change.type not in PUBLISHED


@dataclass(eq=False)
class Follower:
    """`position` is the last number that it has been given, or has been spared."""

    caller: Caller
    club: Club
    position: int
    type: Collection[str] = ()
    match: UUID | None = None
    event: UUID | None = None
    about: UUID | None = None
    minor: bool = True
    watch: Watch | None = field(init=False, default=None)

    def __post_init__(self) -> None:
        caller, club = self.caller, self.club
        for name, things in (("match", club.matches), ("event", club.events)):
            # One that has been deleted still has its changes.
            if (id := getattr(self, name)) and not (
                things.filter(pk=id).exists() or Change.objects.filter(club=club, **{name: id}).exists()
            ):
                raise _unknown(name)
        self.access = access_of(caller, club)
        if self.access != "all":
            assert caller.scope, "ask `access_of` first"
            self.watch = Watch(caller.scope, club_wide=caller.may(Ability.LOOK_UP, club), event=self.event)
        elif self.about:
            self.watch = _watch_of(club, self.about)

    def take(self, batch: Batch) -> list[Change]:
        changes = self.watch.narrow(batch) if self.watch else batch.changes
        self.position = batch.last
        return [change for change in changes if self._wants(change)]

    def _wants(self, change: Change) -> bool:
        return (
            (self.minor or not change.minor)
            and (not self.type or change.type in self.type)
            and self.match in (None, change.match)
            and self.event in (None, change.event)
            and (
                self.watch is not None
                or self.about in (None, change.event)
                or change.type in (*CLUB_WIDE, Type.SEASON_CHANGED)
            )
        )


def access_of(caller: Caller, club: Club) -> Literal["all", "own"] | None:
    return "all" if caller.may(Ability.READ, club) else "own" if caller.belongs_to(club) else None


def _watch_of(club: Club, id: UUID) -> Watch | None:
    """An event needs none: its changes carry its id."""
    if club.matches.filter(pk=id).exists():
        return Watch(MatchScope(club.id, id), club_wide=True, for_good=True)
    if table := club.tables.filter(pk=id).first():
        return Watch(TableScope(club.id, table), club_wide=True)
    if club.events.filter(pk=id).exists():
        return None
    raise _unknown("about")


def _unknown(field: str) -> Invalid:
    return Invalid("does_not_exist", gettext("This club has nothing with this id."), field)
