"""Changing a draw by hand, and a league's fixtures."""

from datetime import datetime, time, timedelta
from typing import Any
from uuid import UUID

from django import forms
from django.http import HttpResponse, HttpResponseRedirect
from django.utils import timezone
from django.utils.translation import gettext, gettext_lazy, ngettext

from avinas_club.pages.club_pages import ClubRequest, club_page
from avinas_club.pages.organiser.night.board import BY_TABLE, Card, cards_of, watched
from avinas_club.pages.organiser.night.choices import Choices
from avinas_club.pages.organiser.night.competitions import find_event, is_closed
from avinas_club.pages.organiser.night.live import places_in
from avinas_club.pages.organiser.night.submitting import (
    Form,
    go_back,
    id_choice,
    moment_field,
    one_of,
    saved,
    sent,
    show,
)
from avinas_club.pages.pair_titles import title_of
from avinas_club.pages.parts import Address
from common.refusals import NotFound
from games.keys import path_of
from games.models import Event, Round, Status
from leagues.operations.drawing import MAX_DAYS_APART, draw_fixtures
from leagues.operations.rounds import reschedule, swap_tables
from leagues.operations.swaps import swap_entrants
from leagues.queries.progress import Progress
from players.models import Role
from players.names import sort_key

EVENING = time(19)


class RoundForm(Form):
    action: str

    def __init__(self, request: ClubRequest, round: Round) -> None:
        super().__init__(sent(request, self.action), auto_id=f"{self.action}_%s")
        self.request, self.round = request, round


class SwapForm(RoundForm):
    def offer(self, choices: Choices) -> None:
        self.possible = len(choices) > 1
        for name, label in (("one", gettext("Swap")), ("another", gettext("with"))):
            self.fields[name] = id_choice(label, choices=[("", "—"), *choices])

    @property
    def both(self) -> list[UUID]:
        return [self.cleaned_data["one"], self.cleaned_data["another"]]


class EntrantSwapForm(SwapForm):
    action = "swap_entrants"

    def __init__(self, request: ClubRequest, round: Round, progress: Progress, cards: list[Card]) -> None:
        super().__init__(request, round)
        places = places_in(progress, round)
        where: dict[UUID | None, str] = {None: gettext("bye")}
        where |= {card.match.id: card.table for card in cards if card.match.status == Status.SCHEDULED}
        labels = {key: where[place] for key, place in places.items() if place in where}
        if progress.event.format != Event.Format.KNOCKOUT:
            labels |= {key: gettext("not in this round") for key in progress.active if key not in places}
        choices = [(key, f"{title_of(progress.entrants[key])} – {label}") for key, label in labels.items()]
        self.offer(sorted(choices, key=lambda choice: sort_key(choice[1], request.club.language)))

    def save(self) -> str:
        swap_entrants(self.request.caller, self.round, self.both)
        return gettext("They have changed places.")


class TableSwapForm(SwapForm):
    action = "swap_tables"

    def __init__(self, request: ClubRequest, round: Round, cards: list[Card]) -> None:
        super().__init__(request, round)
        movable = [card for card in cards if not card.match.locked]
        self.offer([(str(card.match.id), f"{card.table} – {card.opponents}") for card in movable])

    def save(self) -> str:
        swap_tables(self.request.caller, self.round, self.both)
        return gettext("The two matches have changed tables.")


class DateForm(RoundForm):
    action = "reschedule"
    starts_at = moment_field(gettext_lazy("Date and time"))

    def __init__(self, request: ClubRequest, round: Round) -> None:
        super().__init__(request, round)
        self.fields["starts_at"].initial = round.starts_at

    def save(self) -> str:
        reschedule(self.request.caller, self.round, self.cleaned_data["starts_at"])
        return gettext("Saved.")


@club_page(Role.ORGANISER)
def round_page(request: ClubRequest, id: UUID, number: int) -> HttpResponse:
    event = find_event(request, id)
    round, progress = one_of(event.rounds.all(), number=number), Progress(event)
    cards = cards_of(watched(round.matches.order_by(*BY_TABLE)))
    changes = {
        "entrants_form": EntrantSwapForm(request, round, progress, cards),
        "tables_form": TableSwapForm(request, round, cards),
        "date_form": DateForm(request, round),
    }
    if saved(request, *changes.values()):
        return go_back(request)
    byes = [title_of(progress.entrants[rest.key]) for rest in progress.rests if rest.round == number]
    context = {"event": event, "closed": is_closed(event), "round": round, "cards": cards, "byes": byes}
    return show(request, "organiser/night/round.html", context | changes)


class FixturesForm(Form):
    action = "fixtures"
    starts_at = moment_field(gettext_lazy("The first of them starts"))
    every_days = forms.IntegerField(
        label=gettext_lazy("Days between rounds"), min_value=1, max_value=MAX_DAYS_APART, initial=7
    )

    def __init__(self, request: ClubRequest, event: Event, rounds: list[Round]) -> None:
        first = datetime.combine(max(event.starts_on, timezone.localdate()), EVENING)
        if rounds and rounds[-1].starts_at:
            first = timezone.localtime(rounds[-1].starts_at) + timedelta(days=7)
        super().__init__(sent(request, self.action), initial={"starts_at": first})
        self.request, self.event = request, event

    def save(self) -> str:
        n = len(draw_fixtures(self.request.caller, self.event, **self.cleaned_data))
        return ngettext("%(n)d round is drawn and dated.", "%(n)d rounds are drawn and dated.", n) % {"n": n}


@club_page(Role.ORGANISER)
def fixtures(request: ClubRequest, id: UUID) -> HttpResponse:
    event = find_event(request, id)
    if event.format != Event.Format.ROUND_ROBIN:
        raise NotFound
    rounds = list(event.rounds.order_by("number"))
    form = FixturesForm(request, event, rounds)
    if saved(request, form):
        return HttpResponseRedirect(request.path)
    progress = Progress(event)
    listed: dict[int, dict[str, Any]] = {
        round.number: {"round": round, "matches": [], "byes": []} for round in rounds
    }
    for card in cards_of(watched(event.matches.order_by(*BY_TABLE))):
        link = card.match.undecided and not card.match.locked and Address.of(request, path_of(card.match))
        listed[card.sheet["round"]]["matches"].append((card, link))
    for rest in progress.rests:
        listed[rest.round]["byes"].append(title_of(progress.entrants[rest.key]))
    context = {
        "event": event,
        "closed": is_closed(event),
        "form": form,
        "obstacle": progress.obstacle(),
        "rounds": listed.values(),
        "address": Address.of(request, "/"),
    }
    return show(request, "organiser/night/fixtures.html", context)
