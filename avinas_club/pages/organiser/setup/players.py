"""The club's list of players."""

from uuid import UUID, uuid4

from django import forms
from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import redirect
from django.urls import path
from django.utils.translation import gettext, gettext_lazy, ngettext

from avinas_club.pages.club_pages import ClubRequest, club_page
from avinas_club.pages.parts import form_page, once_field, paged, posted, refusals_on, searched
from common.limits import MAX_NAME
from players.models import Role
from players.operations.people import add_players, change_player
from players.queries import find_player, roster


class NamesForm(forms.Form):
    names = forms.CharField(
        label=gettext_lazy("Names, one on each line"),
        help_text=gettext_lazy("You can paste a column from a spreadsheet."),
        widget=forms.Textarea({"rows": 5, "autocapitalize": "words", "spellcheck": "false"}),
    )
    namesakes = forms.BooleanField(
        label=gettext_lazy("Add even if the name is already listed"), required=False
    )
    once = once_field()


class PlayerForm(forms.Form):
    name = forms.CharField(label=gettext_lazy("The player’s name"), max_length=MAX_NAME)
    guest = forms.BooleanField(label=gettext_lazy("A guest, not a regular player"), required=False)


@club_page(Role.SCORER)
def players(request: ClubRequest) -> HttpResponse:
    form = NamesForm(posted(request))
    if form.is_valid():
        given = form.cleaned_data
        with refusals_on(form):
            lines, batch = given["names"].splitlines(), given["once"] or uuid4()
            _report(
                request,
                *add_players(request.caller, request.club, lines, batch, namesakes=given["namesakes"]),
            )
            return redirect(request.path)
    search = searched(request)
    page = paged(request, roster(request.club, search).filter(erased=False))
    return form_page(request, "organiser/setup/players.html", form, page=page, search=search)


def _report(request: ClubRequest, added: list[str], listed: list[str]) -> None:
    if count := len(added):
        message = ngettext("%(count)d player was added.", "%(count)d players were added.", count)
        messages.success(request, message % {"count": count})
    if listed:
        names = ", ".join(listed[:10]) + ("…" if listed[10:] else "")
        messages.warning(request, gettext("Already listed, so not added again: %(names)s") % {"names": names})


@club_page(Role.ORGANISER)
def player(request: ClubRequest, id: UUID) -> HttpResponse:
    found = find_player(id)
    if found is None or found.club_id != request.club.id:
        raise Http404
    form = PlayerForm(posted(request), initial={"name": found.name, "guest": found.guest})
    if form.is_valid():
        with refusals_on(form):
            changed = change_player(request.caller, found, **form.cleaned_data)
            messages.success(request, gettext("“%(name)s” is saved.") % {"name": changed.name})
            return redirect("manage-players", request.club.slug)
    return form_page(request, "organiser/setup/player.html", form, player=found)


urlpatterns = [
    path("c/<slug:club>/manage/players/", players, name="manage-players"),
    path("c/<slug:club>/manage/players/<uuid:id>/", player, name="manage-player"),
]
