"""What the plain forms do, for a browser that runs no script."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, TypeVar
from uuid import UUID

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext

from avinas_club.pages.forms import sides_from
from avinas_club.pages.table.forms import AnswerForm, HandForm, HandIdForm, PlaceForm, SeatsForm
from common.refusals import Conflict, Invalid
from games.callers import Caller
from games.documents.matches import MatchDocument
from games.operations.confirmation import confirm, dispute
from games.operations.endings import end_match, resume_match, rule
from games.operations.hands import Entry, correct_hand, enter_hand, remove_hand
from games.operations.matches import NewMatch, start_match, take_back_match
from players.models import Club
from players.queries import player_names
from scoring.hands import Hand

Form = TypeVar("Form", bound=forms.Form)


def checked(form: Form) -> Form:
    if not form.is_valid():
        raise Invalid("invalid", gettext("Something is missing or wrong. Look at the form again."))
    return form


def hand_in(data: QueryDict, match: Mapping[str, Any]) -> Hand:
    return Hand("passed") if "passed" in data else checked(HandForm(match, data)).hand()


@dataclass(frozen=True)
class Submission:
    caller: Caller
    club: Club
    match: MatchDocument | None
    data: QueryDict

    def carry_out(self) -> str:
        """Returns the id of the match to show next, if any. Raises a Refusal."""
        action = self.data.get("action", "")
        if action == "start" and self.caller.table:
            return _start(self)
        if action not in ON_MATCH:
            raise Invalid("invalid", gettext("That request could not be read"))
        if self.match is None:
            message = gettext(
                "That match is no longer at this table, so nothing was written. Tell the organiser."
            )
            raise Conflict("match_gone", message)
        ON_MATCH[action](self, self.match)
        return "" if action == "take_back" else str(self.match["id"])

    def read(self, form: type[forms.Form]) -> dict[str, Any]:
        return checked(form(self.data)).cleaned_data


def _enter(sent: Submission, match: MatchDocument) -> None:
    entry = Entry(hand_in(sent.data, match), **sent.read(PlaceForm))
    if enter_hand(sent.caller, _id(match), entry).duplicate_of:
        message = gettext(
            "Another phone has already entered this hand. If yours was a new one, send it again."
        )
        raise Conflict("duplicate", message)


def _insert(sent: Submission, match: MatchDocument) -> None:
    entry = Entry(hand_in(sent.data, match), sent.read(PlaceForm)["id"], before=sent.read(HandIdForm)["hand"])
    if enter_hand(sent.caller, _id(match), entry).duplicate_of:
        message = gettext("The same hand has already been inserted. For one more, insert it before that one.")
        raise Conflict("duplicate", message)


def _correct(sent: Submission, match: MatchDocument) -> None:
    correct_hand(sent.caller, _id(match), sent.read(HandIdForm)["hand"], hand_in(sent.data, match))


def _confirm(sent: Submission, match: MatchDocument) -> None:
    answer = sent.read(AnswerForm)
    confirm(sent.caller, _id(match), answer["side"], answer["winner"] or None)


def _dispute(sent: Submission, match: MatchDocument) -> None:
    answer = sent.read(AnswerForm)
    dispute(sent.caller, _id(match), answer["side"], answer["winner"] or None, answer["note"])


def _start(sent: Submission) -> str:
    seats = checked(SeatsForm(player_names(sent.club), sent.data))
    place = sent.read(PlaceForm)
    guests = seats.seat_guests(place["id"])
    new = NewMatch(
        sides_from(seats.cleaned_data), dealer=seats.cleaned_data["dealer"], guests=guests, **place
    )
    return str(start_match(sent.caller, sent.club, new)[0].match.id)


def _id(match: MatchDocument) -> UUID:
    return UUID(match["id"])


ON_MATCH: dict[str, Callable[[Submission, MatchDocument], object]] = {
    "enter": _enter,
    "insert": _insert,
    "correct": _correct,
    "confirm": _confirm,
    "dispute": _dispute,
    "remove": lambda sent, match: remove_hand(sent.caller, _id(match), sent.read(HandIdForm)["hand"]),
    "end": lambda sent, match: end_match(sent.caller, _id(match), sent.read(PlaceForm)["after"]),
    "resume": lambda sent, match: resume_match(sent.caller, _id(match)),
    "take_back": lambda sent, match: take_back_match(sent.caller, _id(match)),
    "void": lambda sent, match: rule(sent.caller, _id(match), "void"),
}
