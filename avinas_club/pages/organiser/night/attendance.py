"""Who came: ticks, guests, new pairs, and a knockout's seeding."""

from random import Random
from typing import Any
from uuid import UUID, uuid5

from django import forms
from django.http import HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext, gettext_lazy, ngettext

from avinas_club.pages.addresses import go_back
from avinas_club.pages.club_pages import ClubRequest, club_page
from avinas_club.pages.forms import NOBODY, Choices, Form, id_choice, saved, show
from avinas_club.pages.organiser.choices import player_choices, regular_pairs
from avinas_club.pages.organiser.night.competitions import find_event, is_closed
from avinas_club.pages.pair_titles import title_of
from common.refusals import Invalid
from games.models import Event
from leagues.formats.base import Format, progress_of
from leagues.operations.entrants import MAX_ENTRANTS, change_entrant, enter_leaders, set_attendance
from leagues.operations.holding import holding_event
from leagues.queries.events import entrants_of
from players.abilities import Ability
from players.names import clean_name, search_key
from players.operations.people import add_pair, add_player
from players.queries import roster

MOST_GUESTS = 100


def _ticks(choices: Choices) -> forms.Field:
    return forms.TypedMultipleChoiceField(choices=choices, coerce=UUID, required=False)


class AttendanceForm(Form):
    """Saves the ticks that were changed since `was`, so that two people at the door can both keep the list."""

    action = "attend"
    was = forms.CharField(widget=forms.HiddenInput, required=False)
    guests = forms.CharField(
        label=gettext_lazy("New guests"),
        help_text=gettext_lazy("One name on each line."),
        widget=forms.Textarea({"rows": 2}),
        required=False,
    )

    def __init__(self, request: ClubRequest, progress: Format) -> None:
        super().__init__(request, initial={"was": " ".join(progress.active)})
        self.event, self.progress = progress.event, progress
        entered = [id for entrant in progress.entrants.values() for id in entrant.player_ids]
        self.players = player_choices(request.club, keep=entered)
        self.listed = (
            regular_pairs(request.club, keep=list(progress.entrants)) if self.event.of_pairs else self.players
        )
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
            entrants = set_attendance(self.request.caller, event, list(dict.fromkeys(present)))
        return headcount(event, sum(entrant.active for entrant in entrants))

    def _guests(self) -> list[UUID]:
        club, ids = self.request.club, []
        names = [
            clean_name(line, "guests") for line in self.cleaned_data["guests"].splitlines() if line.strip()
        ]
        if len(names) > MOST_GUESTS:
            message = gettext("Add at most %(limit)d guests at a time.")
            raise Invalid("max_length", message % {"limit": MOST_GUESTS}, "guests")
        for place, name in enumerate(names):
            id = uuid5(self.new_id, str(place))
            if roster(club).filter(search_key=search_key(name)).exclude(pk=id).exists():
                message = gettext(
                    "%(name)s is already on the list. Tick them, or add a surname to tell two apart."
                )
                raise Invalid("name_taken", message % {"name": name}, "guests")
            ids.append(add_player(self.request.caller, club, name, guest=True, id=id)[0].id)
        return ids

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
        entrants = enter_leaders(self.request.caller, self.instance, self.cleaned_data["count"]).entrants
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

    def save(self) -> str:
        entrant = self.entrants[str(self.cleaned_data["pair"])]
        change_entrant(self.request.caller, entrant, seed=self.cleaned_data["seed"])
        return gettext("Saved.")


@club_page(Ability.ORGANISE)
def people(request: ClubRequest, id: UUID) -> HttpResponse:
    event = find_event(request, id)
    progress = progress_of(event)
    form = AttendanceForm(request, progress)
    context: dict[str, Any] = {"form": form, "progress": progress}
    if progress.whole_bracket and not progress.rounds_drawn:
        leaders, seed = LeadersForm(request, event), SeedForm(request, progress)
        if saved(leaders, seed):
            return go_back(request)
        seeds = [progress.entrants[key] for key in progress.seeding()]
        context |= {
            "leaders_form": leaders,
            "seed_form": seed,
            "seeds": seeds,
            "table": progress.seeding_scope,
        }
    if saved(form):
        return redirect("manage-event" if "done" in request.POST else "attendance", request.club.slug, id)
    return show(request, "organiser/night/people.html", event=event, closed=is_closed(event), **context)
