"""The club's API tokens."""

from uuid import UUID

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect
from django.urls import path
from django.utils.translation import gettext
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from avinas_club.pages.club_pages import ClubRequest, club_page
from avinas_club.pages.organiser.setup.account import AppTokenForm
from avinas_club.pages.organiser.setup.people import RoleForm
from avinas_club.pages.parts import form_page, posted, refusals_on
from players.models import Role
from players.operations.tokens import issue_club_token


class TokenForm(RoleForm, AppTokenForm):
    pass


@never_cache
@club_page(Role.ORGANISER)
def tokens(request: ClubRequest) -> HttpResponse:
    form, blank = TokenForm(posted(request)), TokenForm(initial={"role": Role.VIEWER})
    rows = request.club.tokens.order_by("created_at")
    if form.is_valid():
        with refusals_on(form):
            secret = issue_club_token(request.club, **form.cleaned_data)[1]
            return form_page(request, "organiser/setup/tokens.html", blank, tokens=rows, secret=secret)
    return form_page(request, "organiser/setup/tokens.html", form if form.is_bound else blank, tokens=rows)


@require_POST
@club_page(Role.ORGANISER)
def revoke(request: ClubRequest, id: UUID) -> HttpResponse:
    if request.club.tokens.filter(pk=id).delete()[0]:
        messages.success(request, gettext("The token no longer works."))
    return redirect("manage-tokens", request.club.slug)


urlpatterns = [
    path("c/<slug:club>/manage/tokens/", tokens, name="manage-tokens"),
    path("c/<slug:club>/manage/tokens/<uuid:id>/revoke/", revoke),
]
