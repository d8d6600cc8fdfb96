"""Who came: ticks, guests, new pairs, and a knockout's seeding."""

from random import Random
from typing import Any
from uuid import UUID

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext, gettext_lazy, ngettext

from avinas_club.pages.addresses import go_back
from avinas_club.pages.club_pages import ClubRequest, club_page, find_event
from avinas_club.pages.forms import NOBODY, Choices, Form, id_choice, saved
from avinas_club.pages.organiser.choices import player_choices, regular_pairs
from avinas_club.pages.organiser.new_names import NewNamesForm
from avinas_club.pages.organiser.night.competitions import show_event
from avinas_club.pages.pair_titles import title_of
from avinas_club.pages.rounds import group_name
from common.refusals import Invalid
from games.models import Event
from leagues.draws.groups import NAMES
from leagues.formats.base import Format, progress_of
from leagues.operations.entrants import MAX_ENTRANTS, change_entrant, enter_leaders, set_attendance
from leagues.operations.holding import holding_event
from leagues.operations.leaving import unplayed_by, withdraw
from leagues.queries.events import entrants_of
from leagues.queries.teams import team_names
from players.abilities import Ability
from players.names import clean_name
from players.operations.people import add_pair, add_player

MOST_GUESTS = 100


def _ticks(choices: Choices) -> forms.Field:
    return forms.TypedMultipleChoiceField(choices=choices, coerce=UUID, required=False)


class AttendanceForm(NewNamesForm):
    """Saves the ticks that were changed since `was`, so that two people at the door can both keep the list."""

    action = "attend"
    was = forms.CharField(widget=forms.HiddenInput, required=False)
    guests = forms.CharField(
        label=gettext_lazy("New guests"),
        help_text=gettext_lazy("One name on each line."),
        widget=forms.Textarea({"rows": 2}),
        required=False,
    )
    fixtures = forms.ChoiceField(
        label=gettext_lazy("Their matches that have not begun"),
        choices=[
            ("forfeit", gettext_lazy("Forfeit them: the opponents win")),
            ("void", gettext_lazy("Make them void: they count for nobody")),
            ("keep", gettext_lazy("Leave them as they are")),
        ],
        widget=forms.RadioSelect,
        required=False,
    )

    def __init__(self, request: ClubRequest, progress: Format) -> None:
        super().__init__(request, initial={"was": " ".join(progress.active)})
        self.event, self.progress = progress.event, progress
        entered = [id for entrant in progress.entrants.values() for id in entrant.player_ids]
        self.players = player_choices(request.club, keep=entered)
        self.listed = {
            "player": lambda: self.players,
            "pair": lambda: regular_pairs(request.club, keep=list(progress.entrants)),
            "team": lambda: list(team_names(request.club).items()),
        }[self.event.entered_by]()
        self.fields |= {"present": _ticks(self.listed), "singles": _ticks(self.players)}

    def rows(self) -> list[dict[str, Any]]:
        ticked = set(self["present"].data or () if self.is_bound else self.progress.active)
        left = self.progress.entrants.keys() - set(self.progress.active)
        return [
            {"id": id, "name": name, "ticked": id in ticked, "left": id in left} for id, name in self.listed
        ]

    def single_rows(self) -> list[dict[str, Any]]:
        paired = {str(id) for key in self.progress.active for id in self.progress.entrants[key].player_ids}
        ticked = set(self["singles"].data or ())
        return [
            {"id": id, "name": name, "ticked": id in ticked} for id, name in self.players if id not in paired
        ]

    def save(self) -> str:
        values = self.cleaned_data
        with holding_event(self.request.caller, self.event) as event:
            was, ticked = set(values["was"].split()), [str(id) for id in values["present"]]
            here = [entrant.key for entrant in entrants_of(event).filter(active=True)]
            present = [UUID(key) for key in here if key in ticked or key not in was]
            present += [UUID(key) for key in ticked if key not in was]
            newcomers = self._guests()
            present += self._pair_up(values["singles"] + newcomers) if event.of_pairs else newcomers
            self._see_off(progress_of(event), [key for key in here if UUID(key) not in present])
            entrants = set_attendance(self.request.caller, event, list(dict.fromkeys(present)))
        return headcount(event, sum(entrant.active for entrant in entrants))

    def _see_off(self, progress: Format, leavers: list[str]) -> None:
        """For a league. On a club night, the board offers the same for the one match that is drawn."""
        due = [
            progress.entrants[key] for key in leavers if progress.draws_ahead and unplayed_by(progress, key)
        ]
        if due and not self.cleaned_data["fixtures"]:
            message = gettext("These are still drawn for matches: %(names)s. Say what becomes of those.")
            raise Invalid("required", message % {"names": ", ".join(map(title_of, due))}, "fixtures")
        # All go first, so that a match between two of them is forfeited by both.
        for remedy in ("keep", self.cleaned_data["fixtures"]):
            for entrant in due:
                withdraw(self.request.caller, entrant, remedy)

    def _guests(self) -> list[UUID]:
        names = [
            clean_name(line, "guests") for line in self.cleaned_data["guests"].splitlines() if line.strip()
        ]
        if len(names) > MOST_GUESTS:
            message = gettext("Add at most %(limit)d guests at a time.")
            raise Invalid("max_length", message % {"limit": MOST_GUESTS}, "guests")
        self.require_new(names, "guests")
        return [add_player(self.request.caller, self.request.club, name, guest=True)[0].id for name in names]

    def _pair_up(self, players: list[UUID]) -> list[UUID]:
        if len(players) % 2:
            message = gettext("One player would be left without a partner. Tick one more, or one fewer.")
            raise Invalid("invalid", message, "singles")
        Random(self.new_id.int).shuffle(players)
        return [
            add_pair(self.request.caller, self.request.club, players[n : n + 2])[0].id
            for n in range(0, len(players), 2)
        ]


def headcount(event: Event, n: int) -> str:
    if event.boards:
        return ngettext("%(n)d team is entered.", "%(n)d teams are entered.", n) % {"n": n}
    if event.of_pairs:
        return ngettext("%(n)d pair is here.", "%(n)d pairs are here.", n) % {"n": n}
    return ngettext("%(n)d player is here.", "%(n)d players are here.", n) % {"n": n}


class LeadersForm(Form):
    action = "leaders"
    count = forms.IntegerField(
        label=gettext_lazy("How many pairs from the top of the table"),
        help_text=gettext_lazy("They take the place of those who are ticked now."),
        min_value=2,
        max_value=MAX_ENTRANTS,
        initial=8,
    )

    def save(self) -> str:
        entrants, tied = enter_leaders(self.request.caller, self.instance, self.cleaned_data["count"])
        if tied:
            warning = gettext(
                "These are level for the last places: %(names)s. They were taken in the table’s listed order. "
                "If you settle it otherwise, change the ticks below."
            )
            messages.warning(self.request, warning % {"names": ", ".join(map(title_of, tied))})
        return headcount(self.instance, len(entrants))


class SeedForm(Form):
    action = "seed"
    pair = id_choice(gettext_lazy("Pair"))
    seed = forms.IntegerField(
        label=gettext_lazy("Place in the seeding"),
        help_text=gettext_lazy("Leave it empty to go by the table again."),
        min_value=1,
        max_value=MAX_ENTRANTS,
        required=False,
    )

    def __init__(self, request: ClubRequest, progress: Format) -> None:
        super().__init__(request)
        self.entrants = progress.entrants
        self.offer("pair", [NOBODY, *((key, title_of(self.entrants[key])) for key in progress.active)])
        if groups := NAMES[: progress.event.groups or 0]:
            choices = [("", gettext("By the seeding")), *((name, group_name(name)) for name in groups)]
            self.fields["group"] = forms.ChoiceField(label=gettext("Group"), choices=choices, required=False)

    def save(self) -> str:
        placing = dict(self.cleaned_data)
        change_entrant(self.request.caller, self.entrants[str(placing.pop("pair"))], **placing)
        return gettext("Saved.")


@club_page(Ability.ORGANISE)
def people(request: ClubRequest, id: UUID) -> HttpResponse:
    event = find_event(request, id)
    progress = progress_of(event)
    form = AttendanceForm(request, progress)
    seeding: dict[str, Any] = {}
    if (progress.bracket or event.groups) and not progress.rounds_drawn:
        leaders, seed = LeadersForm(request, event), SeedForm(request, progress)
        if saved(leaders, seed):
            return go_back(request)
        groups = progress.new_groups()
        seeds = [(progress.entrants[key], groups.get(key)) for key in progress.seeding()]
        seeding = {
            "leaders_form": leaders,
            "seed_form": seed,
            "seeds": seeds,
            "table": progress.seeding_scope,
        }
    if saved(form):
        return redirect("manage-event" if "done" in request.POST else "attendance", request.club.slug, id)
    return show_event(request, event, "organiser/night/people.html", form=form, progress=progress, **seeding)
