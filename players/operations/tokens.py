"""Tokens for programs. The secret is shown once."""

import hashlib
import secrets

from players.models import Club, Role, Token, User
from players.names import clean_name

TOKEN_PREFIX = "avt_"


def digest_of(secret: str) -> str:
    # The secret is 256 random bits, so a quick hash is enough.
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


def issue_club_token(club: Club, role: Role, name: str = "") -> tuple[Token, str]:
    return _issue(Token(club=club, role=role), name)


def issue_user_token(user: User, name: str = "") -> tuple[Token, str]:
    return _issue(Token(user=user), name)


def _issue(token: Token, name: str) -> tuple[Token, str]:
    secret = TOKEN_PREFIX + secrets.token_urlsafe(32)
    token.name, token.digest = clean_name(name, optional=True), digest_of(secret)
    token.save(force_insert=True)
    return token, secret
