"""The club's pairs."""

from typing import Any
from uuid import UUID

from django import forms
from django.contrib import messages
from django.db.models import Q
from django.http import Http404, HttpResponse
from django.shortcuts import redirect
from django.urls import path
from django.utils.translation import gettext, gettext_lazy

from avinas_club.pages.club_pages import ClubRequest, club_page
from avinas_club.pages.pair_titles import title_of
from avinas_club.pages.parts import form_page, paged, posted, refusals_on, searched
from common.limits import MAX_NAME
from players.models import Club, Role
from players.names import search_key
from players.operations.people import add_pair, rename_pair
from players.queries import find_pair, pair_names, pairs_of, player_names, roster


class PairNameForm(forms.Form):
    name = forms.CharField(
        label=gettext_lazy("The pair’s name"),
        help_text=gettext_lazy("Leave it empty to call the pair after its players."),
        max_length=MAX_NAME,
        required=False,
    )


class PairForm(PairNameForm):
    def __init__(self, players: list[tuple[UUID, str]], data: Any) -> None:
        super().__init__(data)
        for name, label in (("first", gettext("One player")), ("second", gettext("Their partner"))):
            self.fields[name] = forms.TypedChoiceField(
                label=label, choices=[("", "—"), *players], coerce=UUID
            )
        self.order_fields(["first", "second"])


@club_page(Role.SCORER)
def pairs(request: ClubRequest) -> HttpResponse:
    club, search = request.club, searched(request)
    players = list(roster(club).filter(erased=False).values_list("id", "name"))
    form = PairForm(players, posted(request))
    if form.is_valid():
        given = form.cleaned_data
        with refusals_on(form):
            pair, created = add_pair(request.caller, club, [given["first"], given["second"]], given["name"])
            if created:
                messages.success(request, gettext("“%(name)s” is saved.") % {"name": title_of(pair)})
            else:
                messages.warning(
                    request, gettext("These two are already a pair: %(name)s") % {"name": title_of(pair)}
                )
            return redirect(request.path)
    page = paged(request, _pair_ids(club, search))
    shown = pairs_of(club).in_bulk(list(page))
    rows = [shown[id] for id in page if id in shown]
    return form_page(
        request,
        "organiser/setup/pairs.html",
        form,
        page=page,
        pairs=rows,
        search=search,
        can_pair=players[1:],
    )


def _pair_ids(club: Club, search: str) -> list[UUID]:
    """In the club's alphabet; found by the pair's own name or by either player's."""
    labels = {UUID(id): label for id, label in pair_names(club, player_names(club)).items()}
    if not search:
        return list(labels)
    people, words = roster(club, search), search_key(search).split()
    theirs = set(club.pairs.filter(Q(first__in=people) | Q(second__in=people)).values_list("id", flat=True))
    return [id for id in labels if id in theirs or all(word in search_key(labels[id]) for word in words)]


@club_page(Role.ORGANISER)
def pair(request: ClubRequest, id: UUID) -> HttpResponse:
    found = find_pair(id)
    if found is None or found.club_id != request.club.id:
        raise Http404
    form = PairNameForm(posted(request), initial={"name": found.name})
    if form.is_valid():
        with refusals_on(form):
            label = title_of(rename_pair(request.caller, found, form.cleaned_data["name"]))
            messages.success(request, gettext("“%(name)s” is saved.") % {"name": label})
            return redirect("manage-pairs", request.club.slug)
    return form_page(request, "organiser/setup/pair.html", form, pair=found)


urlpatterns = [
    path("c/<slug:club>/manage/pairs/", pairs, name="manage-pairs"),
    path("c/<slug:club>/manage/pairs/<uuid:id>/", pair, name="manage-pair"),
]
