"""Each side of a tie has a key for its captain. Like a match's, it is derived and not stored."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple
from uuid import UUID

from django.utils import timezone
from django.utils.crypto import constant_time_compare
from django.utils.translation import gettext

from common.refusals import Forbidden
from games import keys
from games.access import refusal_for
from games.callers import KEY_KINDS, Caller
from games.models import Match
from games.models.matches import Matches
from games.scopes import KEY_LIFE, Scope
from leagues.models import TeamTie
from players.abilities import Ability
from scoring.seats import SIDES, Side, other

PREFIX = "avc_"


class Captain(NamedTuple):
    """What `games.keys` signs."""

    id: UUID
    key_counter: str


def key_of(tie: TeamTie, side: Side) -> str:
    return keys.signed(PREFIX, Captain(tie.id, f"{side}{getattr(tie, f'key_counter_{side}')}"))


def path_of(tie: TeamTie, side: Side) -> str:
    """Links that have been sent carry this path, so it never changes."""
    return f"/tie/{key_of(tie, side)}/"


@dataclass(frozen=True)
class TieScope(Scope):
    tie: TeamTie
    own_side: Side

    in_reach = Scope.in_reach | Ability.REPORT

    def owns(self, match: Match) -> bool:
        return (match.round_id, match.tie) == (self.tie.round_id, self.tie.place)

    def owned(self) -> Matches:
        return Match.objects.filter(round=self.tie.round_id, tie=self.tie.place)

    def within_reach(self) -> Matches:
        return self.owned() if self.alive else self.owned().none()

    def speaks_for(self, side: Side) -> bool:
        return side == self.own_side

    def seats(self, match: Match, sides: Mapping[Side, Sequence[UUID]]) -> bool:
        own, theirs = self.own_side, other(self.own_side)
        squad = {player.id for player in getattr(self.tie, own).players} | set(match.sides[own])
        squad -= {player for board in self.tie.matches.exclude(pk=match.pk) for player in board.sides[own]}
        return match.undecided and list(sides[theirs]) == match.sides[theirs] and squad.issuperset(sides[own])

    def reaches(self, match: Match) -> bool:
        return super().reaches(match) or (self.owns(match) and self.alive)

    @property
    def alive(self) -> bool:
        """Until two days after the last board has ended."""
        ends = self.tie.matches.values_list("ended_at", flat=True)
        return any(end is None or end >= timezone.now() - KEY_LIFE for end in ends)


def own_side(caller: Caller) -> Side | None:
    return caller.scope.own_side if isinstance(caller.scope, TieScope) else None


def side_of(caller: Caller, tie: TeamTie) -> Side | None:
    """The side whose captain this is, while the key lasts."""
    scope = caller.scope
    return scope.own_side if isinstance(scope, TieScope) and scope.tie == tie and scope.alive else None


def require_captain(caller: Caller, tie: TeamTie, side: Side) -> None:
    """A scorer may stand for either captain."""
    if side_of(caller, tie) == side or caller.may(Ability.KEEP_BOOKS, tie.club):
        return
    if isinstance(caller.scope, TieScope) and (caller.scope.tie, caller.scope.own_side) == (tie, side):
        raise Forbidden(
            "key_expired", gettext("This match is over, and only a scorer or an organiser can change it now.")
        )
    raise refusal_for(caller, tie.club)


def _by_key(key: str) -> Caller | None:
    id = keys.holder_id(key)
    for tie in TeamTie.objects.select_related("round__event").filter(pk=id) if id else ():
        for side in (side for side in SIDES if constant_time_compare(key, key_of(tie, side))):
            return Caller("tie", f"tie:{side}", tie.id, scope=TieScope(tie.round.event.club_id, tie, side))
    return None


KEY_KINDS[PREFIX] = _by_key
