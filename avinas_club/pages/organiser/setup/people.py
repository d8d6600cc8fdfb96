"""The club's organisers, scorers and viewers."""

from uuid import UUID

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.translation import gettext, gettext_lazy
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from avinas_club.pages.addresses import Address
from avinas_club.pages.club_pages import ClubRequest, club_page
from avinas_club.pages.forms import Form, saved, saved_as, show
from players.abilities import Ability
from players.models import Membership, Role
from players.operations import links
from players.operations.accounts import may_reset_password
from players.operations.members import set_role


def role_field(initial: Role) -> forms.Field:
    return forms.TypedChoiceField(
        label=gettext_lazy("Role"),
        widget=forms.RadioSelect,
        coerce=Role,
        initial=initial,
        choices=[
            (Role.ORGANISER.value, gettext_lazy("Organiser: may do everything")),
            (Role.SCORER.value, gettext_lazy("Scorer: enters results and adds players")),
            (Role.VIEWER.value, gettext_lazy("Viewer: only reads, even in a private club")),
        ],
    )


class RoleForm(Form):
    role = role_field(Role.SCORER)

    def save(self) -> str:
        set_role(self.instance, self.cleaned_data["role"])
        return saved_as(self.instance.user.username)


def _member(request: ClubRequest, id: UUID) -> Membership:
    return get_object_or_404(request.club.memberships.select_related("user"), pk=id)


@club_page(Ability.ORGANISE)
def people(request: ClubRequest) -> HttpResponse:
    club, form = request.club, RoleForm(request)
    if form.is_valid():
        link = links.invite(club, form.cleaned_data["role"], request.caller.user)
        return redirect("manage-link", club.slug, link.id)
    members = club.memberships.select_related("user").order_by("role", "user__username")
    unused = links.live_links().filter(club=club).order_by("expires_at")
    return show(request, "organiser/setup/people.html", form=form, members=members, links=unused)


@club_page(Ability.ORGANISE)
def person(request: ClubRequest, id: UUID) -> HttpResponse:
    member, me = _member(request, id), request.caller.user
    if saved(form := RoleForm(request, member)):
        return _back(request, member)
    may_reset = me is not None and may_reset_password(me, member.user)
    return show(request, "organiser/setup/person.html", form=form, member=member, may_reset=may_reset)


@require_POST
@club_page(Ability.ORGANISE)
def remove(request: ClubRequest, id: UUID) -> HttpResponse:
    member = _member(request, id)
    set_role(member, None)
    messages.success(
        request, gettext("%(name)s has no role in this club now.") % {"name": member.user.username}
    )
    return _back(request, member)


def _back(request: ClubRequest, member: Membership) -> HttpResponse:
    """Someone who has stepped down can no longer open the list."""
    return redirect("front") if member.user == request.user else redirect("manage-people", request.club.slug)


@require_POST
@club_page(Ability.ORGANISE)
def forgotten_password(request: ClubRequest, id: UUID) -> HttpResponse:
    link = links.password_link(_member(request, id).user, request.club, request.caller.user)
    return redirect("manage-link", request.club.slug, link.id)


@never_cache
@club_page(Ability.ORGANISE)
def show_link(request: ClubRequest, id: UUID) -> HttpResponse:
    """Only to its maker, whose links end with their role. Anyone else could keep it and come back by it."""
    link = get_object_or_404(links.live_links(), club=request.club, made_by=request.user, pk=id)
    return show(
        request, "organiser/setup/link.html", link=link, address=Address.of(request, links.link_path(link))
    )


@require_POST
@club_page(Ability.ORGANISE)
def cancel_link(request: ClubRequest, id: UUID) -> HttpResponse:
    if request.club.links.filter(pk=id).delete()[0]:
        messages.success(request, gettext("The link no longer works."))
    return redirect("manage-people", request.club.slug)
