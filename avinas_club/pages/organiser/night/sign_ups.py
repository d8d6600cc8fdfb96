"""Who has signed up, and checking them in at the door."""

from collections.abc import Mapping
from uuid import UUID

from django import forms
from django.http import HttpResponse
from django.utils.translation import gettext, gettext_lazy

from avinas_club.pages.addresses import Address, club_url, go_back
from avinas_club.pages.club_pages import ClubRequest, club_page, find_event
from avinas_club.pages.forms import Choices, Form, id_choice, pressed, saved, sent_row
from avinas_club.pages.organiser.choices import player_choices
from avinas_club.pages.organiser.night.competitions import show_event
from avinas_club.pages.pair_titles import title_of
from common.limits import MAX_NAME
from games.models import Event
from leagues.models import SignUp
from leagues.operations import sign_ups
from players.abilities import Ability
from players.lookalikes import named_like
from players.queries import roster


class CheckInForm(Form):
    """Each name may be a player who is called so or much so, or a new one."""

    def __init__(self, request: ClubRequest, sign_up: SignUp, known: Mapping[str, Choices]) -> None:
        self.action, self.sign_up = f"check_in:{sign_up.id}", sign_up
        super().__init__(request, prefix=sign_up.id.hex)
        for index, name in enumerate(sign_up.names):
            if known[name]:
                choices = [*known[name], ("", gettext("A new player"))]
                self.fields[str(index)] = id_choice(name, choices, required=False, initial=choices[0][0])

    def save(self) -> str:
        players = [self.cleaned_data.get(str(index)) for index in range(len(self.sign_up.names))]
        entrant = sign_ups.check_in(self.request.caller, self.sign_up, players)
        return gettext("Checked in: %(name)s") % {"name": title_of(entrant)}


def _known(request: ClubRequest, names: set[str]) -> dict[str, Choices]:
    labels = dict(player_choices(request.club))
    players = dict(roster(request.club).filter(erased=False).order_by("created_at").values_list("id", "name"))
    return {name: [(str(id), labels[str(id)]) for id in named_like(name, players)] for name in names}


class LateSignUpForm(Form):
    """For those who rang up, or who come to the door unannounced."""

    action = "sign_up"
    first = forms.CharField(label=gettext_lazy("One player"), max_length=MAX_NAME)
    second = forms.CharField(label=gettext_lazy("Their partner"), max_length=MAX_NAME)
    contact = forms.CharField(
        label=gettext_lazy("Phone or email"), max_length=sign_ups.MAX_CONTACT, required=False
    )

    def prepare(self) -> None:
        if not self.instance.of_pairs:
            del self.fields["second"]

    def seen(self) -> str:
        return ""

    def save(self) -> str:
        *names, contact = self.cleaned_data.values()
        sign_ups.sign_up(self.request.caller, self.instance, names, contact, id=self.new_id)
        return gettext("Saved.")


def _remove(request: ClubRequest, event: Event) -> str:
    sign_ups.remove_sign_up(request.caller, sent_row(request, "sign_up", event.sign_ups.all()))
    return gettext("It is removed.")


@club_page(Ability.ORGANISE)
def sign_up_list(request: ClubRequest, id: UUID) -> HttpResponse:
    event = find_event(request, id)
    listed = list(sign_ups.sign_ups_of(event))
    known = _known(request, {name for each in listed if not each.entrant_id for name in each.names})
    expected = [CheckInForm(request, each, known) for each in listed if not each.entrant_id]
    late = LateSignUpForm(request, event)
    if pressed(request, {"withdraw": _remove}, event) or saved(late, *expected):
        return go_back(request)
    context = {
        "expected": expected,
        "here": [each for each in listed if each.entrant_id],
        "waiting": sum(each.waiting for each in listed),
        "accepted": sum(not each.waiting for each in listed),
        "form": late if sign_ups.is_open(event) or late.errors else None,
        "link": Address.of(request, club_url(request.club, "event", id)),
    }
    return show_event(request, event, "organiser/night/sign_ups.html", **context)
