"""The buttons of a night's board."""

from collections.abc import Callable
from datetime import timedelta
from typing import Any

from django.utils import timezone
from django.utils.translation import gettext, gettext_lazy

from avinas_club.pages.club_pages import ClubRequest
from avinas_club.pages.forms import out_of_date, sent_row
from games.models import Event, Round
from leagues.operations import brackets, leaving
from leagues.operations.clock import call_time, set_clock
from leagues.operations.drawing import draw_round
from leagues.operations.event_settings import MAX_MINUTES
from leagues.operations.rounds import lock_round, take_back

Button = Callable[[ClubRequest, Event], str]
MORE_MINUTES = 5


def _sent_number(request: ClubRequest, name: str, most: int = 10_000) -> int:
    text = request.POST.get(name, "")
    if not (text.isascii() and text.isdecimal() and len(text) < 9 and int(text) <= most):
        raise out_of_date()
    return int(text)


def _sent_round(request: ClubRequest, event: Event) -> Round:
    """By its id: another may have been drawn under the same number since the page was."""
    return sent_row(request, "round", event.rounds.all())


def _draw(request: ClubRequest, event: Event) -> str:
    number = _sent_number(request, "number")
    draw_round(request.caller, event, number)
    return gettext("Round %(number)d is drawn.") % {"number": number}


def _start_clock(request: ClubRequest, event: Event) -> str:
    length = timedelta(minutes=_sent_number(request, "minutes", MAX_MINUTES))
    set_clock(request.caller, _sent_round(request, event), timezone.now() + length)
    return gettext("The clock is running.")


def _on_round(message: Any, operation: Callable[..., None], *arguments: Any, **options: Any) -> Button:
    def press(request: ClubRequest, event: Event) -> str:
        operation(request.caller, _sent_round(request, event), *arguments, **options)
        return str(message)

    return press


def _settle(remedy: brackets.Remedy, message: Any) -> Button:
    def press(request: ClubRequest, event: Event) -> str:
        brackets.settle_conflicts(request.caller, event, remedy, _sent_number(request, "tie"))
        return str(message)

    return press


def _see_off(remedy: leaving.Remedy) -> Button:
    def press(request: ClubRequest, event: Event) -> str:
        entrant = sent_row(request, "entrant", event.entrants.filter(active=False))
        leaving.withdraw(request.caller, entrant, remedy)
        return gettext("Saved.")

    return press


BUTTONS: dict[str, Button] = {
    "draw": _draw,
    "take_back": _on_round(gettext_lazy("The draw is taken back."), take_back),
    "time": _on_round(
        gettext_lazy("Time is called. Each table finishes its hand and ends its match."), call_time
    ),
    "play_on": _on_round(gettext_lazy("The call of time is taken back."), call_time, False),
    "lock": _on_round(gettext_lazy("The round is locked."), lock_round),
    "unlock": _on_round(gettext_lazy("The round is unlocked."), lock_round, False),
    "start_clock": _start_clock,
    "pause": _on_round(gettext_lazy("The clock is paused."), set_clock, paused=True),
    "resume": _on_round(gettext_lazy("The clock is running."), set_clock, paused=False),
    "extend": _on_round(gettext_lazy("Five minutes are added."), set_clock, add_minutes=MORE_MINUTES),
    "stop_clock": _on_round(gettext_lazy("The clock is put away."), set_clock, None),
    "replay": _settle("replay", gettext_lazy("Those who are through now have their seats.")),
    "stand": _settle("stand", gettext_lazy("It stands as it was drawn.")),
    "forfeit_all": _see_off("forfeit"),
    "void_all": _see_off("void"),
}
