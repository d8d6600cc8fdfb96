"""Signing in, and passwords."""

from typing import Any

from django import forms
from django.contrib import messages
from django.contrib.auth import login, update_session_auth_hash
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.translation import gettext, gettext_lazy
from django.views.decorators.cache import never_cache

from avinas_club.pages.addresses import club_url, way_back
from avinas_club.pages.club_pages import UserRequest, with_status
from avinas_club.pages.forms import Form, refusals_on, show
from avinas_club.pages.presses import UNSENT
from common.refusals import Throttled, Unidentified
from players.guessing import remember_browser, user_with_password
from players.models import Club, Role, User
from players.operations.accounts import change_password

PASSWORD_CHANGED = gettext_lazy("Your password is changed. Other browsers and apps must sign in again.")


def username_field(**options: Any) -> forms.CharField:
    plain = {"autocomplete": "username", "autocapitalize": "none", "spellcheck": "false"}
    label = gettext_lazy("Your sign-in name")
    return forms.CharField(label=label, max_length=150, widget=forms.TextInput(plain), **options)


def password_field(label: Any, autocomplete: str, **options: Any) -> forms.CharField:
    widget = forms.PasswordInput({"autocomplete": autocomplete})
    return forms.CharField(label=label, max_length=1000, strip=False, widget=widget, **options)


class NewPasswordForm(Form):
    password = password_field(
        gettext_lazy("Choose a password"),
        "new-password",
        help_text=gettext_lazy("At least 8 characters. Two or three words together make a good one."),
    )
    again = password_field(gettext_lazy("The same password again"), "new-password")

    def clean_again(self) -> str:
        again: str = self.cleaned_data["again"]
        if self.cleaned_data.get("password", again) != again:
            raise forms.ValidationError(gettext("The two passwords differ. Type both again."))
        return again


class NewAccountForm(NewPasswordForm):
    username = username_field(
        help_text=gettext_lazy("One word, such as your first name. The club will see it.")
    )
    field_order = ["username"]


class ChangePasswordForm(NewPasswordForm):
    present = password_field(gettext_lazy("Your present password"), "current-password")
    field_order = ["present"]


class SignInForm(Form):
    username = username_field()
    password = password_field(gettext_lazy("Password"), "current-password")


def signed_in(request: HttpRequest, user: User, then: str = "") -> HttpResponse:
    login(request, user)
    request.session.set_expiry(None)
    if not then:
        roles = list(user.memberships.select_related("club")[:2])
        then = first_page(roles[0].club, roles[0].role) if len(roles) == 1 else reverse("front")
    response = redirect(then)
    remember_browser(response, user)
    return response


def first_page(club: Club, role: str) -> str:
    return club_url(club, "club" if role == Role.VIEWER else "manage")


# Neither of these saves through the kit, whose transaction would forget a wrong guess.
@never_cache
def sign_in(request: HttpRequest) -> HttpResponse:
    form = SignInForm(request)
    then = reverse("resume-form") if UNSENT in request.session else way_back(request, "next")
    if form.is_valid():
        try:
            return signed_in(request, user_with_password(request, **form.cleaned_data), then)
        except (Unidentified, Throttled) as refusal:
            form.add_error(None, refusal.detail)
            return with_status(show(request, "organiser/account/sign_in.html", form=form), refusal)
    return show(request, "organiser/account/sign_in.html", form=form)


@never_cache
@login_required
def password(request: UserRequest) -> HttpResponse:
    user, form = request.user, ChangePasswordForm(request)
    if form.is_valid():
        try:
            user_with_password(request, user.username, form.cleaned_data["present"])
            with refusals_on(form):
                change_password(user, form.cleaned_data["password"])
                update_session_auth_hash(request, user)
                messages.success(request, str(PASSWORD_CHANGED))
                return redirect("account")
        except Unidentified:
            form.add_error("present", gettext("This is not your present password."))
        except Throttled as refusal:
            form.add_error(None, refusal.detail)
            return with_status(show(request, "organiser/account/password.html", form=form), refusal)
    return show(request, "organiser/account/password.html", form=form)
