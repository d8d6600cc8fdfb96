"""Opening a one-time link. Only a POST uses it up, since chat programs open links to preview them."""

from django.contrib import messages
from django.contrib.auth import logout
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache

from avinas_club.pages.addresses import way_back
from avinas_club.pages.forms import refusals_on, show
from avinas_club.pages.language import use_language
from avinas_club.pages.organiser.setup.account import (
    PASSWORD_CHANGED,
    NewAccountForm,
    NewPasswordForm,
    first_page,
    signed_in,
)
from avinas_club.pages.organiser.setup.clubs import NewClubForm
from common.refusals import NotFound
from players.models import Club, Link, User
from players.operations import links
from players.operations.accounts import DEMO


class FirstRunForm(NewAccountForm, NewClubForm):
    field_order = [*NewClubForm.base_fields, "username"]


@never_cache
def open_link(request: HttpRequest, secret: str) -> HttpResponse:
    try:
        link = links.find_link(secret)
        if link.club:
            use_language(request, link.club.language)
        if link.user:
            return _new_password(request, link, link.user)
        return _invitation(request, link, link.club) if link.club else _first_account(request, link)
    except NotFound:
        return render(request, "organiser/account/dead_link.html", status=404)


def _first_account(request: HttpRequest, link: Link) -> HttpResponse:
    has_clubs = Club.objects.exclude(slug=DEMO).exists()
    form = (NewAccountForm if has_clubs else FirstRunForm)(request)
    if form.is_valid():
        with refusals_on(form):
            club = form.club() if isinstance(form, FirstRunForm) else None
            given = form.cleaned_data
            owner = links.become_owner(link, given["username"], given["password"], club)
            return signed_in(request, owner, way_back(request, "next"))
    return show(request, "organiser/account/first_run.html", form=form)


def _invitation(request: HttpRequest, link: Link, club: Club) -> HttpResponse:
    user, form = request.user, NewAccountForm(request)
    home = first_page(club, link.role)
    if "sign_out" in request.POST:
        logout(request)
        return redirect(request.path)
    if form.is_bound and isinstance(user, User):
        links.accept_invitation(link, user)
        return redirect(home)
    if form.is_valid():
        with refusals_on(form):
            given = form.cleaned_data
            return signed_in(request, links.join_as_new(link, given["username"], given["password"]), home)
    return show(request, "organiser/account/invitation.html", form=form, link=link)


def _new_password(request: HttpRequest, link: Link, user: User) -> HttpResponse:
    form = NewPasswordForm(request)
    if form.is_valid():
        with refusals_on(form):
            links.reset_password(link, user, form.cleaned_data["password"])
            messages.success(request, str(PASSWORD_CHANGED))
            return signed_in(request, user, way_back(request, "next"))
    return show(request, "organiser/account/new_password.html", form=form, link=link)
