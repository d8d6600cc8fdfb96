"""One's own password and app tokens."""

from uuid import UUID

from django import forms
from django.contrib import messages
from django.contrib.auth import update_session_auth_hash
from django.contrib.auth.decorators import login_required
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.utils.translation import gettext, gettext_lazy
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from avinas_club.pages.club_pages import show_on_form, with_status
from avinas_club.pages.organiser.setup.forms import NewPasswordForm, password_field
from avinas_club.pages.parts import UserRequest, form_page, posted, refusals_on
from common.limits import MAX_NAME
from common.refusals import Refusal, Unidentified
from players.guessing import user_with_password
from players.operations.accounts import change_password
from players.operations.tokens import issue_user_token


class ChangePasswordForm(NewPasswordForm):
    present = password_field(gettext_lazy("Your present password"), "current-password")
    field_order = ["present"]


class AppTokenForm(forms.Form):
    name = forms.CharField(label=gettext_lazy("Which program is it for?"), max_length=MAX_NAME)


@never_cache
@login_required
def account(request: UserRequest) -> HttpResponse:
    user, form = request.user, AppTokenForm(posted(request))
    context = {
        "memberships": user.memberships.select_related("club").order_by("club__slug"),
        "tokens": user.tokens.order_by("created_at"),
    }
    if form.is_valid():
        with refusals_on(form):
            secret = issue_user_token(user, form.cleaned_data["name"])[1]
            return form_page(
                request, "organiser/account/account.html", AppTokenForm(), secret=secret, **context
            )
    return form_page(request, "organiser/account/account.html", form, **context)


@never_cache
@login_required
def password(request: UserRequest) -> HttpResponse:
    user, form = request.user, ChangePasswordForm(posted(request))
    if not form.is_valid():
        return form_page(request, "organiser/account/password.html", form)
    try:
        user_with_password(request, user.username, form.cleaned_data["present"])
        change_password(user, form.cleaned_data["password"])
    except Refusal as refusal:
        if isinstance(refusal, Unidentified):
            form.add_error("present", gettext("This is not your present password."))
        else:
            show_on_form(form, refusal)
        return with_status(render(request, "organiser/account/password.html", {"form": form}), refusal)
    update_session_auth_hash(request, user)
    messages.success(
        request, gettext("Your password is changed. Other browsers and apps must sign in again.")
    )
    return redirect("account")


@require_POST
@login_required(redirect_field_name=None)
def revoke(request: UserRequest, id: UUID) -> HttpResponse:
    if request.user.tokens.filter(pk=id).delete()[0]:
        messages.success(request, gettext("The token no longer works."))
    return redirect("account")


urlpatterns = [
    path("account/", account, name="account"),
    path("account/password/", password, name="account-password"),
    path("account/tokens/<uuid:id>/revoke/", revoke),
]
