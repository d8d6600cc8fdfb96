"""Merging, erasing and exporting one player."""

from uuid import UUID

from django import forms
from django.contrib import messages
from django.http import FileResponse, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext, gettext_lazy

from avinas_club.pages.club_pages import ClubRequest, club_page, own
from avinas_club.pages.forms import Form, saved, show
from avinas_club.pages.organiser.records.questions import described
from avinas_club.pages.params import identifier, paged, searched
from common.refusals import Conflict, Invalid
from games.queries import sat_by
from players.abilities import Ability
from players.models import Player
from players.queries import find_player, roster
from records.exports import matches_download, own_data_download
from records.people.erasing import Finding, erase_player, findings_about
from records.people.merging import merge_players, plan_merge
from records.reading.cells import word_key

MOST_SUGGESTED = 5


KINDS = {
    "note": gettext_lazy("A note"),
    "pair": gettext_lazy("Pair"),
    "table": gettext_lazy("Table"),
    "season": gettext_lazy("Season"),
    "event": gettext_lazy("An event"),
    "team": gettext_lazy("Team"),
    "signup": gettext_lazy("A sign-up"),
    "link": gettext_lazy("A viewing link"),
    "adjustment": gettext_lazy("Reason"),
    "actor": gettext_lazy("History"),
    "import": gettext_lazy("Import"),
    "token": gettext_lazy("API tokens"),
}


class EraseForm(Form):
    mentions = forms.TypedMultipleChoiceField(
        label=gettext_lazy("These texts may name the person. Tick those that do."),
        help_text=gettext_lazy("The others stay as they are."),
        widget=forms.CheckboxSelectMultiple,
        coerce=UUID,
        required=False,
    )
    sure = forms.BooleanField(label=gettext_lazy("I understand that the name cannot be brought back"))

    def prepare(self) -> None:
        found = findings_about(player := self.instance)
        self.certain = list(dict.fromkeys(_quoted(it, it.text) for it in found if it.rest != it.text))
        doubtful = {it.id_for(player): _quoted(it, it.rest) for it in found if it.doubts}
        self.offer("mentions", list(doubtful.items()))
        if not doubtful:
            del self.fields["mentions"]

    def save(self) -> str:
        player = erase_player(self.request.caller, self.instance, self.cleaned_data.get("mentions", ()))[0]
        return gettext("The name is erased. The results now say “%(name)s”.") % {"name": player.name}


def _quoted(found: Finding, text: str) -> str:
    kind = found.where.kind
    return f"{KINDS.get(kind, gettext('A note'))}: {text.partition(':')[2] if kind == 'actor' else text}"


def _player(request: ClubRequest, id: UUID | None) -> Player:
    return own(request, find_player(id) if id else None)


@club_page(Ability.ORGANISE)
def merging(request: ClubRequest, id: UUID) -> HttpResponse:
    player = _player(request, id)
    if "into" not in request.GET:
        return _choosing(request, player)
    into = _player(request, identifier(request, "into"))
    about = {"about_player": described(player), "about_into": described(into)}
    template, context = "organiser/records/merge.html", {"player": player, "into": into, **about}
    try:
        # A second tap finds them already one.
        if request.method == "POST" or (player == into and player.id != id):
            if player != into:
                merge_players(request.caller, player, into.id)
            messages.success(request, gettext("The two records are now one: %(name)s.") % {"name": into.name})
            return redirect("manage-player", request.club.slug, into.id)
        return render(request, template, context | {"merge": plan_merge(player, into.id)})
    except (Conflict, Invalid) as refusal:
        return render(request, template, context | {"obstacle": refusal.detail}, status=refusal.status)


def _choosing(request: ClubRequest, player: Player) -> HttpResponse:
    search = searched(request)
    others = roster(request.club, search).filter(erased=False).exclude(pk=player.pk)
    spelled = [] if search else others.select_related("club")
    alike = [other for other in spelled if word_key(other.name) == word_key(player.name)][:MOST_SUGGESTED]
    context = {"player": player, "search": search, "alike": [(it, described(it)) for it in alike]}
    return render(request, "organiser/records/merge_with.html", context | {"page": paged(request, others)})


@club_page(Ability.ORGANISE)
def erasing(request: ClubRequest, id: UUID) -> HttpResponse:
    player = _player(request, id)
    if saved(form := EraseForm(request, player)):
        return redirect("manage-players", request.club.slug)
    return show(request, "organiser/records/erase.html", form=form, player=player, about=described(player))


@club_page(Ability.ORGANISE)
def own_data(request: ClubRequest, id: UUID) -> HttpResponse:
    return render(request, "organiser/records/own_data.html", {"player": _player(request, id)})


@club_page(Ability.ORGANISE)
def own_data_file(request: ClubRequest, id: UUID) -> FileResponse:
    return own_data_download(_player(request, id))


@club_page(Ability.ORGANISE)
def own_matches(request: ClubRequest, id: UUID) -> HttpResponse:
    return matches_download(
        request.club, "xlsx", request.club.matches.filter(sat_by(_player(request, id).id))
    )
