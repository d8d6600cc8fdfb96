"""Changing a draw by hand, and a league's fixtures."""

from datetime import datetime, time, timedelta
from typing import Any
from uuid import UUID

from django import forms
from django.http import HttpResponse
from django.shortcuts import get_object_or_404
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext, gettext_lazy, ngettext

from avinas_club.pages.addresses import Address, go_back
from avinas_club.pages.club_pages import ClubRequest, club_page
from avinas_club.pages.forms import NOBODY, Choices, Form, id_choice, moment_field, saved, show
from avinas_club.pages.lines import BY_TABLE, Line
from avinas_club.pages.organiser.night.board import watched
from avinas_club.pages.organiser.night.competitions import find_event, is_closed
from avinas_club.pages.organiser.night.live import places_in
from avinas_club.pages.pair_titles import title_of
from common.refusals import NotFound
from common.retries import fingerprint_of
from games.keys import path_of
from games.models import Event, Round, Status
from leagues.formats.base import Format, progress_of
from leagues.operations.drawing import MAX_DAYS_APART, draw_fixtures
from leagues.operations.rounds import reschedule, swap_tables
from leagues.operations.swaps import swap_entrants
from players.abilities import Ability
from players.names import sort_key

EVENING = time(19)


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
        places = places_in(progress, round)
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
        movable = [line for line in lines if not line.match.locked]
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
    byes = [title_of(progress.entrants[rest.key]) for rest in progress.rests if rest.round == number]
    context = {"event": event, "closed": is_closed(event), "round": round, "lines": lines, "byes": byes}
    return show(request, "organiser/night/round.html", **context, **changes)


class FixturesForm(Form):
    action = "fixtures"
    starts_at = moment_field(gettext_lazy("The first of them starts"))
    every_days = forms.IntegerField(
        label=gettext_lazy("Days between rounds"), min_value=1, max_value=MAX_DAYS_APART, initial=7
    )

    def __init__(self, request: ClubRequest, event: Event, rounds: list[Round]) -> None:
        first = datetime.combine(max(event.starts_on, event.club.tonight), EVENING)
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
    listed: dict[int, dict[str, Any]] = {
        round.number: {"round": round, "matches": [], "byes": []} for round in rounds
    }
    for line in watched(event.matches.order_by(*BY_TABLE)):
        link = line.match.undecided and not line.match.locked and Address.of(request, path_of(line.match))
        listed[line.sheet["round"]]["matches"].append((line, link))
    for rest in progress.rests:
        listed[rest.round]["byes"].append(title_of(progress.entrants[rest.key]))
    context = {
        "event": event,
        "closed": is_closed(event),
        "form": form,
        "obstacle": progress.obstacle(),
        "rounds": listed.values(),
        "address": Address.of(request, reverse("front")),
    }
    return show(request, "organiser/night/fixtures.html", **context)
