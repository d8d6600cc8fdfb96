"""The forms on a match's page."""

from typing import Any

from django import forms
from django.utils.translation import gettext, gettext_lazy

from avinas_club.pages.club_pages import ClubRequest
from avinas_club.pages.organiser.night.board import Card
from avinas_club.pages.organiser.night.choices import Choices, season_choices, table_choices
from avinas_club.pages.organiser.night.paper_forms import SEAT_LABELS, seat_fields, sides_from
from avinas_club.pages.organiser.night.submitting import Form, id_choice, moment_field, sent
from avinas_club.pages.sheet.words import seat_name, verdict
from common.limits import MAX_NAME
from common.refusals import Invalid
from games.documents import match_rows
from games.operations.endings import MAX_NOTE, rule
from games.operations.matches import mend_match
from players.operations.people import add_player


class MatchForm(Form):
    action: str

    def __init__(self, request: ClubRequest, card: Card) -> None:
        super().__init__(sent(request, self.action))
        self.request, self.match = request, card.match


class RulingForm(MatchForm):
    action = "rule"
    ruling = forms.ChoiceField(label=gettext_lazy("Ruling"), widget=forms.RadioSelect)
    note = forms.CharField(label=gettext_lazy("Note, for the history"), max_length=MAX_NOTE, required=False)

    def __init__(self, request: ClubRequest, card: Card) -> None:
        super().__init__(request, card)
        self.fields["ruling"].choices = card.rulings  # type: ignore[attr-defined]

    def save(self) -> str:
        kind, side = self.cleaned_data["ruling"].split(":")
        ruled = rule(self.request.caller, self.match.id, kind, side or None, self.cleaned_data["note"])
        return " ".join(verdict(match_rows([ruled.match], inside=True)[0]))


class SubstituteForm(MatchForm):
    action = "substitute"

    def __init__(self, request: ClubRequest, card: Card, players: Choices) -> None:
        super().__init__(request, card)
        seated = {str(id) for ids in self.match.sides.values() for id in ids}
        here = [choice for choice in players if choice[0] in seated]
        others = [choice for choice in players if choice[0] not in seated]
        self.fields = {
            "leaves": id_choice(gettext("Who leaves"), choices=[("", "—"), *here]),
            "enters": id_choice(gettext("Who sits in"), choices=[("", "—"), *others], required=False),
            "name": forms.CharField(
                label=gettext("Or a new guest’s name"), max_length=MAX_NAME, required=False
            ),
        }

    def save(self) -> str:
        leaves, enters, name = (self.cleaned_data[key] for key in ("leaves", "enters", "name"))
        if bool(enters) == bool(name):
            raise Invalid(
                "invalid", gettext("Choose a player or type a guest’s name: one of the two."), "enters"
            )
        enters = enters or add_player(self.request.caller, self.request.club, name, guest=True)[0].id
        sides = {
            side: [enters if id == leaves else id for id in ids] for side, ids in self.match.sides.items()
        }
        mend_match(self.request.caller, self.match.id, sides=sides)
        return gettext("The substitute is seated. Every hand is kept.")


class DetailsForm(MatchForm):
    """Sends only what was changed in it, so that a page left open undoes nobody's work."""

    action = "mend"

    def __init__(self, request: ClubRequest, card: Card, players: Choices) -> None:
        super().__init__(request, card)
        match, club = self.match, request.club
        dealers = [(seat, seat_name(card.sheet, seat)) for seat in match.seating.seats]
        self.fields = seat_fields(players) | {
            "dealer": forms.ChoiceField(label=gettext("Who dealt first"), choices=dealers),
            "table": id_choice(gettext("Table"), choices=table_choices(club), required=False),
            "played_at": moment_field(gettext("Date and time")),
        }
        if not match.event_id:
            seasons = season_choices(club, match.season_id)
            self.fields["season"] = id_choice(gettext("Season"), choices=seasons, required=False)
        for name, field in self.fields.items():
            field.initial, field.show_hidden_initial = match.serializable_value(name), True
        # As the browser will send it back, or the seconds would count as a change.
        self.fields["played_at"].initial = match.played_at.replace(second=0, microsecond=0)

    def save(self) -> str:
        changes: dict[str, Any] = {name: self.cleaned_data[name] for name in self.changed_data}
        if changes.keys() & SEAT_LABELS.keys():
            changes = {name: value for name, value in changes.items() if name not in SEAT_LABELS}
            changes["sides"] = sides_from(self.cleaned_data)
        mend_match(self.request.caller, self.match.id, **changes)
        return gettext("Saved.")
