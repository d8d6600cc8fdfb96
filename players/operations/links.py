"""One-time links, for a server's first account, invitations and forgotten passwords; and viewing links."""

import re
from datetime import timedelta
from typing import Any
from uuid import UUID

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.crypto import constant_time_compare, salted_hmac
from django.utils.translation import gettext

from common.refusals import Forbidden, NotFound
from common.retries import create_once
from players.models import Club, Link, Role, User, ViewingLink
from players.names import clean_name
from players.operations.accounts import change_password, create_account, may_reset_password
from players.operations.members import admit, found_club

LIVES = {
    Link.Purpose.OWNER: timedelta(days=7),
    Link.Purpose.INVITATION: timedelta(days=14),
    Link.Purpose.PASSWORD: timedelta(days=2),
}
SECRET = re.compile(r"avl_([0-9a-f]{32})[0-9a-f]{32}")


def _secret_of(link: Link) -> str:
    return f"avl_{link.id.hex}{salted_hmac('avinas.link', link.id.hex, algorithm='sha256').hexdigest()[:32]}"


def link_path(link: Link) -> str:
    return f"/link/{_secret_of(link)}/"


def live_links() -> QuerySet[Link]:
    return Link.objects.filter(expires_at__gt=timezone.now()).select_related("club", "user", "made_by")


def find_link(secret: str) -> Link:
    found = SECRET.fullmatch(secret)
    link = found and live_links().filter(pk=UUID(found[1])).first()
    if not link or not constant_time_compare(secret, _secret_of(link)):
        raise NotFound
    # Either of the two may have gained or lost a role since the link was made.
    if link.user and link.made_by and not may_reset_password(link.made_by, link.user):
        raise NotFound
    return link


def _make(purpose: Link.Purpose, **particulars: Any) -> Link:
    return Link.objects.create(purpose=purpose, expires_at=timezone.now() + LIVES[purpose], **particulars)


@transaction.atomic
def owner_link() -> Link:
    """The same one until it is used or expires, so that a restart does not spoil a half-filled form."""
    link = live_links().filter(purpose=Link.Purpose.OWNER).first() or _make(Link.Purpose.OWNER)
    link.expires_at = timezone.now() + LIVES[Link.Purpose.OWNER]
    link.save(update_fields=["expires_at"])
    return link


def invite(club: Club, role: Role, made_by: User | None = None) -> Link:
    return _make(Link.Purpose.INVITATION, club=club, role=role, made_by=made_by)


@transaction.atomic
def password_link(user: User, club: Club | None = None, made_by: User | None = None) -> Link:
    """Replaces any earlier one. The old password works until the link is used."""
    if made_by and not may_reset_password(made_by, user):
        raise Forbidden("permission_denied", gettext("You cannot make a password link for this account."))
    user.password_links.all().delete()
    return _make(Link.Purpose.PASSWORD, user=user, club=club, made_by=made_by)


def _use(link: Link) -> None:
    """Of two requests at once, only one deletes the row. A later refusal rolls this back."""
    if not Link.objects.filter(pk=link.pk).delete()[0]:
        raise NotFound


@transaction.atomic
def become_owner(link: Link, username: str, password: str, club: dict[str, Any] | None) -> User:
    _use(link)
    # Two servers that started together may each have printed one.
    Link.objects.filter(purpose=Link.Purpose.OWNER).delete()
    user = create_account(username, password, owner=True)
    if club:
        found_club(user, **club)
    return user


@transaction.atomic
def accept_invitation(link: Link, user: User) -> None:
    """Someone who has the role already, such as its maker trying it out, does not use it up."""
    if link.club and admit(user, link.club, Role(link.role)):
        _use(link)


@transaction.atomic
def join_as_new(link: Link, username: str, password: str) -> User:
    user = create_account(username, password)
    accept_invitation(link, user)
    return user


@transaction.atomic
def reset_password(link: Link, user: User, password: str) -> User:
    _use(link)
    change_password(user, password)
    return user


def add_viewing_link(club: Club, name: str, id: UUID | None = None) -> tuple[ViewingLink, bool]:
    name = clean_name(name)

    def create(id: UUID, fingerprint: str) -> ViewingLink:
        return club.viewing_links.create(id=id, fingerprint=fingerprint, name=name)

    return create_once(ViewingLink, id, (club.id, name), create)
