"""The plain forms that stand in for the script. They check shapes; the operations check the rules."""

from collections.abc import Mapping
from typing import Any
from uuid import UUID, uuid4

from django import forms
from django.utils.translation import gettext, gettext_lazy

from avinas_club.pages.sheet.words import MatchData, seat_name
from games.operations.endings import MAX_NOTE
from scoring.hands import Hand
from scoring.seats import SEATS, SIDES, Seating, Side

SEAT_LABELS = {
    "a1": gettext_lazy("One side: a player"),
    "a2": gettext_lazy("One side: the partner, if any"),
    "b1": gettext_lazy("The other side: a player"),
    "b2": gettext_lazy("The other side: the partner, if any"),
}


def _radios(label: Any, choices: Any = (), **options: Any) -> forms.ChoiceField:
    return forms.ChoiceField(label=label, choices=choices, widget=forms.RadioSelect, **options)


def _points(label: Any) -> forms.IntegerField:
    return forms.IntegerField(label=label, required=False, min_value=0, max_value=120)


class PlaceForm(forms.Form):
    """Sent twice, an entry is still one hand; sent from an old page, it is caught."""

    id = forms.UUIDField(widget=forms.HiddenInput, initial=uuid4)
    after = forms.UUIDField(widget=forms.HiddenInput, required=False)


class HandForm(forms.Form):
    declarer = _radios(gettext_lazy("Who declared?"))
    sevens = _radios(
        gettext_lazy("How many sevens were shown?"),
        [*((n, n) for n in "1234"), ("0", gettext_lazy("None: an auction"))],
    )
    knock = _radios(
        gettext_lazy("With sevens: was there a knock?"),
        [
            ("none", gettext_lazy("No knock")),
            ("knock", gettext_lazy("Knocked")),
            ("counter", gettext_lazy("Counter-knocked")),
        ],
        initial="none",
        required=False,
    )
    result = _radios(
        gettext_lazy("How did it end?"),
        [
            ("won", gettext_lazy("Declarers won")),
            ("lost", gettext_lazy("Declarers lost")),
            ("false_bid", gettext_lazy("False bid")),
        ],
        required=False,
    )
    margin = _radios(
        gettext_lazy("In an auction: the losers’ points"),
        [
            ("", gettext_lazy("Not given")),
            ("normal", gettext_lazy("31 or more")),
            ("under_31", gettext_lazy("2 to 30")),
            ("no_points", gettext_lazy("No points")),
        ],
        required=False,
    )
    declarer_points = _points(gettext_lazy("The declarers’ exact points, if counted"))
    defender_points = _points(gettext_lazy("The defenders’ exact points, if counted"))

    def __init__(self, match: MatchData, data: Mapping[str, Any] | None = None) -> None:
        super().__init__(data)
        seats = Seating(*(len(match["names"][side]) for side in SIDES)).seats
        choices = [(seat, seat_name(match, seat)) for seat in seats]
        self.fields["declarer"] = _radios(self.fields["declarer"].label, choices)

    def clean(self) -> None:
        given = self.cleaned_data
        if given.get("sevens") == "0" and given.get("knock") in ("knock", "counter"):
            self.add_error("knock", gettext("There is no knock in an auction."))
        if given.get("sevens", "0") != "0" and given.get("result") == "false_bid":
            self.add_error("result", gettext("A false bid can only follow an auction."))

    def hand(self) -> Hand:
        given = self.cleaned_data
        facts = {name: given[name] for name in ("declarer", "declarer_points", "defender_points")}
        facts["won"] = {"won": True, "lost": False}.get(given["result"])
        if sevens := int(given["sevens"]):
            return Hand("sevens", sevens=sevens, knock=given["knock"] or None, **facts)
        if given["result"] == "false_bid":
            return Hand("auction", given["declarer"], false_bid=True)
        return Hand("auction", margin=given["margin"] or None, **facts)


class HandIdForm(forms.Form):
    hand = forms.UUIDField()


class AnswerForm(forms.Form):
    side = forms.ChoiceField(choices=[(side, side) for side in SIDES])
    winner = forms.ChoiceField(choices=[(side, side) for side in SIDES], required=False)
    note = forms.CharField(max_length=MAX_NOTE, required=False)


class SeatsForm(forms.Form):
    """Names are picked from `roster`, or typed where there is none."""

    def __init__(self, roster: Mapping[str, str] | None, data: Mapping[str, Any] | None = None) -> None:
        super().__init__(data, auto_id="seat_%s")
        for seat, label in SEAT_LABELS.items():
            options: dict[str, Any] = {"label": label, "required": seat.endswith("1")}
            self.fields[seat] = (
                forms.CharField(max_length=100, **options)
                if roster is None
                else forms.TypedChoiceField(choices=[("", "—"), *roster.items()], coerce=UUID, **options)
            )
        dealers = [(seat, SEAT_LABELS[seat]) for seat in SEATS]
        self.fields["dealer"] = forms.ChoiceField(label=gettext("Who deals first?"), choices=dealers)

    def sides(self) -> dict[Side, list[Any]]:
        given = self.cleaned_data
        return {side: list(filter(None, [given[f"{side}1"], given[f"{side}2"]])) for side in SIDES}


class GuestForm(forms.Form):
    name = forms.CharField(label=gettext_lazy("A guest’s name"), max_length=100)
