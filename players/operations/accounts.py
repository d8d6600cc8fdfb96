"""Accounts and their passwords."""

import re
import unicodedata

from django.contrib.auth.password_validation import validate_password
from django.core.exceptions import ValidationError
from django.db import IntegrityError, transaction
from django.utils.translation import gettext

from common.refusals import Conflict, Invalid
from players.models import Club, Membership, Role, User

# The made-up club's slug, and its account's name.
DEMO = "demo"
USERNAME = re.compile(r"[\w.@+-]{1,150}")


def folded(username: str) -> str:
    """Phones add capitals and spaces of their own."""
    return unicodedata.normalize("NFKC", username.strip()).lower()


def account_named(typed: str) -> User | None:
    accounts = {user.username: user for user in User.objects.filter(username__in=[typed, folded(typed)])}
    return accounts.get(typed) or accounts.get(folded(typed))


def server_is_fresh() -> bool:
    return not User.objects.exclude(username=DEMO, is_superuser=False).exists()


def create_account(username: str, password: str, *, owner: bool = False) -> User:
    user = User(username=folded(username), is_superuser=owner)
    if not USERNAME.fullmatch(user.username):
        message = gettext("Use one word of letters and digits, or an email address.")
        raise Invalid("invalid", message, "username")
    _give_password(user, password)
    try:
        with transaction.atomic():
            user.save(force_insert=True)
    except IntegrityError:
        raise Conflict("name_taken", gettext("Someone already signs in by this name."), "username") from None
    return user


@transaction.atomic
def change_password(user: User, password: str) -> None:
    """Whoever had the old password loses what it gave them: sessions, app tokens and unused links."""
    _give_password(user, password)
    user.save(update_fields=["password"])
    for granted in (user.tokens, user.password_links, user.links_made):
        granted.all().delete()


def _give_password(user: User, password: str) -> None:
    try:
        validate_password(password, user)
    except ValidationError as error:
        code = error.error_list[0].code or "invalid"
        message = {
            "password_too_short": gettext("A password needs at least 8 characters."),
            "password_too_similar": gettext("This password is too like the name."),
        }.get(code, gettext("This password is too easy to guess. Try two or three words together."))
        raise Invalid(code, message, "password") from None
    user.set_password(password)


def may_reset_password(organiser: User, user: User) -> bool:
    """The link opens the whole account, so its maker must already organise every club that the account reaches."""
    organised = Membership.objects.filter(user=organiser, role=Role.ORGANISER).values("club")
    reached = Club.objects.filter(memberships__user=user)
    if user == organiser or not organiser.is_active or not reached.exists():
        return False
    if user.is_superuser:
        reached |= Club.objects.exclude(slug=DEMO)
    return not reached.exclude(pk__in=organised).exists()
