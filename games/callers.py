"""Who is asking."""

from dataclasses import dataclass, field
from typing import Literal
from uuid import UUID

from django.db.models import CharField
from django.utils.translation import gettext

from common.prepared import PreparedRow, Slot, by_id
from common.refusals import Unidentified
from games import keys
from games.models import Match, Table
from players.models import Membership, Role, Token, User
from players.operations.tokens import TOKEN_PREFIX, digest_of

ROLES = Role.values

_token = PreparedRow(Token, lambda tokens: tokens.filter(digest=Slot("digest", CharField)))
_table = PreparedRow(Table, by_id)
_match = PreparedRow(Match, by_id, only=("club_id", "key_counter"))


@dataclass(frozen=True)
class Caller:
    """`actor` is how history names the caller. A key has no role: it reaches one table or match."""

    kind: Literal["anyone", "user", "token", "table", "match", "system"]
    actor: str
    roles: dict[UUID, str] = field(default_factory=dict)
    user: User | None = None
    token_id: UUID | None = None
    key_club_id: UUID | None = None
    table: Table | None = None
    match_id: UUID | None = None

    def has_role(self, club_id: UUID, least: Role) -> bool:
        role = Role.ORGANISER if self.kind == "system" else self.roles.get(club_id)
        return role is not None and ROLES.index(role) >= ROLES.index(least)

    def belongs_to(self, club_id: UUID) -> bool:
        return self.key_club_id == club_id or self.has_role(club_id, Role.VIEWER)


ANYONE = Caller("anyone", "anyone")


def system(purpose: str) -> Caller:
    """A command or a task, which may do whatever an organiser may."""
    return Caller("system", f"system:{purpose}")


def user_caller(user: User, token_id: UUID | None = None) -> Caller:
    roles = dict(Membership.objects.filter(user=user).values_list("club_id", "role"))
    return Caller("user", f"user:{user.username}", roles, user, token_id)


def table_caller(table: Table) -> Caller:
    return Caller("table", f"table:{table.name}", key_club_id=table.club_id, table=table)


def bearer_caller(secret: str) -> Caller:
    """The holder of a token, a table key or a match key."""
    find = {TOKEN_PREFIX: _by_token, keys.TABLE_PREFIX: _by_table_key, keys.MATCH_PREFIX: _by_match_key}
    prefix = secret[: len(TOKEN_PREFIX)]
    if prefix in find and secret.isascii() and (caller := find[prefix](secret)):
        return caller
    message = gettext("This token or key is not valid. It may have been replaced.")
    raise Unidentified("authentication_failed", message)


def _by_token(secret: str) -> Caller | None:
    token = _token(digest=digest_of(secret))
    if token and token.club_id:
        roles = {token.club_id: token.role}
        return Caller("token", f"token:{token.name or token.role}", roles, token_id=token.id)
    if token and token.user and token.user.is_active:
        return user_caller(token.user, token.id)
    return None


def _by_table_key(key: str) -> Caller | None:
    table = _table(id=keys.holder_id(key))
    return table_caller(table) if table and keys.fits(key, table) else None


def _by_match_key(key: str) -> Caller | None:
    match = _match(id=keys.holder_id(key))
    if match and keys.fits(key, match):
        return Caller("match", "match:link", key_club_id=match.club_id, match_id=match.id)
    return None
