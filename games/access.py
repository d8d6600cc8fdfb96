"""Refusing a caller who lacks an ability."""

from typing import Any, TypeVar, cast
from uuid import UUID

from django.db.models import CharField, QuerySet
from django.utils.translation import gettext

from common.prepared import PreparedRow, Slot
from common.refusals import Conflict, Forbidden, Invalid, NotFound, Refusal, Unidentified
from games.callers import Caller
from games.models import Event, Match, Season, Table
from players.abilities import Ability
from players.models import Club

Thing = TypeVar("Thing")

_club = PreparedRow(Club, lambda clubs: clubs.filter(slug=Slot("slug", CharField)))


def refusal_for(caller: Caller, club: Club | None) -> Refusal:
    """A private club's things look the same to a stranger as things that do not exist."""
    if caller.kind == "anyone":
        return Unidentified("not_authenticated", gettext("Sign in, or send a token or a key."))
    if club and (club.public or caller.belongs_to(club)):
        return Forbidden("permission_denied", gettext("Your role or key does not allow this."))
    return NotFound()


def existing(caller: Caller, thing: Thing | None) -> Thing:
    if thing is None:
        raise refusal_for(caller, None)
    return thing


def require(caller: Caller, subject: Club | Match, ability: Ability = Ability.READ) -> Ability:
    """Returns all that the caller may do with it."""
    if ability not in (abilities := caller.abilities(subject)):
        raise refusal_for(caller, subject if isinstance(subject, Club) else subject.club)
    return abilities


def may_follow(caller: Caller, club: Club, event_id: UUID | None) -> bool:
    """Whether the caller may read the rounds and standings of this event of the club."""
    scope = caller.scope
    return caller.may(Ability.READ, club) or bool(
        event_id and scope and scope.club_id == club.id and scope.follows(event_id)
    )


def require_following(caller: Caller, club: Club, event_id: UUID | None) -> None:
    if not may_follow(caller, club, event_id):
        raise refusal_for(caller, club)


def club_named(caller: Caller, slug: str) -> Club:
    """Without a check of access."""
    return existing(caller, _club(slug=slug))


def find_club(caller: Caller, slug: str, ability: Ability = Ability.READ) -> Club:
    club = club_named(caller, slug)
    require(caller, club, ability)
    return club


def find(caller: Caller, rows: QuerySet[Any, Thing], id: UUID, ability: Ability = Ability.READ) -> Thing:
    """One of the rows, for a caller who has the ability in its `club`."""
    row: Any = existing(caller, rows.filter(pk=id).first())
    require(caller, row.club, ability)
    return cast(Thing, row)


def named_among(rows: QuerySet[Any, Thing], id: UUID | None, attr: str, if_unknown: str) -> Thing | None:
    """The row that a request names in its field `attr`, if it names any."""
    row = rows.filter(pk=id).first() if id else None
    if id and row is None:
        raise Invalid("does_not_exist", if_unknown, attr)
    return row


def require_open(table: Table | None) -> None:
    if table and not table.open:
        raise Forbidden("table_closed", gettext("The organiser has closed this table."))


def require_scoring(caller: Caller, match: Match, *, even_if_closed: bool = False) -> None:
    if caller.may(Ability.SCORE, match):
        require_open(None if even_if_closed else caller.table)
    elif caller.scope and caller.scope.owns(match) and Ability.SCORE in caller.scope.in_reach:
        message = gettext("This match is over, and only a scorer or an organiser can change it now.")
        raise Forbidden("key_expired", message)
    else:
        raise refusal_for(caller, match.club)


def require_not_closed(competition: Season | Event) -> None:
    season = competition if isinstance(competition, Season) else competition.season
    if season and season.closed:
        raise Conflict("season_closed", gettext("This season is closed."))
    if competition.closed:
        raise Conflict("event_closed", gettext("This event is closed."))
