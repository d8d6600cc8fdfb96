"""Signing in and out."""

from django import forms
from django.contrib.auth import login
from django.contrib.auth.views import LogoutView
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import render
from django.urls import path, reverse
from django.utils.http import url_has_allowed_host_and_scheme
from django.utils.translation import gettext_lazy
from django.views.decorators.cache import never_cache

from avinas_club.pages.club_pages import with_status
from avinas_club.pages.organiser.setup.forms import password_field, username_field
from avinas_club.pages.parts import form_page, posted
from common.refusals import Refusal
from players.guessing import remember_browser, user_with_password
from players.models import Role, User


class SignInForm(forms.Form):
    username = username_field()
    password = password_field(gettext_lazy("Password"), "current-password")


def signed_in(request: HttpRequest, user: User, then: str = "") -> HttpResponse:
    login(request, user)
    response = HttpResponseRedirect(then or _first_page(user))
    remember_browser(response, user)
    return response


def _first_page(user: User) -> str:
    match list(user.memberships.values_list("club__slug", "role")[:2]):
        case [(slug, Role.VIEWER)]:
            return f"/c/{slug}/"
        case [(slug, _)]:
            return reverse("manage", args=[slug])
        case _:
            return "/"


@never_cache
def sign_in(request: HttpRequest) -> HttpResponse:
    then = request.GET.get("next", "")
    if not (then.startswith("/") and then.isprintable() and url_has_allowed_host_and_scheme(then, None)):
        then = ""
    form = SignInForm(posted(request))
    if form.is_valid():
        try:
            return signed_in(request, user_with_password(request, **form.cleaned_data), then)
        except Refusal as refusal:
            form.add_error(None, refusal.detail)
            return with_status(render(request, "organiser/account/sign_in.html", {"form": form}), refusal)
    return form_page(request, "organiser/account/sign_in.html", form)


urlpatterns = [
    path("sign-in/", sign_in, name="sign-in"),
    path("sign-out/", LogoutView.as_view(next_page="/"), name="sign-out"),
]
