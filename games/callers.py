"""Who is asking."""

from dataclasses import dataclass, field, replace
from typing import Literal
from uuid import UUID

from django.db.models import CharField
from django.utils.translation import gettext

from common.prepared import PreparedRow, Slot, by_id
from common.refusals import Unidentified
from games import keys
from games.models import Match, Table
from games.scopes import MatchScope, Scope, TableScope, ViewingScope
from players.abilities import OF_ROLE, PUBLIC, Ability
from players.models import Club, Membership, Role, Token, User, ViewingLink
from players.operations.tokens import TOKEN_PREFIX, digest_of

_token = PreparedRow(Token, lambda tokens: tokens.filter(digest=Slot("digest", CharField)))
_table = PreparedRow(Table, by_id)
_match = PreparedRow(Match, by_id, only=("club_id", "key_counter"))
_viewing_link = PreparedRow(ViewingLink, by_id)


@dataclass(frozen=True)
class Caller:
    """An account or a token has `roles` in whole clubs; a key has a `scope`. `actor` is its name in history."""

    kind: Literal["anyone", "user", "token", "table", "match", "tie", "viewing", "system"]
    actor: str
    holder_id: UUID | None = None
    roles: dict[UUID, str] = field(default_factory=dict)
    scope: Scope | None = None
    user: User | None = None
    token_id: UUID | None = None

    @property
    def id(self) -> str:
        return f"{self.kind}:{self.holder_id}" if self.holder_id else self.actor

    @property
    def table(self) -> Table | None:
        return self.scope.table if isinstance(self.scope, TableScope) else None

    @property
    def match_id(self) -> UUID | None:
        return self.scope.match_id if isinstance(self.scope, MatchScope) else None

    def abilities(self, subject: Club | Match) -> Ability:
        club, scope = subject if isinstance(subject, Club) else subject.club, self.scope
        found = OF_ROLE[Role.ORGANISER if self.kind == "system" else self.roles.get(club.id)]
        if Ability.ORGANISE in found and self.user and not self.token_id:
            found |= Ability.OVERRULE
        if scope and scope.club_id == club.id:
            if isinstance(subject, Club):
                found |= scope.in_club
            elif scope.reaches(subject):
                found |= scope.in_reach
        return found | PUBLIC if club.public else found

    def may(self, ability: Ability, subject: Club | Match) -> bool:
        """The one question that pages, the API and the operations ask."""
        return ability in self.abilities(subject)

    def belongs_to(self, club: Club) -> bool:
        return club.id in self.roles or (self.scope is not None and self.scope.club_id == club.id)


ANYONE = Caller("anyone", "anyone")


def system(purpose: str) -> Caller:
    """A command or a task, which may do whatever an organiser may."""
    return Caller("system", f"system:{purpose}")


def user_caller(user: User, token_id: UUID | None = None) -> Caller:
    roles = dict(Membership.objects.filter(user=user).values_list("club_id", "role"))
    return Caller("user", f"user:{user.username}", user.id, roles, user=user, token_id=token_id)


def table_caller(table: Table) -> Caller:
    return Caller("table", f"table:{table.name}", table.id, scope=TableScope(table.club_id, table))


def bearer_caller(secret: str) -> Caller:
    """The holder of a token or a key."""
    prefix = secret[: len(TOKEN_PREFIX)]
    if prefix in KEY_KINDS and secret.isascii() and (caller := KEY_KINDS[prefix](secret)):
        return caller
    message = gettext("This token or key is not valid. It may have been replaced.")
    raise Unidentified("authentication_failed", message)


def viewing_caller(key: str) -> Caller:
    """For a key in a query string, where no other kind may be: addresses get logged and passed around."""
    if not key.startswith(keys.VIEWING_PREFIX):
        raise Unidentified(
            "authentication_failed", gettext("Only a viewing link’s key may be given in the address.")
        )
    return bearer_caller(key)


def viewing_cookie(slug: str) -> str:
    """Where a browser that has opened a viewing link keeps its key."""
    return f"viewing-{slug}"


def with_viewing_key(caller: Caller, key: str | None) -> Caller:
    """It adds to what a browser may do, signed in or not. A revoked one adds nothing."""
    link = key and key.isascii() and _by_viewing_key(key)
    return replace(caller, scope=link.scope) if link else caller


def _by_viewing_key(key: str) -> Caller | None:
    link = _viewing_link(id=keys.holder_id(key))
    if link and keys.fits(key, link):
        return Caller("viewing", "viewing:link", link.id, scope=ViewingScope(link.club_id))
    return None


def _by_token(secret: str) -> Caller | None:
    token = _token(digest=digest_of(secret))
    if token and token.club_id:
        roles = {token.club_id: token.role}
        return Caller("token", f"token:{token.name or token.role}", token.id, roles, token_id=token.id)
    if token and token.user and token.user.is_active:
        return user_caller(token.user, token.id)
    return None


def _by_table_key(key: str) -> Caller | None:
    table = _table(id=keys.holder_id(key))
    return table_caller(table) if table and keys.fits(key, table) else None


def _by_match_key(key: str) -> Caller | None:
    match = _match(id=keys.holder_id(key))
    if match and keys.fits(key, match):
        return Caller("match", "match:link", match.id, scope=MatchScope(match.club_id, match.id))
    return None


# By the prefix of the secret. The layers above add their own.
KEY_KINDS = {
    TOKEN_PREFIX: _by_token,
    keys.TABLE_PREFIX: _by_table_key,
    keys.MATCH_PREFIX: _by_match_key,
    keys.VIEWING_PREFIX: _by_viewing_key,
}
