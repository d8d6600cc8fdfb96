"""The forms on a match's page."""

from typing import Any

from django import forms
from django.utils.translation import gettext, gettext_lazy

from avinas_club.pages.forms import NOBODY, Choices, Form, id_choice, moment_field, sides_from
from avinas_club.pages.organiser.choices import NEXT_FREE, season_choices, table_choices
from avinas_club.pages.organiser.new_names import NewNamesForm
from avinas_club.pages.organiser.night.board import ruling_choices
from avinas_club.pages.results import MatchForm
from avinas_club.pages.sheet.words import seat_name, verdict
from common.limits import MAX_NAME
from common.refusals import Invalid
from common.retries import fingerprint_of
from games.documents.matches import match_rows
from games.models import Status
from games.operations.endings import MAX_NOTE, rule
from games.operations.matches import mend_match
from leagues.operations.leaving import substitute
from players.operations.people import add_player
from scoring.seats import SEATS

SEAT_LABELS = {
    "a1": gettext_lazy("First side: player"),
    "a2": gettext_lazy("First side: partner"),
    "b1": gettext_lazy("Second side: player"),
    "b2": gettext_lazy("Second side: partner"),
}


def seat_fields(choices: Choices) -> dict[str, forms.Field]:
    """A side without a partner is a lone player."""
    return {
        seat: id_choice(label, [NOBODY, *choices], required=seat in SEATS[:2])
        for seat, label in SEAT_LABELS.items()
    }


class RulingForm(MatchForm):
    action = "rule"
    ruling = forms.ChoiceField(label=gettext_lazy("Ruling"), widget=forms.RadioSelect)
    note = forms.CharField(label=gettext_lazy("Note, for the history"), max_length=MAX_NOTE, required=False)

    def prepare(self) -> None:
        self.offer("ruling", ruling_choices(self.line))

    def save(self) -> str:
        kind, side = self.cleaned_data["ruling"].split(":")
        ruled = rule(self.request.caller, self.match.id, kind, side or None, self.cleaned_data["note"])
        return " ".join(verdict(match_rows([ruled.match], inside=True)[0]))


class SeatsForm(MatchForm):
    """It leaves the result alone, so only a change of players stops it."""

    def seen(self) -> str:
        return fingerprint_of(self.match.sides)

    def require_unchanged(self, seen: str) -> None:
        if {"leaves", *SEAT_LABELS}.intersection(self.changed_data):
            Form.require_unchanged(self, seen)


class SubstituteForm(SeatsForm, NewNamesForm):
    action = "substitute"

    def prepare(self) -> None:
        seated, event = {str(id) for id in self.match.seats.values()}, self.match.event
        here = [choice for choice in self.players if choice[0] in seated]
        others = [choice for choice in self.players if choice[0] not in seated]
        self.fields |= {
            "leaves": id_choice(gettext("Who leaves"), [NOBODY, *here]),
            "enters": id_choice(gettext("Who sits in"), [NOBODY, *others], required=False),
            "name": forms.CharField(
                label=gettext("Or a new guest’s name"), max_length=MAX_NAME, required=False
            ),
        }
        if event and not event.boards and self.request.may_organise and not self.match.locked:
            self.fields["for_the_night"] = forms.BooleanField(
                label=gettext("For the rest of the night too"),
                help_text=gettext("Otherwise, whoever leaves is in the next draw again."),
                initial=True,
                required=False,
            )

    def save(self) -> str:
        caller, values = self.request.caller, self.cleaned_data
        enters, name, for_the_night = values["enters"], values["name"], values.get("for_the_night", False)
        if bool(enters) == bool(name):
            raise Invalid(
                "invalid", gettext("Choose a player or type a guest’s name: one of the two."), "enters"
            )
        if name:
            self.require_new([name], "name")
            enters = add_player(caller, self.request.club, name, guest=True)[0].id
        substitute(caller, self.match.id, values["leaves"], enters, for_the_night=for_the_night)
        return gettext("The substitute is seated. Every hand is kept.")


class DetailsForm(SeatsForm):
    """Sends only what was changed in it, so that a page left open undoes nobody's work."""

    action = "mend"

    def prepare(self) -> None:
        match, club = self.match, self.request.club
        dealers = [(seat, seat_name(self.line.sheet, seat)) for seat in match.seating.seats]
        # A form that was opened before the match began still holds that choice.
        next_free = match.status == Status.SCHEDULED or self.is_bound
        tables = table_choices(club, match, next_free=next_free and bool(match.round_id))
        self.fields = seat_fields(self.players) | {
            "dealer": forms.ChoiceField(label=gettext("Who dealt first"), choices=dealers),
            "table": id_choice(gettext("Table"), tables, required=False),
            "played_at": moment_field(gettext("Date and time")),
        }
        if not match.event_id:
            seasons = season_choices(club, match.season_id)
            self.fields["season"] = id_choice(gettext("Season"), seasons, required=False)
        for name, field in self.fields.items():
            field.initial, field.show_hidden_initial = match.serializable_value(name), True
        if match.awaits_table:
            self.fields["table"].initial = NEXT_FREE
        # As the browser will send it back, or the seconds would count as a change.
        self.fields["played_at"].initial = match.played_at.replace(second=0, microsecond=0)

    def save(self) -> str:
        changes: dict[str, Any] = {name: self.cleaned_data[name] for name in self.changed_data}
        if changes.keys() & SEAT_LABELS.keys():
            changes = {name: value for name, value in changes.items() if name not in SEAT_LABELS}
            changes["sides"] = sides_from(self.cleaned_data)
        if "table" in changes:
            waits = changes["table"] == NEXT_FREE
            if waits and self.match.status != Status.SCHEDULED:
                raise Invalid(
                    "invalid", gettext("This match has begun, so it cannot wait for a table."), "table"
                )
            changes |= {"table": None if waits else changes["table"], "awaits_table": waits}
        mend_match(self.request.caller, self.match.id, **changes)
        return gettext("Saved.")
