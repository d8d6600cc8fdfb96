"""The club's teams."""

from typing import Any
from uuid import UUID

from django import forms
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.translation import gettext, gettext_lazy, pgettext_lazy

from avinas_club.pages.addresses import way_back
from avinas_club.pages.club_pages import ClubRequest, club_page
from avinas_club.pages.forms import NOBODY, Form, id_choice, removed, saved, saved_as, show
from avinas_club.pages.organiser.choices import player_choices
from common.limits import MAX_NAME
from common.refusals import Invalid
from leagues.models import Team
from leagues.operations.event_settings import MAX_PLACE
from leagues.operations.teams import add_team, change_team, remove_team
from leagues.queries.teams import teams_of
from players.abilities import Ability
from players.names import sort_key
from players.operations.people import add_pair

FEWEST_BOARDS = 3
SPARE_RESERVES = 2


class TeamForm(Form):
    """There is always room for one more board and two more reserves."""

    name = forms.CharField(label=pgettext_lazy("title", "Name"), max_length=MAX_NAME)
    venue = forms.CharField(label=gettext_lazy("Home venue"), max_length=MAX_PLACE, required=False)

    def prepare(self) -> None:
        team = self.instance
        pairs, reserves = (team.pairs, team.reserves) if team else ([], [])
        self.players = player_choices(
            self.request.club, keep=[each.id for each in team.players] if team else ()
        )
        self.boards = [
            (f"board_{n}_1", f"board_{n}_2") for n in range(1, max(FEWEST_BOARDS, len(pairs) + 1) + 1)
        ]
        self.reserves = [f"reserve_{n}" for n in range(1, len(reserves) + SPARE_RESERVES + 1)]
        for number, (one, other) in enumerate(self.boards, 1):
            self._add(one, gettext("Board %(number)d") % {"number": number})
            self._add(other, gettext("Their partner"))
        for name in self.reserves:
            self._add(name, gettext("Reserve"))
        for names, pair in zip(self.boards, pairs, strict=False):
            self.initial.update({name: player.id for name, player in zip(names, pair.players, strict=True)})
        self.initial.update({name: player.id for name, player in zip(self.reserves, reserves, strict=False)})

    def _add(self, name: str, label: str) -> None:
        self.fields[name] = id_choice(label, [NOBODY, *self.players], required=False)

    def save(self) -> str:
        caller, club, values = self.request.caller, self.request.club, self.cleaned_data
        given: dict[str, Any] = {"name": values["name"], "venue": values["venue"], "pairs": []}
        given["reserves"] = [values[name] for name in self.reserves if values[name]]
        for one, other in self.boards:
            if bool(values[one]) != bool(values[other]):
                raise Invalid("required", gettext("A pair is two players."), other if values[one] else one)
            if values[one]:
                given["pairs"].append(add_pair(caller, club, [values[one], values[other]])[0].id)
        if self.instance:
            return saved_as(change_team(caller, self.instance, **given).name)
        return saved_as(add_team(caller, club, id=self.new_id, **given)[0].name)


@club_page(Ability.ORGANISE)
def teams(request: ClubRequest) -> HttpResponse:
    if saved(form := TeamForm(request)):
        return redirect(request.get_full_path())
    listed = sorted(teams_of(request.club), key=lambda team: sort_key(team.name, request.club.language))
    return show(request, "organiser/setup/teams.html", form=form, teams=listed, back=way_back(request))


@club_page(Ability.ORGANISE)
def team(request: ClubRequest, id: UUID) -> HttpResponse:
    found: Team = get_object_or_404(teams_of(request.club), pk=id)
    form = TeamForm(request, found)
    if removed(request, remove_team, found) or saved(form):
        return redirect("manage-teams", request.club.slug)
    return show(request, "organiser/setup/team.html", form=form, team=found)
