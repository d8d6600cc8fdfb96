"""Passwords and table codes are short enough to guess, so wrong tries are counted in the shared database.

django-axes knows nothing of table codes, and lets a stranger lock an organiser out of their own browser.
"""

import secrets
from collections.abc import Callable, Mapping
from datetime import timedelta
from math import ceil
from typing import TypeVar

from django.conf import settings
from django.contrib.auth import authenticate
from django.db import transaction
from django.db.models import F
from django.http import HttpRequest
from django.http.response import HttpResponseBase
from django.utils import timezone
from django.utils.crypto import salted_hmac
from django.utils.translation import gettext, ngettext

from common.rates import network_of
from common.refusals import Throttled, Unidentified
from players.models import Guesses, User
from players.operations.accounts import account_named, folded

WINDOW = timedelta(minutes=15)
# Wrong tries in one window.
AT_ONE_THING = 10
AT_ONE_ACCOUNT = 50
PASSWORDS_FROM_AN_ADDRESS = 100

KNOWN_BROWSER = "known_browser"
A_YEAR = 365 * 24 * 3600

Found = TypeVar("Found")


def user_with_password(request: HttpRequest, username: str, password: str) -> User:
    """A browser where the user has signed in before has its own count, so nobody else can lock it out."""
    name, address = folded(username), network_of(request.META.get("REMOTE_ADDR", ""))
    if browser := request.get_signed_cookie(KNOWN_BROWSER, None, salt=_digest(name), max_age=A_YEAR):
        limits = {f"browser {browser}": AT_ONE_THING}
    else:
        limits = {
            f"name {name} at {address}": AT_ONE_THING,
            f"account {name}": AT_ONE_ACCOUNT,
            f"passwords {address}": PASSWORDS_FROM_AN_ADDRESS,
        }

    def check() -> User | None:
        account = account_named(username)
        return authenticate(request, username=account.username if account else name, password=password)

    if user := counted(limits, check):
        return user
    raise Unidentified("authentication_failed", gettext("The name or the password is wrong."))


def remember_browser(response: HttpResponseBase, user: User) -> None:
    response.set_signed_cookie(
        KNOWN_BROWSER,
        secrets.token_hex(16),
        salt=_digest(folded(user.username)),
        max_age=A_YEAR,
        secure=settings.SESSION_COOKIE_SECURE,
        httponly=True,
        samesite="Lax",
    )


def _digest(source: str) -> str:
    return salted_hmac("avinas.guesses", source.encode(errors="replace"), algorithm="sha256").hexdigest()


def counted(limits: Mapping[str, int], check: Callable[[], Found | None]) -> Found | None:
    """A try is counted first and given back if it was right, so that many at once cannot slip past."""
    if not settings.THROTTLE:
        return check()
    sources = {_digest(source): limit for source, limit in limits.items()}
    _count(sources)
    if found := check():
        for source in sources:
            Guesses.objects.filter(pk=source, count__gt=0).update(count=F("count") - 1)
    return found


@transaction.atomic
def _count(sources: Mapping[str, int]) -> None:
    now = timezone.now()
    fresh = {"count": 0, "expires_at": now + WINDOW}
    # In one order, since each row is locked.
    for source in sorted(sources):
        row = Guesses.objects.select_for_update().get_or_create(source=source, defaults=fresh)[0]
        if row.expires_at <= now or row.count == 0:
            row.count, row.expires_at = 0, now + WINDOW
        if row.count >= sources[source]:
            wait = ceil((row.expires_at - now).total_seconds())
            minutes = ceil(wait / 60)
            message = ngettext(
                "Too many wrong tries. Try again in %(minutes)d minute.",
                "Too many wrong tries. Try again in %(minutes)d minutes.",
                minutes,
            )
            raise Throttled(message % {"minutes": minutes}, wait)
        row.count += 1
        row.save()
