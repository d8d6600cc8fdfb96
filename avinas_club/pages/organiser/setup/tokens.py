"""A club's API tokens, and one's own on the account's page."""

from typing import Any
from uuid import UUID

from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext, gettext_lazy
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from avinas_club.pages.club_pages import ClubRequest, UserRequest, club_page
from avinas_club.pages.forms import Form, show
from avinas_club.pages.organiser.setup.people import role_field
from common.limits import MAX_NAME
from players.abilities import Ability
from players.models import Role
from players.operations.tokens import issue_club_token, issue_user_token


class OwnTokenForm(Form):
    name = forms.CharField(label=gettext_lazy("Which program is it for?"), max_length=MAX_NAME)

    def save(self) -> str:
        return issue_user_token(self.request.user, **self.cleaned_data)[1]  # type: ignore[arg-type]


class ClubTokenForm(OwnTokenForm):
    role = role_field(Role.VIEWER)

    def save(self) -> str:
        return issue_club_token(self.request.club, **self.cleaned_data)[1]


def _page(form: Form, template: str, owner: Any, **context: Any) -> HttpResponse:
    """The secret is shown in the answer itself, since it is stored nowhere."""
    context["tokens"] = owner.tokens.order_by("created_at")
    if secret := form.attempt():
        return render(form.request, template, context | {"form": type(form)(HttpRequest()), "secret": secret})
    return show(form.request, template, form=form, **context)


@never_cache
@login_required
def account(request: UserRequest) -> HttpResponse:
    memberships = request.user.memberships.select_related("club").order_by("club__slug")
    return _page(
        OwnTokenForm(request), "organiser/account/account.html", request.user, memberships=memberships
    )


@never_cache
@club_page(Ability.ORGANISE)
def club_tokens(request: ClubRequest) -> HttpResponse:
    return _page(ClubTokenForm(request), "organiser/setup/tokens.html", request.club)


def _revoke(request: HttpRequest, owner: Any, id: UUID) -> None:
    if owner.tokens.filter(pk=id).delete()[0]:
        messages.success(request, gettext("The token no longer works."))


@require_POST
@login_required(redirect_field_name=None)
def revoke_own_token(request: UserRequest, id: UUID) -> HttpResponse:
    _revoke(request, request.user, id)
    return redirect("account")


@require_POST
@club_page(Ability.ORGANISE)
def revoke_club_token(request: ClubRequest, id: UUID) -> HttpResponse:
    _revoke(request, request.club, id)
    return redirect("manage-tokens", request.club.slug)
