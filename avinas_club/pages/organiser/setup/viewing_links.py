"""Viewing links, each with a notice to print."""

from uuid import UUID

from django import forms
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.utils.translation import gettext, gettext_lazy
from django.views.decorators.cache import never_cache

from avinas_club.pages.addresses import Address, go_back
from avinas_club.pages.club_pages import ClubRequest, club_page
from avinas_club.pages.forms import Form, pressed, saved, sent_id, show
from common.limits import MAX_NAME
from games.keys import key_of, path_of
from players.abilities import Ability
from players.operations.links import add_viewing_link


class LinkForm(Form):
    name = forms.CharField(
        label=gettext_lazy("Who or what is it for?"),
        help_text=gettext_lazy("For example: our players, or the screen in the hall."),
        max_length=MAX_NAME,
    )

    def save(self) -> str:
        self.made, _ = add_viewing_link(self.request.club, self.cleaned_data["name"], self.new_id)
        return ""


def _revoke(request: ClubRequest) -> str:
    request.club.viewing_links.filter(pk=sent_id(request, "link")).delete()
    return gettext("The link no longer works.")


@never_cache
@club_page(Ability.ORGANISE)
def viewing_links(request: ClubRequest) -> HttpResponse:
    if saved(form := LinkForm(request)):
        return redirect("manage-viewing-link", request.club.slug, form.made.id)
    if pressed(request, {"revoke": _revoke}):
        return go_back(request)
    links = request.club.viewing_links.order_by("created_at")
    return show(request, "organiser/setup/viewing_links.html", form=form, links=links)


@never_cache
@club_page(Ability.ORGANISE)
def viewing_link(request: ClubRequest, id: UUID) -> HttpResponse:
    link = get_object_or_404(request.club.viewing_links, pk=id)
    return show(
        request,
        "organiser/setup/viewing_link.html",
        link=link,
        address=Address.of(request, path_of(link)),
        projector=Address.of(request, reverse("viewing-link-page", args=[key_of(link), "projector/"])),
    )
