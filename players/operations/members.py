"""Who has which role in a club. A club that has an organiser always keeps one."""

from typing import Any

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils.translation import gettext

from common.refusals import Conflict, Forbidden
from players.models import Club, Membership, Role, User
from players.operations.clubs import create_club


def organisers() -> QuerySet[Membership]:
    return Membership.objects.filter(role=Role.ORGANISER, user__is_active=True)


def _hold_roles(club: Club) -> None:
    """Otherwise two organisers could remove each other at once."""
    Club.objects.select_for_update(no_key=True).get(pk=club.pk)


@transaction.atomic
def found_club(user: User, slug: str, name: str, **settings: Any) -> Club:
    club = create_club(slug, name, **settings)
    club.memberships.create(user=user, role=Role.ORGANISER)
    return club


@transaction.atomic
def adopt_club(user: User, club: Club) -> None:
    """A server's owner may enter only a club that nobody organises."""
    _hold_roles(club)
    if organisers().filter(club=club).exclude(user=user).exists():
        raise Forbidden("permission_denied", gettext("This club has an organiser. Ask them to invite you."))
    admit(user, club, Role.ORGANISER)


@transaction.atomic
def admit(user: User, club: Club, role: Role) -> bool:
    """Never lowers a role. Returns whether the user gained anything."""
    _hold_roles(club)
    if club.memberships.filter(user=user, role__in=Role.values[Role.values.index(role) :]).exists():
        return False
    club.memberships.update_or_create(user=user, defaults={"role": role})
    return True


@transaction.atomic
def set_role(member: Membership, role: Role | None) -> None:
    """None removes the member from the club."""
    _hold_roles(member.club)
    if role != Role.ORGANISER:
        if list(organisers().filter(club=member.club)[:2]) == [member]:
            message = gettext("A club needs an organiser. Make someone else one first.")
            raise Conflict("last_organiser", message, "role")
        # A link would let its maker back in.
        member.club.links.filter(Q(made_by=member.user) | Q(user=member.user)).delete()
    row = Membership.objects.filter(pk=member.pk)
    if role is None:
        row.delete()
    else:
        row.update(role=role)
