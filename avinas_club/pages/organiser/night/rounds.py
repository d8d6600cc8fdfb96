"""Changing a draw by hand, and a league's fixtures."""

from collections import defaultdict
from datetime import datetime, time, timedelta
from typing import Any
from uuid import UUID

from django import forms
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext, gettext_lazy, ngettext

from avinas_club.pages.addresses import Address, go_back
from avinas_club.pages.club_pages import ClubRequest, club_page, find_event
from avinas_club.pages.forms import NOBODY, Choices, Form, id_choice, moment_field, saved
from avinas_club.pages.lines import BY_TABLE, Line
from avinas_club.pages.organiser.night.board import watched
from avinas_club.pages.organiser.night.competitions import is_closed, show_event
from avinas_club.pages.organiser.night.conflicts import level_at_cut
from avinas_club.pages.pair_titles import title_of
from avinas_club.pages.params import paged
from avinas_club.pages.rounds import group_name, round_name, sections_of
from common.refusals import Invalid, NotFound
from common.retries import fingerprint_of
from games.models import Event, Round, Status
from leagues.formats.base import Format, progress_of
from leagues.operations.drawing import MAX_DAYS_APART, draw_fixtures, draw_round
from leagues.operations.entrants import change_entrant
from leagues.operations.rounds import reschedule, swap_tables
from leagues.operations.swaps import swap_entrants
from players.abilities import Ability
from players.names import sort_key

EVENING = time(19)
FIXTURES_ON_A_PAGE = 150


class SwapForm(Form):
    one = id_choice(gettext_lazy("Swap"))
    another = id_choice(gettext_lazy("with"))

    def __init__(self, request: ClubRequest, round: Round, choices: Choices) -> None:
        super().__init__(request, round, auto_id=f"{self.action}_%s")
        self.choices, self.possible = choices, len(choices) > 1
        for name in self.fields:
            self.offer(name, [NOBODY, *choices])

    def seen(self) -> str:
        """Each choice says where that entrant or match is, so a swap made meanwhile shows in them."""
        return fingerprint_of(self.choices)

    @property
    def both(self) -> list[UUID]:
        return [self.cleaned_data["one"], self.cleaned_data["another"]]


class EntrantSwapForm(SwapForm):
    action = "swap_entrants"

    def __init__(self, request: ClubRequest, round: Round, progress: Format, lines: list[Line]) -> None:
        places = {key: at[-1].id if at else None for key, at in progress.places_in(round.number).items()}
        where: dict[UUID | None, str] = {None: gettext("bye")}
        where |= {line.match.id: line.heading for line in lines if line.match.status == Status.SCHEDULED}
        labels = {key: where[place] for key, place in places.items() if place in where}
        if not progress.in_bracket(round):
            labels |= {key: gettext("not in this round") for key in progress.active if key not in places}
        choices = [(key, f"{title_of(progress.entrants[key])} – {label}") for key, label in labels.items()]
        super().__init__(
            request, round, sorted(choices, key=lambda choice: sort_key(choice[1], request.club.language))
        )

    def save(self) -> str:
        swap_entrants(self.request.caller, self.instance, self.both)
        return gettext("They have changed places.")


class TableSwapForm(SwapForm):
    action = "swap_tables"

    def __init__(self, request: ClubRequest, round: Round, lines: list[Line]) -> None:
        # A finished match's table may have been handed on.
        movable = [line for line in lines if line.match.undecided and not line.match.locked]
        super().__init__(
            request, round, [(str(line.match.id), f"{line.heading} – {line.opponents}") for line in movable]
        )

    def save(self) -> str:
        swap_tables(self.request.caller, self.instance, self.both)
        return gettext("The two matches have changed tables.")


class DateForm(Form):
    action = "reschedule"
    starts_at = moment_field(gettext_lazy("Date and time"))

    def save(self) -> str:
        reschedule(self.request.caller, self.instance, self.cleaned_data["starts_at"])
        return gettext("Saved.")


@club_page(Ability.ORGANISE)
def round_page(request: ClubRequest, id: UUID, number: int) -> HttpResponse:
    event = find_event(request, id)
    round, progress = get_object_or_404(event.rounds.all(), number=number), progress_of(event)
    lines = watched(round.matches.order_by(*BY_TABLE))
    changes = {
        "entrants_form": EntrantSwapForm(request, round, progress, lines),
        "tables_form": TableSwapForm(request, round, lines),
        "date_form": DateForm(request, round, auto_id="reschedule_%s"),
    }
    if saved(*changes.values()):
        return go_back(request)
    context = {"round": round, "round_name": round_name(progress, number), "byes": _byes(progress, round)}
    return show_event(request, event, "organiser/night/round.html", lines=lines, **context, **changes)


def _byes(progress: Format, round: Round) -> list[str]:
    return [title_of(progress.entrants[rest.key]) for rest in progress.rests if rest.round == round.number]


class OwnDrawForm(Form):
    """Clubs that draw by cards call out a table for each pair, so that is what is typed."""

    number = forms.IntegerField(widget=forms.HiddenInput)

    def __init__(self, request: ClubRequest, progress: Format) -> None:
        super().__init__(request, initial={"number": progress.next_round})
        self.event = progress.event
        names = {key: title_of(progress.entrants[key]) for key in progress.active}
        self.keys = sorted(names, key=lambda key: sort_key(names[key], request.club.language))
        for key in self.keys:
            widget = forms.TextInput({"inputmode": "numeric", "autocomplete": "off", "class": "short"})
            self.fields[key] = forms.IntegerField(
                label=names[key], min_value=1, required=False, widget=widget
            )

    def save(self) -> str:
        tables, number = defaultdict(list), self.cleaned_data["number"]
        for key in filter(self.cleaned_data.get, self.keys):
            tables[self.cleaned_data[key]].append(UUID(key))
        for table, keys in tables.items():
            if len(keys) != 2:
                message = gettext("Number %(table)d is given to %(count)d. Each number must be given to two.")
                raise Invalid("invalid", message % {"table": table, "count": len(keys)}, str(keys[-1]))
        named = {table.name.rpartition(" ")[2]: table.id for table in self.request.club.tables.all()}
        pairings, wished = [tables[n] for n in sorted(tables)], [named.get(str(n)) for n in sorted(tables)]
        if not draw_round(self.request.caller, self.event, number, pairings=pairings, tables=wished)[1]:
            raise Invalid("invalid", gettext("This round has been drawn since you opened the page."))
        return gettext("Round %(number)d is drawn.") % {"number": number}


class DeciderForm(Form):
    """The order of those who are level, as the organiser has settled it by lot or by a further hand."""

    action = "decide"

    def __init__(self, request: ClubRequest, progress: Format) -> None:
        super().__init__(request)
        self.entrants = {key: progress.entrants[key] for key in level_at_cut(progress)}
        places: Any = [NOBODY, *((place, place) for place in range(1, len(self.entrants) + 1))]
        for key, entrant in self.entrants.items():
            group = entrant.group and group_name(entrant.group)
            self.fields[key] = forms.TypedChoiceField(
                label=title_of(entrant), help_text=group, choices=places, coerce=int
            )

    def save(self) -> str:
        if len(set(self.cleaned_data.values())) < len(self.entrants):
            raise Invalid("invalid", gettext("Give each a different place."))
        for key, entrant in self.entrants.items():
            change_entrant(self.request.caller, entrant, decider=self.cleaned_data[key])
        return gettext("Saved.")


@club_page(Ability.ORGANISE)
def own_draw(request: ClubRequest, id: UUID) -> HttpResponse:
    progress = progress_of(find_event(request, id))
    return _before_a_draw(request, progress, OwnDrawForm(request, progress), "organiser/night/own_draw.html")


@club_page(Ability.ORGANISE)
def settle_cut(request: ClubRequest, id: UUID) -> HttpResponse:
    progress = progress_of(find_event(request, id))
    return _before_a_draw(request, progress, DeciderForm(request, progress), "organiser/night/cut.html")


def _before_a_draw(request: ClubRequest, progress: Format, form: Form, template: str) -> HttpResponse:
    if not form.fields or is_closed(progress.event) or saved(form):
        return redirect("manage-event", request.club.slug, progress.event.id)
    return show_event(request, progress.event, template, form=form, progress=progress)


class FixturesForm(Form):
    action = "fixtures"
    starts_at = moment_field(gettext_lazy("The first of them starts"))
    every_days = forms.IntegerField(
        label=gettext_lazy("Days between rounds"), min_value=1, max_value=MAX_DAYS_APART, initial=7
    )

    def __init__(self, request: ClubRequest, event: Event, rounds: list[Round]) -> None:
        first = datetime.combine(max(event.starts_on, event.club.tonight), event.start_time or EVENING)
        if rounds and rounds[-1].starts_at:
            first = timezone.localtime(rounds[-1].starts_at) + timedelta(days=7)
        super().__init__(request, initial={"starts_at": first})
        self.event = event

    def save(self) -> str:
        n = len(draw_fixtures(self.request.caller, self.event, **self.cleaned_data))
        return ngettext("%(n)d round is drawn and dated.", "%(n)d rounds are drawn and dated.", n) % {"n": n}


@club_page(Ability.ORGANISE)
def fixtures(request: ClubRequest, id: UUID) -> HttpResponse:
    event = find_event(request, id)
    if not event.traits.draws_ahead:
        raise NotFound
    rounds = list(event.rounds.order_by("number"))
    form = FixturesForm(request, event, rounds)
    if saved(form):
        return go_back(request)
    progress = progress_of(event)
    page = paged(request, rounds, max(1, FIXTURES_ON_A_PAGE * len(rounds) // (len(progress.fixtures) or 1)))
    lines = watched(event.matches.filter(round__in=page).order_by(*BY_TABLE))
    listed = [
        {
            "round": round,
            "name": round_name(progress, round.number),
            "sections": sections_of(progress, [line for line in lines if line.round == round.number]),
            "byes": _byes(progress, round),
        }
        for round in page
    ]
    context = {
        "form": form,
        "obstacle": progress.obstacle(),
        "drawn_out": progress.next_bracket,
        "rounds": listed,
        "page": page,
        "address": Address.of(request, reverse("front")),
    }
    return show_event(request, event, "organiser/night/fixtures.html", **context)
