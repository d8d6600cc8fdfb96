"""Who may do what. Pages, the API and the operations all ask here."""

from datetime import timedelta
from typing import TypeVar

from django.db.models import CharField, Exists, OuterRef, Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext

from common.prepared import PreparedRow, Slot
from common.refusals import Forbidden, NotFound, Refusal, Unidentified
from games.callers import Caller
from games.models import Match, Table
from games.models.matches import UNDECIDED
from players.models import Club, Role

KEY_LIFE = timedelta(hours=48)

Thing = TypeVar("Thing")

_club = PreparedRow(Club, lambda clubs: clubs.filter(slug=Slot("slug", CharField)))


def refusal_for(caller: Caller, club: Club | None) -> Refusal:
    """A private club's things look the same to a stranger as things that do not exist."""
    if caller.kind == "anyone":
        return Unidentified("not_authenticated", gettext("Sign in, or send a token or a key."))
    if club and (club.public or caller.belongs_to(club.id)):
        return Forbidden("permission_denied", gettext("Your role or key does not allow this."))
    return NotFound()


def existing(caller: Caller, thing: Thing | None) -> Thing:
    if thing is None:
        raise refusal_for(caller, None)
    return thing


def allows(caller: Caller, club: Club, role: Role | None = None, *, or_table: bool = False) -> bool:
    """Whether the caller has `role` in the club; with None, may read what a public club shows anyone.

    With `or_table`, the key of any of the club's tables will do as well.
    """
    at_table = or_table and caller.table is not None and caller.table.club_id == club.id
    return at_table or (role is None and club.public) or caller.has_role(club.id, role or Role.VIEWER)


def require(caller: Caller, club: Club, role: Role | None = None, *, or_table: bool = False) -> None:
    if not allows(caller, club, role, or_table=or_table):
        raise refusal_for(caller, club)


def find_club(caller: Caller, slug: str, role: Role | None = None, *, or_table: bool = False) -> Club:
    club = existing(caller, _club(slug=slug))
    require(caller, club, role, or_table=or_table)
    return club


def require_open(table: Table | None) -> None:
    if table and not table.open:
        raise Forbidden("table_closed", gettext("The organiser has closed this table."))


def within_reach(table: Table) -> QuerySet[Match]:
    """The matches that the table's key may read and score."""
    followed = Exists(Match.objects.filter(table=table, began_at__gt=OuterRef("ended_at")))
    just_ended = Q(ended_at__gte=timezone.now() - KEY_LIFE) & ~followed
    return table.matches.filter(Q(status__in=UNDECIDED) | just_ended)


def key_reaches(caller: Caller, match: Match) -> bool:
    if caller.match_id == match.id:
        return match.ended_at is None or match.ended_at >= timezone.now() - KEY_LIFE
    if caller.table and caller.table.id == match.table_id:
        return match.undecided or within_reach(caller.table).filter(pk=match.pk).exists()
    return False


def require_reading(caller: Caller, match: Match) -> bool:
    """Returns whether the caller is one of the club, and so sees stakes and notes."""
    if caller.has_role(match.club_id, Role.VIEWER) or key_reaches(caller, match):
        return True
    require(caller, match.club)
    return False


def require_scoring(caller: Caller, match: Match, *, even_if_closed: bool = False) -> None:
    if key_reaches(caller, match):
        require_open(None if even_if_closed else caller.table)
    elif caller.match_id == match.id or (caller.table and caller.table.id == match.table_id):
        message = gettext("This match is over, and only a scorer or an organiser can change it now.")
        raise Forbidden("key_expired", message)
    else:
        require(caller, match.club, Role.SCORER)
