"""The club's players and pairs."""

from uuid import UUID

from django import forms
from django.contrib import messages
from django.db.models import F, Q, QuerySet
from django.db.models.functions import Greatest, Least
from django.db.models.lookups import Exact
from django.http import HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext, gettext_lazy, ngettext

from avinas_club.pages.addresses import go_back
from avinas_club.pages.club_pages import ClubRequest, club_page, own
from avinas_club.pages.forms import NOBODY, Form, id_choice, removed, saved, saved_as, show
from avinas_club.pages.organiser.choices import player_choices
from avinas_club.pages.organiser.new_names import NewNamesForm
from avinas_club.pages.pair_titles import title_of
from avinas_club.pages.params import found_by, paged, searched
from common.limits import MAX_NAME
from players.abilities import Ability
from players.models import Club, Pair
from players.names import search_key, tidy
from players.operations.people import (
    MOST_AT_ONCE,
    add_pair,
    add_players,
    change_player,
    remove_pair,
    remove_player,
    rename_pair,
)
from players.queries import find_pair, find_player, pairs_of, roster


class NamesForm(NewNamesForm):
    names = forms.CharField(
        label=gettext_lazy("Names, one on each line"),
        help_text=gettext_lazy("You can paste a column from a spreadsheet."),
        widget=forms.Textarea({"rows": 5, "autocapitalize": "words", "spellcheck": "false"}),
    )
    namesakes = forms.BooleanField(
        label=gettext_lazy("Add even if the name is already listed"), required=False
    )

    def save(self) -> str:
        lines, namesakes = self.cleaned_data["names"].splitlines(), self.cleaned_data["namesakes"]
        if not namesakes:
            # The same name again is passed over, with a word of its own.
            taken = {name.casefold() for name in roster(self.request.club).values_list("name", flat=True)}
            new = {tidy(line).casefold(): line for line in lines[:MOST_AT_ONCE]}
            self.require_new((line for key, line in new.items() if key not in taken), "names")
        added, listed = add_players(
            self.request.caller, self.request.club, lines, self.new_id, namesakes=namesakes
        )
        if listed:
            names = ", ".join(listed[:10]) + ("…" if listed[10:] else "")
            warning = gettext("Already listed, so not added again: %(names)s")
            messages.warning(self.request, warning % {"names": names})
        message = ngettext("%(count)d player was added.", "%(count)d players were added.", len(added))
        return message % {"count": len(added)} if added else ""


class PlayerForm(NewNamesForm):
    name = forms.CharField(label=gettext_lazy("The player’s name"), max_length=MAX_NAME)
    guest = forms.BooleanField(label=gettext_lazy("A guest, not a regular player"), required=False)

    def save(self) -> str:
        name, guest = self.cleaned_data["name"], self.cleaned_data["guest"]
        if search_key(name) != self.instance.search_key:
            self.require_new([name], "name", but=self.instance.id)
        return saved_as(change_player(self.request.caller, self.instance, name=name, guest=guest).name)


class PairNameForm(Form):
    name = forms.CharField(
        label=gettext_lazy("The pair’s name"),
        help_text=gettext_lazy("Leave it empty to call the pair after its players."),
        max_length=MAX_NAME,
        required=False,
    )

    def save(self) -> str:
        return saved_as(title_of(rename_pair(self.request.caller, self.instance, self.cleaned_data["name"])))


class PairForm(PairNameForm):
    def prepare(self) -> None:
        self.players = player_choices(self.request.club)
        for name, label in (("first", gettext("One player")), ("second", gettext("Their partner"))):
            self.fields[name] = id_choice(label, [NOBODY, *self.players])
        self.order_fields(["first", "second"])

    def save(self) -> str:
        given = self.cleaned_data
        pair, created = add_pair(
            self.request.caller, self.request.club, [given["first"], given["second"]], given["name"]
        )
        if not created:
            warning = gettext("These two are already a pair: %(name)s")
            messages.warning(self.request, warning % {"name": title_of(pair)})
        return saved_as(title_of(pair)) if created else ""


@club_page(Ability.KEEP_BOOKS)
def players(request: ClubRequest) -> HttpResponse:
    if saved(form := NamesForm(request)):
        return go_back(request)
    search = searched(request)
    page = paged(request, roster(request.club, search).filter(erased=False))
    return show(request, "organiser/setup/players.html", form=form, page=page, search=search)


@club_page(Ability.ORGANISE)
def player(request: ClubRequest, id: UUID) -> HttpResponse:
    form = PlayerForm(request, own(request, find_player(id)))
    if removed(request, remove_player, form.instance) or saved(form):
        return redirect("manage-players", request.club.slug)
    return show(request, "organiser/setup/player.html", form=form, player=form.instance)


@club_page(Ability.KEEP_BOOKS)
def pairs(request: ClubRequest) -> HttpResponse:
    if saved(form := PairForm(request)):
        return go_back(request)
    search = searched(request)
    page = paged(request, _pairs(request.club, search))
    return show(request, "organiser/setup/pairs.html", form=form, page=page, search=search)


def _pairs(club: Club, search: str) -> QuerySet[Pair]:
    """Those with a name first, then by their players' alphabet; found by the pair's own name or by either player's."""
    partners = ("first__sort_key", "second__sort_key")
    pairs = pairs_of(club).order_by(Exact(F("name"), ""), "name", Least(*partners), Greatest(*partners), "id")
    if not search:
        return pairs
    people, is_found = roster(club, search), found_by(search)
    named = pairs.exclude(name="").values_list("id", "name")
    called = [id for id, name in named if is_found(name)]
    return pairs.filter(Q(first__in=people) | Q(second__in=people) | Q(pk__in=called))


@club_page(Ability.ORGANISE)
def pair(request: ClubRequest, id: UUID) -> HttpResponse:
    form = PairNameForm(request, own(request, find_pair(id)))
    if removed(request, remove_pair, form.instance) or saved(form):
        return redirect("manage-pairs", request.club.slug)
    return show(request, "organiser/setup/pair.html", form=form, pair=form.instance)
